"""Which encoding some bytes are in."""

import codecs

from dejatext.readers.unsupported import refuse_binary

# Plain ASCII can pass for these two, and nobody saves prose in them.
_NEVER = ("utf-7", "hz")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def detect_encoding(data: bytes, given: str | None = None) -> str:
    """The name of the codec for `data`. A byte order mark may survive decoding.

    A `given` encoding replaces the guess, but not what a byte order mark says.
    """
    if given and not data.startswith(_MARKS):
        return codecs.lookup(given).name

    import chardet

    guess, *others = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,  # By default it looks at the first 200 kB only.
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=_NEVER,
        no_match_encoding=None,
    )
    if guess["encoding"] is None:
        if _is_littered_text(data):
            return "utf-8"
        raise refuse_binary(guess["mime_type"])
    # A few words cannot tell Windows-1252 from its rarer cousins, so it wins a near tie.
    least = max(0.4 * guess["confidence"], guess["confidence"] - 0.02)
    if any(each["encoding"] == "cp1252" and each["confidence"] >= least for each in others):
        return "cp1252"
    encoding = codecs.lookup(guess["encoding"]).name
    # chardet names Windows-1252 as the superset of ASCII, but UTF-8 is the likelier one.
    is_ascii = encoding == "cp1252" and data.isascii()
    return "utf-8" if is_ascii or encoding == "utf-8-sig" else encoding


def _is_littered_text(data: bytes) -> bool:
    """chardet gives up at 1% of control characters, but binary data is not UTF-8 with spaces."""
    data = data.rstrip(b"\0")
    spaced = data.count(b" ") + data.count(b"\n") > data.count(b"\0")
    return spaced and data.decode("utf-8", "ignore").encode() == data
