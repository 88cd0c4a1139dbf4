"""Which encoding some bytes are in."""

import codecs

from dejatext.readers.outcome import NotReadError

# Plain ASCII can pass for these two, and nobody saves prose in them.
_NEVER = ("utf-7", "hz")


def detect_encoding(data: bytes) -> str:
    """The name of the codec for `data`. A byte order mark may survive decoding."""
    import chardet

    guess = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # By default it looks at the first 200 kB only.
        prefer_superset=True,
        compat_names=False,
        exclude_encodings=_NEVER,
        no_match_encoding=None,
    )
    if guess["encoding"] is None:
        kind = guess["mime_type"]
        detail = "" if kind == "application/octet-stream" else f" ({kind})"
        raise NotReadError(f"holds binary data{detail}, not plain text.")
    encoding = codecs.lookup(guess["encoding"]).name
    # chardet names Windows-1252 as the superset of ASCII, but UTF-8 is the likelier one.
    is_ascii = encoding == "cp1252" and data.isascii()
    return "utf-8" if is_ascii or encoding == "utf-8-sig" else encoding
