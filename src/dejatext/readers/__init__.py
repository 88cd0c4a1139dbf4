"""Files, folders and rows as a stream of documents."""

from dejatext.readers.inputs import Input, read
from dejatext.readers.options import ReadOptions

__all__ = ["Input", "ReadOptions", "read"]
