"""Which format a file is in: by its content, and by its extension where that leaves doubt."""

import json
import re

from dejatext.readers.delimited import opens_like_table
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.readers.unsupported import refuse
from dejatext.readers.zips import DAMAGE, Zip, open_member

HEAD_BYTES = 1 << 14
"""So much of a file decides its format."""

WEB_ARCHIVES = ("warc", "mediawiki")

_BINARY = {
    "warc": rb"(\xef\xbb\xbf)?\s*WARC/\d\.\d+\s++([\w-]+:[^\r\n]*+\s++)*?(?i:WARC-[\w-]+:)",
    "zip": rb"(PK00|PK\x07\x08)?PK(\x03\x04|\x05\x06)",
    "ole": rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "parquet": rb"PAR1[\x00-\x08\x0e-\x1f]",
    "tar": rb".{257}ustar(\x0000|  \x00)",
    "image": (
        rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a.{,7}?[\0-\x08]|RIFF.{4}WEBP"
        rb"|BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0|\0\0\0\x0cjP  |\xff\x4f\xff\x51"
        rb"|P[4-6]\s++(#[^\n]*+\s++)*+\d++\s++\d++\s++((255|65535)[\r\n]|[\0\xff])"
    ),
    "pdf": rb"(\xef\xbb\xbf)?\s*%PDF-\d\.\d[ \t]*([\r\n%]|\Z)|.{,1024}?%PDF-\d\.\d\s.{,200}?\d obj",
}
# An XML declaration, a comment or a document type may come before the first element.
_PROLOGUE = r"\s*(?>(<\?[^>]*>|<!--.*?-->|<!doctype[^>\[]*(\[.*?\]\s*)?>)\s*)*+"
_HEADERS = r"([\w-]+:([^\r\n]*+(\r\n?+|\n)(?=[ \t]))*+[^\r\n]*+(\r\n?+|\n)){,20}?"
_DECLARED = {
    "notebook": (
        r'\s*\{\s*(?="(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:)'
        r'.*?"(cell_type|nbformat|kernelspec)"\s*:'
    ),
    "mhtml": (
        rf"\s*{_HEADERS}content-type:\s*multipart/related\s*;"
        rf"|\s*(?={_HEADERS}mime-version:){_HEADERS}content-type:\s*text/html"
    ),
    "jats": (
        _PROLOGUE + r"(<pmc-articleset[^>]*>" + _PROLOGUE + r")?<article(\s[^>]*)?>"
        r"\s*(?>(<\?.*?\?>|<!--.*?-->)\s*)*+<(front|processing-meta)[\s/>]"
    ),
    "alto": _PROLOGUE + r"<(\w+:)?alto(\s[^>]*)?>\s*<",
    "page": _PROLOGUE + r"<(\w+:)?pcgts(\s[^>]*)?>\s*<",
    "hocr": (
        _PROLOGUE + r"""(?=<(html|head|meta|body|div)[\s>])[^\0]*?<\w+\s[^<>]*?"""
        r"""\bclass\s*=\s*["']?ocr_page\b"""
    ),
    "mediawiki": _PROLOGUE + r"<mediawiki(\s[^>]*)?>\s*(<|\Z)",
    "rtf": r"\s*\{\\rtf\d*(\s*[\\{]|\s.*\}\s*\Z)",
    "tei": _PROLOGUE + r"<(\w+:)?(tei|tei\.2|teicorpus)(\s[^>]*)?>\s*<",
    "html": (
        r"\s*(?>(<\?[^>]*>|<!--.*?-->)\s*)*+<!doctype\s+html[^>]*>\s*(<|\Z)|"
        + _PROLOGUE
        + r"<html(\s[^>]*)?>\s*<"
    ),
    "latex": r"(\s*%[^\n]*\n)*+\s*\\documentclass\s*(\[[^\]]*\])?\s*\{[^}]*\}\s*[\\%]",
}
_REFUSED = {
    "postscript": r"%!PS-Adobe",
    "image": _PROLOGUE + r"<svg\s[^>]*xmlns",
    "opendocument": _PROLOGUE + r"<office:document\s",
    "xml": r"\s*<\?xml\s[^>]*>\s*<",
}
_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        "html": ".html .htm .xhtml",
        "markdown": ".md .markdown .mdown .rmd .qmd",
        "latex": ".tex .ltx .latex",
        "tei": ".tei",
        "jats": ".nxml .jats",
        "hocr": ".hocr",
        "json": ".jsonl .ndjson .json",
        "delimited": ".csv .tsv .tab",
    }.items()
    for suffix in suffixes.split()
}
_BY_MIME_TYPE = {
    r"application/epub\+zip": "epub",
    "opendocument.(text|presentation)": "odt",
    "opendocument.spreadsheet": "workbook",
    "opendocument.": "opendocument",
    r"(wordprocessingml|ms-word)\.[\w.]*main\+xml": "docx",
    r"(presentationml|ms-powerpoint)\.[\w.]*main\+xml": "pptx",
    r"(spreadsheetml|ms-excel)\.[\w.]*main": "workbook",
    "xps-fixeddocument": "xps",
}
_BY_PART = {
    "word/document.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "workbook",
    "meta-inf/container.xml": "epub",
    "index/document.iwa": "iwork",
    "buildversionhistory.plist": "iwork",
}


