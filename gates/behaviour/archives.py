"""Archives and Office files, unpacked in memory within limits."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from skillsift.queries.language import Phrase

MAX_MEMBERS = 500
MAX_BYTES = 16_000_000

_TOO_BIG = Phrase(en="it unpacks past the limit", zh="解压后超过上限")
_SEALED = Phrase(
    en="it is encrypted, damaged or in a format that we don't open", zh="已加密、已损坏或格式不受支持"
)
_PARAGRAPH_END = re.compile(r"</(?:w:p|a:p|si|text:p|p)>")
_TAG = re.compile(r"<[^<>]*>")
_WORDS = re.compile(
    r"word/(?:document|comments|footnotes|header|footer)|sharedStrings|lides?/|content\.xml|html$"
)


class UnopenedError(Exception):
    def __init__(self, reason: Phrase) -> None:
        self.reason = reason


@dataclass(slots=True)
class Allowance:
    """What is left to unpack. All of a skill's archives share one, so that many small bombs fail too."""

    members: int = MAX_MEMBERS * 4
    size: int = MAX_BYTES

    def read(self, stream: IO[bytes]) -> bytes:
        data = stream.read(max(self.size, 0) + 1)
        self.size -= len(data)
        self.members -= 1
        if self.size < 0 or self.members < 0:
            raise UnopenedError(_TOO_BIG)
        return data


def members(name: str, data: bytes, allowance: Allowance) -> list[tuple[str, bytes]]:
    import lzma
    import tarfile
    import zipfile
    import zlib

    try:
        return list(_zipped(data, allowance) if data.startswith(b"PK") else _streamed(name, data, allowance))
    except (
        *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
        *(OSError, EOFError, RuntimeError, ValueError, OverflowError, IndexError),
    ) as error:
        raise UnopenedError(_SEALED) from error


def document_text(name: str, data: bytes) -> str | None:
    """The words in one part of an Office file, a paragraph to a line; None for a part that holds none."""
    if not _WORDS.search(name) or name.endswith(".rels"):
        return None
    return _TAG.sub("", _PARAGRAPH_END.sub("\n\n", data.decode(errors="replace")))


def _zipped(data: bytes, allowance: Allowance) -> Iterator[tuple[str, bytes]]:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        if len(entries) > MAX_MEMBERS:
            raise UnopenedError(_TOO_BIG)
        for entry in entries:
            # zipfile bounds what it inflates at a time, but not what bzip2 or LZMA give it.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UnopenedError(_SEALED)
            with archive.open(entry) as stream:
                yield entry.filename, allowance.read(stream)


def _streamed(name: str, data: bytes, allowance: Allowance) -> Iterator[tuple[str, bytes]]:
    import bz2
    import gzip
    import lzma
    import tarfile

    openers: dict[bytes, Callable[[IO[bytes]], Any]] = {
        b"\x1f\x8b": gzip.open,
        b"BZ": bz2.open,
        b"\xfd7": lzma.open,
    }
    if data[:2] in openers:
        with openers[data[:2]](io.BytesIO(data)) as unpacked:
            data = allowance.read(unpacked)
    elif data[257:262] != b"ustar":
        raise UnopenedError(_SEALED)
    if data[257:262] != b"ustar":
        yield name.rpartition(".")[0] or name, data
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for count, entry in enumerate(archive):
            if count > MAX_MEMBERS:
                raise UnopenedError(_TOO_BIG)
            if entry.isfile() and (stream := archive.extractfile(entry)):
                yield entry.name, allowance.read(stream)
