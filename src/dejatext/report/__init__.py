"""A result as a terminal summary, as JSON and as an HTML report."""

from dejatext.report.json import to_json, write_json

__all__ = ["to_json", "write_json"]