def _compile(patterns: dict[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, re.compile(each, re.DOTALL | re.IGNORECASE)) for kind, each in patterns.items()]


_MAGIC = [(kind, re.compile(each, re.DOTALL)) for kind, each in _BINARY.items()]
_OPENINGS, _REFUSALS = _compile(_DECLARED), _compile(_REFUSED)
_BLOCK_TAG = re.compile(
    r"\s*<(p|div|h[1-6]|head|body|meta|table|ul|ol|span|article|section)(\s[^>]*)?>", re.IGNORECASE
)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_MARKUP = re.compile(r"<[a-zA-Z!/]|&#?\w+;")


def identify(head: bytes, suffix: str, options: ReadOptions) -> str:
    """The format of a file that begins with `head`. Raises `NotReadError` if it has no reader."""
    for kind, magic in _MAGIC:
        if magic.match(head):
            return kind
    if suffix == ".pdf" and (b"endobj" in head or head.startswith(b"%PDF")):
        return "pdf"
    # Markup is ASCII, which shows through UTF-16 and UTF-32 once the zeros are gone.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("utf-8", "replace")
    for kind, opening in _OPENINGS:
        if opening.match(text):
            return kind
    if suffix == ".ipynb":
        return "notebook"
    if suffix in (".mht", ".mhtml") and re.search(r"(?i)content-type:", text):
        return "mhtml"
    whole = len(head) < HEAD_BYTES
    if _is_json(text, whole):
        return "json"
    named = _BY_SUFFIX.get(suffix)
    if named and (named != "html" or _MARKUP.search(text) or not whole):
        return named
    for kind, opening in _REFUSALS:
        if opening.match(text):
            raise refuse(kind)
    if _is_html_fragment(text, whole):
        return "html"
    if suffix == ".xml" and re.match(r"\s*<\w[^>]*>\s*<", text):
        raise refuse("xml")
    first_line = text[:2000].partition("\n")[0].partition("\r")[0]
    if suffix in (".xls", ".xlsx") or opens_like_table(first_line, options):
        return "delimited"
    return "plain"


def _is_json(text: str, whole: bool) -> bool:
    """An essay may begin with an object, but it goes on in words."""
    if not _JSON.match(text):
        return False
    text = text.lstrip()
    try:
        _, end = json.JSONDecoder(strict=False).raw_decode(text)
    except json.JSONDecodeError as error:
        return not whole and (error.msg.startswith("Unterminated") or error.pos > len(text) - 10)
    except (ValueError, RecursionError):
        return False
    return text[end:].lstrip()[:1] in ("", "{")


def _is_html_fragment(text: str, whole: bool) -> bool:
    """An essay may begin with a tag, but it does not also end with one."""
    if not (_BLOCK_TAG.match(text) and "</" in text):
        return False
    return text.rstrip().endswith(">") if whole else text.count("</") >= 5


def identify_package(archive: Zip) -> str:
    """The format of a zip file, which is `zip` unless it is a document."""
    parts = {info.filename.lower().replace("\\", "/"): info for info in archive.infolist()}
    declared = ""
    for name in parts.keys() & {"mimetype", "[content_types].xml"}:
        try:
            with open_member(archive, parts[name]) as member:
                declared += member.read(1 << 20).replace(b"\0", b"").decode("latin-1")
        except (NotReadError, *DAMAGE):
            pass  # The names of the other parts may still tell.
    kinds = [kind for pattern, kind in _BY_MIME_TYPE.items() if re.search(pattern, declared)]
    kinds += [kind for name, kind in _BY_PART.items() if name in parts]
    kind = next(iter(kinds), "zip")
    if kind in ("opendocument", "xps", "iwork"):
        raise refuse(kind)
    return kind
