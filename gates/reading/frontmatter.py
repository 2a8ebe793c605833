"""SKILL.md's frontmatter, read as leniently as the hosts read it."""

import json
import re
from typing import Any

import yaml

from skillsift.gates.model.document import Header, Note, SkillDocument
from skillsift.gates.reading.slips import note, slips
from skillsift.queries.text import decode

MAX_CHARACTERS = 100_000
MAX_DEPTH = 40

_FENCED = re.compile(r"\A(\s*)---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"""["']?([A-Za-z_][\w.-]*)["']?[ \t]*(?::(?:[ \t]+|$)|：|:(?=[^\x00-\x7f]))(.*)""")
_DEEP_FLOW = re.compile(rf"[\[{{]{{{MAX_DEPTH + 1}}}")
_TOO_COMPLEX = f"it uses aliases, or is nested over {MAX_DEPTH} levels deep"
_Loader = yaml.CSafeLoader


class _TooComplexError(yaml.YAMLError):
    """Aliases or nesting, either of which can make a few lines cost without bound."""


def parse_document(data: bytes | None) -> SkillDocument:
    text = None if data is None else decode(data)
    if text is None or "\0" in text:
        return SkillDocument(header=Header(readable=False), text="")
    fenced = _FENCED.match(text)
    if fenced is None:
        header = Header(description=_first_paragraph(text), notes=(note("no-frontmatter", 1),))
        return SkillDocument(header=header, text=text)
    first_line = fenced[1].count("\n") + 2
    entries = _entries(fenced[2][:MAX_CHARACTERS], first_line)
    fields, notes = _fields(fenced[2], entries, first_line)
    lines = {key: line for key, (line, _) in entries.items()}
    description = _one_line(fields.get("description"))
    if "description" in entries:
        line, raw = entries["description"]
        # YAML reads an unquoted " #" as the start of a comment.
        if raw[:1] not in "\"'|>" and " #" in raw and " #" not in description:
            notes.append(note("description-cut-by-comment", line))
    if not description:
        fields.pop("description", None)
    header = Header(
        name=_one_line(fields.get("name")) or None,
        description=description or _first_paragraph(text[fenced.end() :]),
        fields=fields,
        lines=lines,
        body_line=fenced[0].count("\n") + (1 if fenced[0].endswith("\n") else 2),
    )
    return SkillDocument(header=header.model_copy(update={"notes": (*notes, *slips(header))}), text=text)


def load_yaml(text: str) -> Any:
    """Parse untrusted YAML into JSON values, or raise `yaml.YAMLError`."""
    if _DEEP_FLOW.search(text):
        raise _TooComplexError(_TOO_COMPLEX)
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            raise _TooComplexError(_TOO_COMPLEX)
    try:
        return json.loads(
            json.dumps(yaml.load(text, _Loader), default=str, skipkeys=True), parse_constant=str
        )
    except ValueError as error:  # such as the date 2026-13-45
        raise yaml.YAMLError(str(error)) from error


def _fields(
    source: str, entries: dict[str, tuple[int, str]], first_line: int
) -> tuple[dict[str, Any], list[Note]]:
    try:
        if len(source) > MAX_CHARACTERS:
            raise _TooComplexError
        loaded = load_yaml(source)
        if isinstance(loaded, dict):
            return {_normal_key(key): value for key, value in loaded.items()}, []
        slip = note("invalid-yaml", first_line)
    except _TooComplexError:
        slip = note("frontmatter-too-complex", first_line)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        slip = note("invalid-yaml", first_line + (mark.line if mark else 0))
    return {key: _recovered(raw) for key, (_, raw) in entries.items()}, [slip]


def _entries(source: str, first_line: int) -> dict[str, tuple[int, str]]:
    """Each top-level key's line and raw text, so that one bad value does not lose the others."""
    found: dict[str, tuple[int, list[str]]] = {}
    current: list[str] = []
    for number, line in enumerate(source.split("\n"), first_line):
        if match := _KEY.fullmatch(line):
            current = [match[2]]
            found[_normal_key(match[1])] = (number, current)
        else:
            current.append(line)
    return {key: (number, "\n".join(lines)) for key, (number, lines) in found.items()}


def _recovered(raw: str) -> Any:
    try:
        loaded = load_yaml(f"value: {raw}")
    except yaml.YAMLError:
        return raw.strip().lstrip("|>").strip("-\"' \n")
    return loaded["value"]


def _normal_key(key: str) -> str:
    return key.lower().replace("_", "-")


def _one_line(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_one_line, value))
    return "" if value is None or isinstance(value, dict) else " ".join(str(value).split())


def _first_paragraph(body: str) -> str:
    paragraphs = (part.strip() for part in body[:5000].split("\n\n"))
    prose = (re.sub(r"\A(#.*\n?)+", "", part) for part in paragraphs)
    return _one_line(next((part for part in prose if part), ""))[:1024]
