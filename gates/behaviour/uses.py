"""The programs, modules and environment variables that scripts and documented commands rely on."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from posixpath import basename, splitext
from typing import Literal

from skillsift.gates.behaviour.citing import cite
from skillsift.gates.behaviour.signals import load_data
from skillsift.gates.behaviour.statement import Statement
from skillsift.gates.model.behaviour import Use
from skillsift.gates.reading.contents import Contents

MAX_USES = 300

Kind = Literal["program", "python", "node", "variable"]
_QUOTED = re.compile(r"""'[^']*+'?|"(?:[^"\\]|\\.)*+"?|\$\(\([^()]*\)\)|=\([^()]*+\)?|\s#.*""", re.DOTALL)
_PROGRAM = re.compile(
    r"(?:^|\|&? |&& |; |\$\()\s?(?:(?:sudo|nohup|time|exec|xargs|env|!) (?:-\S+ )?|[A-Z_]+=(?!\$\()\S* ){0,5}"
    r"([a-z][\w+-]{0,40}(?:\.\d+)?)(?=\s|$|\))(?! ?[=:(])"
)
_PROBED = re.compile(r"""(?:command -v|\bwhich|\btype|\bhash|Get-Command)[ (]["']?([\w.+-]+)""")
_SHELL_VARIABLE = re.compile(r"\$(?:\{|env:)?([A-Z][A-Z0-9_]{2,})\b(:?[-=+])?")
_SHELL_SET = re.compile(
    r"\b([A-Z][A-Z0-9_]{2,})\+?=(?![\"']?\$\{?\1\b)|\b(?:for|read(?: -\w+)*) ([A-Z0-9_ ]+)"
)
_SCRIPT_VARIABLE = re.compile(
    r"""(?:environ\[|environ\.get\(|getenv\(|env\.get\(|process\.env\[|(?:process|Bun)\.env\.)["']?"""
    r"""([A-Z][A-Z0-9_]{2,})\b["']?(\]? ?=(?!=))?(, ?[^\s"']|, ?["'][^"']|[\])]? ?(?:\|\||\?\?"""
    r"""|or\b) ?(?!""|''))?"""
)
_PYTHON_IMPORT = re.compile(r"from (\w+)[\w.]* import|import ([\w., ]+)")
_NODE_IMPORT = re.compile(
    r"""(?:\bfrom |^import |\brequire\(|(?<!\.)\bimport\()["']((?:@[\w.-]+/)?\w[\w.-]*)[/"']"""
)
_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__|evals?)/|(?:^|/)test[_-]|[._]test\.\w+$|\.spec\.\w+$")
_SAMPLE = re.compile(r"(?:^|/)(?:examples?|templates?|assets|references?)/")


@cache
def _given() -> dict[str, set[str]]:
    """What every system has, so that it is nobody's dependency."""
    given = {kind: set(names.split()) for kind, names in load_data("given.toml").items()}
    return given | {"python": set(sys.stdlib_module_names)}


def is_working_part(contents: Contents, path: str) -> bool:
    """Whether a file's code is the skill at work, and not its tests, its samples or a library."""
    account = contents.accounts[path]
    if path == contents.entry:
        return True
    if account.vendored or account.kind != "code" or _TEST.search(path):
        return False
    return not _SAMPLE.search(path) or path in contents.document.text


def uses_of(contents: Contents, statements: Sequence[Statement]) -> tuple[Use, ...]:
    """`statements` are those of the skill's working parts."""
    own = _own_names(contents, statements)
    asking = (one.text for one in statements if one.dialect == "shell" or "which(" in one.text)
    probed = {name for text in asking for name in _PROBED.findall(text)}
    found: dict[tuple[Kind, str], tuple[bool, Statement]] = {}
    for statement in statements:
        for kind, name, guarded in _used(contents, statement):
            if name not in _given()[kind] and name not in own[kind]:
                guarded = guarded or (kind == "program" and name in probed)
                if (kind, name) not in found or (found[kind, name][0] and not guarded):
                    found[kind, name] = guarded, statement
    return tuple(
        Use(kind=kind, name=name, guarded=guarded, quote=cite(contents, statement, name))
        for (kind, name), (guarded, statement) in sorted(found.items())[:MAX_USES]
    )


def _own_names(contents: Contents, statements: Sequence[Statement]) -> dict[Kind, set[str]]:
    parts = {splitext(part)[0] for path in contents.accounts for part in path.split("/")}
    assigned = (
        name
        for statement in statements
        if statement.language == "shell" and not statement.text.startswith("export ")
        for match in _SHELL_SET.findall(statement.text)
        for name in " ".join(match).split()
    )
    functions = {statement.place.function for statement in statements if statement.language == "shell"}
    scripts = {basename(path) for path, account in contents.accounts.items() if account.kind == "code"}
    return {"python": parts, "node": set(), "program": functions | scripts, "variable": set(assigned)}


def _used(contents: Contents, statement: Statement) -> Iterator[tuple[Kind, str, bool]]:
    text, facts = statement.text, statement.place.facts
    if statement.dialect == "shell" and not facts & {"span", "assembled"}:
        if statement.language == "shell":
            bare = _QUOTED.sub("_", text.partition("<<")[0][:2000])
            yield from (("program", name, False) for name in _PROGRAM.findall(bare))
        if "spawned" not in facts and "$" in text:
            yield from (("variable", name, bool(default)) for name, default in _SHELL_VARIABLE.findall(text))
    elif statement.dialect == "script":
        if "env" in text:
            read = _SCRIPT_VARIABLE.findall(text)
            yield from (
                ("variable", name, bool(default) or text.startswith("if"))
                for name, is_set, default in read
                if not is_set
            )
        if "import" in text or "require(" in text:
            yield from _imports(contents, statement)


def _imports(contents: Contents, statement: Statement) -> Iterator[tuple[Kind, str, bool]]:
    # An indented import waits on a `try`, a condition or a call; one in the instructions is an example.
    line = contents.lines(statement.place.file)[statement.line - 1]
    guarded = line[:1].isspace() or "scripted" not in statement.place.facts
    if statement.language != "python":
        if not statement.text.startswith("import type"):
            yield from (("node", name, guarded) for name in _NODE_IMPORT.findall(statement.text))
    elif imported := _PYTHON_IMPORT.match(statement.text):
        for module in (imported[1] or imported[2]).split(","):
            if name := re.match(r"\s*(\w+)", module):
                yield "python", name[1], guarded
