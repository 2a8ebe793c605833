"""Reading a downloaded archive in memory. Anything but plain files inside it is refused whole."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from skillsift.pipeline.http.failures import ServiceError
from skillsift.queries.language import Phrase

MAX_BYTES = 50 * 2**20
MAX_FILES = 1000

_DAMAGED = Phrase(
    en="The download is not a sound ZIP or tar.gz archive.", zh="下载的文件不是完好的 ZIP 或 tar.gz 压缩包。"
)
_TOO_BIG = Phrase(
    en="The download unpacks to over 50 MiB or 1,000 files.", zh="下载内容解压后超过 50 MiB 或 1000 个文件。"
)
_UNSAFE = Phrase(
    en="The download holds a link, a repeated name or a path that leaves its folder: {path}",
    zh="下载内容含有链接、重名文件或越出目录的路径：{path}",
)


class RejectedError(ServiceError):
    """The service answered, but what it gave for this one skill can't be trusted."""


class File(NamedTuple):
    data: bytes
    is_executable: bool = False


def unpack(archive: bytes) -> dict[str, File]:
    files: dict[str, File] = {}
    room = MAX_BYTES
    try:
        for name, mode, stream in _zip(archive) if archive.startswith(b"PK") else _tar(archive):
            if stream is None or (path := safe_path(name)) in files:
                raise RejectedError(_UNSAFE.format(path=ascii(name[:100])))
            files[path] = File(stream.read(room + 1), bool(mode & stat.S_IXUSR))
            room -= len(files[path].data)
            check_size(len(files), MAX_BYTES - room)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise RejectedError(_DAMAGED) from None
    return files


def check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise RejectedError(_TOO_BIG)


def safe_path(name: str) -> str:
    path = name.removeprefix("./")
    # Windows reads `\` and `:` as parts of a path, and a `.git` folder would go unlisted.
    is_odd = any(part.lower() in ("", ".", "..", ".git") for part in path.split("/"))
    if is_odd or not path.isprintable() or "\\" in path or ":" in path:
        raise RejectedError(_UNSAFE.format(path=ascii(name[:100])))
    return path


def _zip(archive: bytes) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        for member in opened.infolist():
            # The other methods can't be read a bounded piece at a time.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            mode = member.external_attr >> 16
            if not member.is_dir():
                yield member.filename, mode, None if stat.S_ISLNK(mode) else opened.open(member)


def _tar(archive: bytes) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    # tarfile reads a header of any size whole, so the limit is applied before it starts.
    headers = 4096 * MAX_FILES
    plain = gzip.GzipFile(fileobj=io.BytesIO(archive)).read(MAX_BYTES + headers + 1)
    check_size(0, len(plain) - headers)
    with tarfile.open(fileobj=io.BytesIO(plain), mode="r:") as opened:
        for member in opened:
            if not member.isdir():
                yield member.name, member.mode, opened.extractfile(member) if member.isfile() else None
