"""Reading each candidate's SKILL.md into the store, with one fetch for a repository."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from skillsift.gates.model.document import SkillDocument
from skillsift.gates.reading.frontmatter import parse_document
from skillsift.pipeline.git.objects import Entry
from skillsift.pipeline.places.candidate import Candidate
from skillsift.pipeline.places.portable import portable
from skillsift.pipeline.places.storage import Storage
from skillsift.pipeline.workspace import Workspace

MAX_DOCUMENT_BYTES = 2_000_000
_AT_ONCE = 500


@dataclass(frozen=True)
class _Job:
    storage: Storage
    files: dict[str, Entry]


def read_documents(workspace: Workspace, candidates: Iterable[Candidate]) -> None:
    by_digest = {candidate.digest: candidate for candidate in candidates}
    by_storage: dict[Storage, list[tuple[str, Entry]]] = defaultdict(list)
    for digest in sorted(workspace.store.documents.claim(by_digest)):
        candidate = by_digest[digest]
        by_storage[candidate.snapshot.storage].append((candidate.entry_file, candidate.entry))
    for storage, wanted in by_storage.items():
        batches = [dict(wanted[start : start + _AT_ONCE]) for start in range(0, len(wanted), _AT_ONCE)]
        if workspace.workers.is_remote:
            jobs = (_Job(portable(storage, [files]), files) for files in batches)
            results = (documents or {} for _, documents in workspace.workers.map(_parsed, jobs))
        else:
            storage.prefetch(entry for _, entry in wanted)
            results = (_parsed(_Job(storage, files)) for files in batches)
        for documents in results:
            workspace.store.documents.save(documents)


def _parsed(job: _Job) -> dict[str, SkillDocument]:
    with job.storage.reader() as read:
        files = ((entry.blob, read(path, entry, MAX_DOCUMENT_BYTES)) for path, entry in job.files.items())
        return {digest: parse_document(file.data) for digest, file in files if file.unread != "missing"}
