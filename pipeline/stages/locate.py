"""From the places that a user names to the skills in them, with each SKILL.md read."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from skillsift.gates.model.origin import Origin
from skillsift.gates.model.run import SourceReport
from skillsift.pipeline.errors import InputError, SkillsiftError, UnreachableError
from skillsift.pipeline.git.command import GitError, without_credentials
from skillsift.pipeline.places.candidate import Candidate, candidates_in
from skillsift.pipeline.places.repository import RepositorySnapshot, resolve
from skillsift.pipeline.places.targets import FolderTarget, GitTarget, parse_target
from skillsift.pipeline.places.walk import walk
from skillsift.pipeline.stages.documents import MAX_DOCUMENT_BYTES, read_documents  # noqa: F401
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.language import Phrase

_NO_SKILLS = Phrase(en="There is no SKILL.md here.", zh="这里没有 SKILL.md。")
_FROM_CACHE = Phrase(en="Offline: as cached {hours} hours ago.", zh="离线：使用 {hours} 小时前的缓存。")
_UNREAD = Phrase(en="{count} SKILL.md files could not be read.", zh="有 {count} 个 SKILL.md 无法读取。")


class NoSuchPathError(InputError):
    """The repository answered, and does not hold the path."""


@dataclass
class Found:
    candidates: list[Candidate] = field(default_factory=list)
    reports: list[SourceReport] = field(default_factory=list)
    lost: list[Origin] = field(default_factory=list)
    """Listed skills that are gone from their repository, or whose origin can't be established."""
    errors: list[SkillsiftError] = field(default_factory=list)
    searched_in_full: bool = False
    """Some outside source answered in full, so finding nothing is an answer too."""

    def extend(self, other: "Found") -> None:
        self.candidates += other.candidates
        self.reports += other.reports
        self.lost += other.lost
        self.errors += other.errors
        self.searched_in_full |= other.searched_in_full


def locate(workspace: Workspace, places: Sequence[str]) -> Found:
    """A place that can't be read is reported as failed, and the others go on."""
    found = Found()
    places = list(dict.fromkeys(places))
    with workspace.progress.task("Finding skills", len(places)) as advance:
        for result in workspace.threads.map(lambda place: locate_one(workspace, place), places):
            found.extend(result)
            advance(1)
    return found


def locate_one(workspace: Workspace, place: str) -> Found:
    """A place is looked at once in a workspace, however many watches name it."""
    return workspace.once(("place", place), lambda: _located(workspace, place))


def _located(workspace: Workspace, place: str) -> Found:
    name = without_credentials(place)
    try:
        candidates, remark = _candidates(workspace, place)
        read_documents(workspace, candidates)
    except (InputError, UnreachableError) as error:
        if isinstance(error, GitError):
            error = UnreachableError(
                f"Can't read {name}: {error}. Check the name, the network and your git access."
            )
        return Found(
            reports=[SourceReport(name=name, status="failed", reason=Phrase.same(str(error)))], errors=[error]
        )
    if unread := workspace.store.documents.lacking(candidate.digest for candidate in candidates):
        report = SourceReport(
            name=name, status="partial", reason=_UNREAD.format(count=len(unread)), hits=len(candidates)
        )
    else:
        report = SourceReport(
            name=name, status="ok", reason=remark if candidates else _NO_SKILLS, hits=len(candidates)
        )
    return Found(candidates, [report])


def open_repository(workspace: Workspace, target: GitTarget) -> tuple[RepositorySnapshot, str]:
    """The repository at the commit that the target names, and the folder that it names there."""
    remote = workspace.remote(target)
    head, folder = resolve(remote, target)
    return RepositorySnapshot(remote, head), folder


def _candidates(workspace: Workspace, place: str) -> tuple[list[Candidate], Phrase | None]:
    if place.startswith("registry:"):
        from skillsift.pipeline.sources.published import open_registry_skill

        return [open_registry_skill(workspace, place)], None
    github_url = workspace.settings.git.github_url
    target = parse_target(place, github_url)
    if isinstance(target, FolderTarget):
        try:
            found = walk(target.path, github_url)
        except OSError as error:
            raise InputError(f"Can't read {place}: {error.strerror}. Check its permissions.") from error
        return [each for snapshot, paths in found.items() for each in candidates_in(snapshot, paths)], None
    snapshot, folder = open_repository(workspace, target)
    if not snapshot.paths_under(folder):
        raise NoSuchPathError(
            f"There is no folder {folder} in {without_credentials(target.url)}. Check the path."
        )
    hours = round((time.time() - snapshot.head.checked) / 3600, 1)
    remark = _FROM_CACHE.format(hours=hours) if workspace.settings.offline else None
    return candidates_in(snapshot, snapshot.entry_files(folder)), remark
