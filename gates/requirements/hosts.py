"""Statements that a skill works on only some systems, or in only some host agents."""

import re
from collections.abc import Iterator

from skillsift.gates.model.requirements import Requirement, RequirementKind
from skillsift.gates.reading.contents import Contents
from skillsift.gates.requirements.catalogue import AGENTS, SYSTEMS
from skillsift.gates.requirements.passages import Passage, is_optional
from skillsift.gates.requirements.wording import Hit, Wording, denied

_VERSION = r"(?: ?\(?v?\d[\d.]*\+?(?: or (?:later|newer))?\)?)?"
_JOIN = r" ?(?:,? (?:or|and) |[,/、]|或者?|和) ?"


def _listed(table: dict[str, str]) -> str:
    one = rf"\b(?:{'|'.join(table.values())})\b{_VERSION}"
    return rf"{one}(?:{_JOIN}{one})*"


def _exclusive(table: dict[str, str]) -> Wording:
    names = _listed(table)
    return Wording(
        rf"{names}\**[ -](?:only\b|专用|专属)",
        rf"\b(?:only|exclusively) (?:(?:works?|runs?|supported|available|supports?) )?(?:(?:on|in|for|with) )?{names}",
        rf"(?:仅|只)(?:支持|限于?|适用于|能在|可在|在) ?\**{names}",
    )


_TABLES: dict[RequirementKind, dict[str, str]] = {"os": SYSTEMS, "agent": AGENTS}
_EXCLUSIVE = {kind: _exclusive(table) for kind, table in _TABLES.items()}
_NEEDS_SYSTEM = Wording(
    rf"(?:\b(?:requires?|needs?):? (?:an? )?|需要 ?){_listed(SYSTEMS)}",
    rf"{_listed(SYSTEMS)} (?:is )?required",
)
_BARE_SYSTEM = Wording(rf"^compatibility:[ '\"]*{_listed(SYSTEMS)}(?:[.;,。'\" ]*$|[.;。；] ?)")
_ABOUT_THE_SKILL = Wording(
    r"\b(?:this|the) skill(?: is| currently| works| runs| is currently| supports)*[ *]*$",
    r"(?:本|此|该|这个) ?(?:skill|技能)[ *]*(?:目前|当前)?[ *]*$",
)
_OPENS_STATEMENT = Wording(
    r"(?:^|[.。;；!] ?|^(?:compatibility|description):)[^\pL]*"
    r"(?:(?:note|important|platform|os|system|requirements?|注意|平台|系统|系统要求)[^\pL]+)?(?:currently |works |runs |目前|当前)?$"
)
_TRAILS_DESCRIPTION = Wording(r"[(（,，—] ?$")
_ENDS_STATEMENT = Wording(
    r"^[*_ ]*(?:$|[.,;:()'\"。，；：（）—–-]|with\b|and\b|because\b|上|中|系统|环境|平台|运行|使用|下)"
)


def host_requirements(contents: Contents, passages: list[Passage]) -> Iterator[Requirement]:
    """Only a statement about the whole skill counts: a row or a step that is "Windows only" does not."""
    text = contents.document.text
    settled = {number for passage in passages for number in passage.lines if not passage.optional}
    header = contents.document.header
    for kind, wording in (*_EXCLUSIVE.items(), ("os", _NEEDS_SYSTEM), ("os", _BARE_SYSTEM)):
        for hit in wording.hits(text):
            in_header = hit.line < header.body_line
            if in_header or hit.line in settled or _opens_body(contents, hit):
                speaks_for_all = _OPENS_STATEMENT.within(hit.before) or (
                    in_header and hit.line not in settled and _closes_description(hit)
                )
            else:
                speaks_for_all = False
            if not (speaks_for_all or _ABOUT_THE_SKILL.within(hit.before)) or denied(hit):
                continue
            if (wording is _BARE_SYSTEM or _ENDS_STATEMENT.within(hit.after)) and not is_optional(hit):
                yield from _requirement(contents, kind, hit)


def _opens_body(contents: Contents, hit: Hit) -> bool:
    """It stands ahead of the first section."""
    lead_in = contents.lines(contents.entry)[contents.document.header.body_line - 1 : hit.line][:40]
    return len(lead_in) < 40 and not any(line.startswith(("##", "```", "|")) for line in lead_in)


def _closes_description(hit: Hit) -> bool:
    return _TRAILS_DESCRIPTION.within(hit.before) and not hit.after.strip(" .。)）'\"")


def _requirement(contents: Contents, kind: RequirementKind, hit: Hit) -> Iterator[Requirement]:
    table = _TABLES[kind]
    names = [name for name, spelling in table.items() if re.search(rf"(?ai)\b(?:{spelling})\b", hit.text)]
    if len(names) < len(table):
        quote = hit.quote(contents.entry)
        yield Requirement(
            kind=kind, name=names[0], alternatives=tuple(names[1:]), mandatory=True, evidence=quote
        )
