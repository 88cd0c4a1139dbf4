"""A result as a terminal summary, as JSON and as an HTML report."""

from dejatext.report.html import to_html, write_html
from dejatext.report.json import to_json, write_json
from dejatext.report.summary import to_summary
from dejatext.report.table import to_csv

__all__ = ["to_csv", "to_html", "to_json", "to_summary", "write_html", "write_json"]
