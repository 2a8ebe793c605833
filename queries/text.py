"""Bytes to text."""

# Left to choose among every code page, the detector reads short Chinese files as Korean or Cyrillic.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "gb18030", "big5", "cp1252"]


def decode(data: bytes) -> str | None:
    """The text in `data`, with no byte-order mark and with `\\n` line ends; None if it is not text."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
        if best is None:
            return None
        text = str(best).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
