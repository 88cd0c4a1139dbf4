"""What to tell the owner of a file that has no reader."""

from dejatext.readers.outcome import NotReadError

_EXPORT = "Export it as PDF or Word."
_SCAN = "If it shows text, save it as JPEG or PNG and add --ocr."
_UNPACK = "Unpack it first, or pack it as a zip."
_KINDS = {
    "iwork": ("an Apple Pages, Keynote or Numbers file", _EXPORT),
    "ppt": ("a legacy PowerPoint file", "Save it as PPTX or PDF."),
    "opendocument": ("an OpenDocument drawing, formula or flat file", _EXPORT),
    "ole": ("a legacy Microsoft file, but not of Word or Excel", _EXPORT),
    "xps": ("an XPS file", _EXPORT),
    "postscript": ("a PostScript file", "Convert it to PDF."),
    "xml": ("XML, but not TEI, JATS, ALTO, PAGE or XHTML", "Save its text in another format."),
    "image": ("an image in a form such as HEIC, AVIF or SVG", _SCAN),
    "audio": ("a sound recording", "Supply a transcript."),
    "video": ("a video", "Supply a transcript."),
    "application/x-7z-compressed": ("a 7z archive", _UNPACK),
    "application/vnd.rar": ("a RAR archive", _UNPACK),
}


def refuse(kind: str) -> NotReadError:
    what, remedy = _KINDS[kind]
    return NotReadError(f"is {what}, which dejatext does not read. {remedy}")


def refuse_binary(mime_type: str | None) -> NotReadError:
    mime_type = mime_type or "application/octet-stream"
    for kind in mime_type, mime_type.partition("/")[0]:
        if kind in _KINDS:
            return refuse(kind)
    detail = "" if mime_type == "application/octet-stream" else f" ({mime_type})"
    return NotReadError(f"holds binary data{detail}, not text. If it is a document, it is damaged.")
