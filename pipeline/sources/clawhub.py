"""ClawHub, which hosts skills that have no repository, and mirrors rows of skills.sh."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated
from urllib.parse import quote

from pydantic import AliasPath, AwareDatetime, Field, JsonValue

from skillsift.gates.model.origin import Origin
from skillsift.gates.model.standing import Sighting
from skillsift.pipeline.git.command import without_credentials
from skillsift.pipeline.http.client import Parameters, Service, http_for, parse_json
from skillsift.pipeline.http.failures import ServiceError
from skillsift.pipeline.places.candidate import Candidate
from skillsift.pipeline.places.targets import folder_named
from skillsift.pipeline.sources.archives import MAX_BYTES, File, RejectedError, unpack
from skillsift.pipeline.sources.base import (
    Answer,
    Call,
    Count,
    Hit,
    OrUnknown,
    Resolution,
    Search,
    Source,
    answer_from,
)
from skillsift.pipeline.sources.downloads import WRONG_DIGEST, keep, not_had, unpacked
from skillsift.pipeline.sources.repositories import listed_repository
from skillsift.pipeline.sources.skills_sh import listing
from skillsift.pipeline.sources.wellknown import NAME
from skillsift.pipeline.sources.wording import best_queries
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.language import Phrase, Value

_MAX_QUERIES = 72
_ADDED_BY_REGISTRY = "_meta.json"

_NO_VERSION = Phrase(en="ClawHub gives no version of it to verify.", zh="ClawHub 没有给出可供核实的版本。")
_WITHHELD = Phrase(
    en="ClawHub withholds its files (HTTP {status}), as it does for a flagged or unreviewed skill.",
    zh="ClawHub 拒绝提供它的文件（HTTP {status}），被标记或尚未审核的技能会这样。",
)


class _Row(Value):
    source: str = "clawhub"
    slug: str
    handle: str | None = Field(None, validation_alias="ownerHandle")
    owner: str | None = Field(None, validation_alias=AliasPath("sourceIdentity", "owner"))
    repo: str | None = Field(None, validation_alias=AliasPath("sourceIdentity", "repo"))
    host: str | None = Field(None, validation_alias=AliasPath("sourceIdentity", "host"))
    installs: Count = Field(None, validation_alias=AliasPath("sourceIdentity", "lifetimeInstalls"))


class _Found(Value):
    results: list[JsonValue]


class _Detail(Value):
    skill: dict[str, JsonValue]
    version: str | None = Field(None, validation_alias=AliasPath("latestVersion", "version"))
    installs: Count = Field(None, validation_alias=AliasPath("skill", "stats", "installs"))
    likes: Count = Field(None, validation_alias=AliasPath("skill", "stats", "stars"))
    listed: Annotated[AwareDatetime | None, OrUnknown] = Field(
        None, validation_alias=AliasPath("skill", "createdAt")
    )


class _Digest(Value):
    path: str
    sha256: str


class _Version(Value):
    files: list[_Digest] = Field(validation_alias=AliasPath("version", "files"))
    license: str | None = Field(None, validation_alias=AliasPath("version", "license"))


class _OnGitHub(Value):
    repo: str
    path: str = "."


class ClawHub(Source):
    name = "clawhub"

    def calls(self, search: Search) -> list[Call]:
        queries = best_queries(search.steps, self.settings.queries_per_step, _MAX_QUERIES)
        return [partial(self._ask, query) for query in queries]

    def _ask(self, query: str) -> Answer:
        parameters: Parameters = {"q": query, "limit": min(self.settings.hits_per_query, 100)}
        reply = self.http.get_json(Service(self.settings.clawhub_url), "/api/v1/search", _Found, parameters)
        return answer_from(reply.data.results, _Row, self._hit, reply.fetched)

    def _hit(self, row: _Row) -> Hit | None:
        if row.source == "skills-sh":
            source = f"{row.owner}/{row.repo}" if row.repo else row.host or ""
            return listing(self.workspace, source, row.slug, installs=row.installs)
        skill = HostedSkill(owner=row.handle or row.owner or "", slug=row.slug)
        return Hit(skill, Sighting(source=self.name), row.slug)


class HostedSkill(Value):
    owner: str = Field(pattern=NAME)
    slug: str = Field(pattern=NAME)

    def resolve(self, search: Search, hits: Sequence[Hit], version: str | None = None) -> Resolution:
        files = _Files(search.workspace, self)
        try:
            detail = files.detail() if version is None else _Detail(skill={})
            found = files.at(version or detail.version)
        except ServiceError as error:
            return not_had(files.origin(version), error)
        counts = detail.model_dump(include={"installs", "likes", "listed"})
        sighting = Sighting(source=ClawHub.name, url=files.origin(None).url, **counts)
        if isinstance(found, Candidate):
            found.sightings.append(sighting)
            return Resolution([found])
        return found.place.resolve(search, [replace(found, sighting=sighting)])


@dataclass(frozen=True)
class _Files:
    workspace: Workspace
    skill: HostedSkill

    def origin(self, version: str | None, license: str | None = None) -> Origin:
        base, owner, slug = without_credentials(self._service.base_url), self.skill.owner, self.skill.slug
        # In a key, an owner with a dot is a site's host, which no ClawHub account may pass for.
        key = f"registry:{'~' if '.' in owner else ''}{owner}/{slug}"
        url = f"{base}/{owner}/{slug}"
        return Origin(
            kind="registry", key=key, revision=version, folder=slug, location=base, url=url, license=license
        )

    def detail(self) -> _Detail:
        path = f"/api/v1/skills/{self.skill.slug}"
        return http_for(self.workspace).get_json(self._service, path, _Detail, self._owned).data

    def at(self, version: str | None) -> Candidate | Hit:
        """The files of that version, or a pointer to the repository that ClawHub serves them from."""
        listed = self._version(version) if version else None
        origin = self.origin(version, listed.license if listed else None)
        if listed and (candidate := unpacked(self.workspace, origin)):
            return candidate
        download = self._download(version)
        if isinstance(download, _OnGitHub) and (place := listed_repository(self.workspace, download.repo)):
            return Hit(place, Sighting(source=ClawHub.name), self.skill.slug, folder_named(download.path))
        if not listed or isinstance(download, _OnGitHub):
            raise RejectedError(_NO_VERSION)
        expected = {each.path: each.sha256.lower() for each in listed.files}
        files = {
            path: file for path, file in download.items() if path != _ADDED_BY_REGISTRY or path in expected
        }
        if {path: hashlib.sha256(file.data).hexdigest() for path, file in files.items()} != expected:
            raise RejectedError(WRONG_DIGEST)
        return keep(self.workspace, origin, files)

    @property
    def _service(self) -> Service:
        return Service(self.workspace.settings.sources.clawhub_url)

    @property
    def _owned(self) -> dict[str, str]:
        return {"ownerHandle": self.skill.owner}

    def _version(self, version: str) -> _Version:
        path = f"/api/v1/skills/{self.skill.slug}/versions/{quote(version, safe='')}"
        return http_for(self.workspace).get_json(self._service, path, _Version, self._owned).data

    def _download(self, version: str | None) -> dict[str, File] | _OnGitHub:
        def read(data: bytes) -> dict[str, File] | _OnGitHub:
            return parse_json(_OnGitHub, "ClawHub", data) if data.lstrip().startswith(b"{") else unpack(data)

        service = replace(self._service, bucket="download", accept="*/*")
        parameters = {"slug": self.skill.slug, **self._owned, **({"version": version} if version else {})}
        try:
            return http_for(self.workspace).get(service, "/api/v1/download", read, parameters, MAX_BYTES).data
        except ServiceError as error:
            if error.status in (403, 423) and error.retry_in is None:
                raise RejectedError(_WITHHELD.format(status=error.status)) from error
            raise
