"""Whether a file has layers (optional content). PDFium obeys them, but does not list them."""

import re
import zlib

import pypdfium2 as pdfium
from pypdfium2 import raw

_OBJECT_STREAM = re.compile(rb"/ObjStm\b.{,300}?stream\r?\n", re.DOTALL)
_LAYERS = re.compile(rb"/OC(?:Properties|G|MD)\b")
_MOST_BYTES = 1 << 24


def may_have_layers(data: bytes, document: pdfium.PdfDocument) -> bool:
    """True also if the file's objects cannot be searched."""
    if _LAYERS.search(data) or raw.FPDF_GetSecurityHandlerRevision(document) != -1:
        return True
    for found in _OBJECT_STREAM.finditer(data):
        packed = data[found.end() : data.find(b"endstream", found.end())]
        unpacker = zlib.decompressobj()
        try:
            objects = unpacker.decompress(packed, _MOST_BYTES)
        except zlib.error:
            return True
        if not unpacker.eof or _LAYERS.search(objects):
            return True
    return False
