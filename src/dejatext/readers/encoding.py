"""From bytes to text. chardet chooses the encoding, and bytes that contradict it are an error."""

import codecs
import re
from collections.abc import Sequence

from dejatext.readers.outcome import NotReadError
from dejatext.readers.unsupported import refuse_binary

# What programs save text in. The rarer ones that chardet knows would win on a few words by chance.
_IN_USE = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be",
    "utf-32-le", *(f"cp{page}" for page in (850, 866, 874, 932, 949, *range(1250, 1259))),
    *(f"iso8859-{part}" for part in (1, 2, 5, 6, 7, 8, 9, 13, 15)), "mac-roman", "mac-cyrillic",
    "koi8-r", "koi8-u", "tis-620", "big5hkscs", "gb18030", "euc_kr", "euc_jis_2004",
    "shift_jis_2004", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext",
)  # fmt: skip
_MARK = re.compile(rb"\xef\xbb\xbf|\xff\xfe(\0\0)?|(\0\0)?\xfe\xff")
_BLOCK = 1 << 12
_WINDOW = 8 * _BLOCK
"""chardet's statistics read half of this. Whatever follows is put to the test by decoding it."""
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)


class UndecodableError(NotReadError):
    """Names the first byte that `text` holds as a surrogate, as `surrogateescape` leaves it."""

    def __init__(self, text: str, encoding: str, first_line: int = 1) -> None:
        found = _UNDECODED.search(text)
        at = found.start() if found else len(text)
        ends = text.count("\n", 0, at) + text.count("\r", 0, at) - text.count("\r\n", 0, at)
        what = f"the byte 0x{ord(found[0]) & 0xFF:02X}" if found else "a character"
        self.finding = f"has {what} in line {first_line + ends}, which is not valid {encoding}."
        super().__init__(f"{self.finding} Retype it, or name the right encoding with --encoding.")


def detect_encoding(data: bytes, given: str | None = None, among: Sequence[str] = _IN_USE) -> str:
    """The name of the codec for `data`. A byte order mark may survive decoding.

    A `given` encoding replaces the guess, but not what a byte order mark says.
    """
    mark = _MARK.match(data)
    if given and not mark:
        return codecs.lookup(given).name

    import chardet

    guess = chardet.detect(
        _evidence(data),
        # After a mark it would only work out the language, which is most of its time.
        max_bytes=mark.end() if mark else _WINDOW,
        include_encodings=among,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    name = guess["encoding"]
    if name is None and _is_binary(data):
        raise refuse_binary(guess["mime_type"])
    # chardet calls ASCII Windows-1252, or nothing if it has many control codes. It is UTF-8 too.
    if name in (None, "utf-8-sig") or (name == "cp1252" and data.isascii()):
        return "utf-8"
    encoding = codecs.lookup(str(name)).name
    if not encoding.startswith("utf"):
        _refuse_damaged_utf8(data)
    return encoding


def decode(data: bytes, given: str | None = None) -> tuple[str, str]:
    """The text without its byte order mark, and its encoding."""
    encoding = detect_encoding(data, given)
    # With its mark, UTF-8 would be made twice as wide and then copied.
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data[: error.start].decode(encoding, "replace")
        if error.end < len(data):
            if given:
                detect_encoding(data)  # It has a better reason, if this is no text at all.
            byte = chr(0xDC00 + data[error.start])
            raise UndecodableError(text + byte, encoding) from error
        text += "\ufffd"  # The last character was cut short.
    except UnicodeError as error:
        raise NotReadError(f"is not valid {encoding}. Try without --encoding.") from error
    return text.removeprefix("\ufeff"), encoding


def decode_page(data: bytes, content_type: str, given: str | None = None) -> str:
    """A page from a server. Its reader cannot mend it, so a stray byte becomes U+FFFD."""
    import webencodings

    label = _CHARSET.search(content_type)
    declared = webencodings.lookup(label[1]) if label else None
    try:
        encoding = detect_encoding(data, None if declared else given)
    except UndecodableError:
        encoding = "utf-8"
    # Servers name one charset for all their files, so they are often wrong about Unicode.
    if declared and declared.name != "utf-8" and (data.isascii() or encoding[:3] != "utf"):
        return str(declared.codec_info.decode(data, "replace")[0])
    return data.decode(encoding, "replace").removeprefix("\ufeff")


def _evidence(data: bytes) -> bytes:
    """Without a long opening in ASCII, which tells nothing, unless it may declare an encoding."""
    starts = range(0, len(data), _BLOCK)
    block = next((at for at in starts if not data[at : at + _BLOCK].isascii()), 0)
    first = _BEYOND_ASCII.search(data, block) if block else None
    if not first:
        return data
    start = first.start() // 4 * 4 - 64  # UTF-16 and UTF-32 stay in step.
    head = data[: min(start, _BLOCK)]
    return (head if b"<" in head else b"") + data[start : start + _WINDOW]


def _is_binary(data: bytes) -> bool:
    """Text with control codes still has spaces, and is valid UTF-8."""
    data = data[:_WINDOW].rstrip(b"\0")
    spaced = data.count(b" ") + data.count(b"\n") > data.count(b"\0")
    return not spaced or bool(_UNDECODED.search(_as_utf8(data)))


def _refuse_damaged_utf8(data: bytes) -> None:
    """chardet rules UTF-8 out for one bad byte, and any other encoding would garble the rest."""
    text = _as_utf8(data)
    valid = text.encode("utf-8", "ignore").decode()
    stray, beyond_ascii = len(text) - len(valid), len(valid) - len(valid.encode("ascii", "ignore"))
    if 0 < stray <= beyond_ascii:
        raise UndecodableError(text, "utf-8")


def _as_utf8(data: bytes) -> str:
    """A sample may end within a character, which is left out."""
    return codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data)
