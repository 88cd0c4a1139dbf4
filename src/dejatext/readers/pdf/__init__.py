"""PDF: from glyphs at places on pages to paragraphs in reading order."""

from dejatext.readers.pdf.boxes import PageBox, page_boxes
from dejatext.readers.pdf.reader import read_pdf

__all__ = ["PageBox", "page_boxes", "read_pdf"]
