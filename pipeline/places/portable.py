"""Storage for a worker on another machine."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from skillsift.gates.model.files import SkillFile
from skillsift.pipeline.errors import UnreachableError
from skillsift.pipeline.git.objects import Entry
from skillsift.pipeline.home import state_home
from skillsift.pipeline.places.storage import GitStorage, Reader, Storage, read_files


def portable(storage: Storage, groups: Iterable[Mapping[str, Entry]]) -> Storage:
    """The worker fetches a repository's files for itself. A folder's must travel with the job."""
    if isinstance(storage, GitStorage):
        return _SelfFetching(storage, tuple(entry for files in groups for entry in files.values()))
    with storage.reader() as read:
        return _Packed({path: file for files in groups for path, file in read_files(read, files).items()})


@dataclass(frozen=True)
class _SelfFetching:
    origin: GitStorage
    entries: tuple[Entry, ...]

    def prefetch(self, entries: Iterable[Entry]) -> None:
        """The fetch waits for `reader`, which runs on the worker."""

    @contextmanager
    def reader(self) -> Iterator[Reader]:
        storage = GitStorage(replace(self.origin.remote, cache_root=state_home() / "cache" / "git"))
        with suppress(UnreachableError):  # what can't be fetched is then read as missing
            storage.prefetch(self.entries)
        with storage.reader() as read:
            yield read


@dataclass(frozen=True)
class _Packed:
    files: dict[str, SkillFile]

    def prefetch(self, entries: Iterable[Entry]) -> None:
        """The files are already here."""

    def reader(self) -> AbstractContextManager[Reader]:
        return nullcontext(self._read)

    def _read(self, path: str, entry: Entry, limit: int) -> SkillFile:
        file = self.files[path]
        return replace(file, data=None, unread="too-large") if len(file.data or b"") > limit else file
