"""Files, folders and rows as a stream of documents."""

from dejatext.readers.inputs import Input, read

__all__ = ["Input", "read"]
