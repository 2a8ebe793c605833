"""The commands that a skill's Markdown gives for running its own scripts."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename

from skillsift.gates.model.files import Quote
from skillsift.gates.reading.contents import Contents
from skillsift.gates.reading.markdown import Block

MAX_DOCUMENTS = 12
MAX_COMMANDS = 200
MAX_COMMAND_CHARACTERS = 2000

_SHELL_FENCES = ("", "bash", "sh", "shell", "zsh", "console", "text", "powershell", "cmd")
_SCRIPT = re.compile(r"(?<![\w.-])[\w.-]{1,100}\.(?:py|sh|[mc]?js|ts)(?![\w.])")
_PLACEHOLDER = re.compile(r"(?<!<)<([^<>\s][^<>]{0,60}(?<!\s))>")
_OPTIONAL = re.compile(r"(?<=\s)\[[^\[\]]*\](?=\s|$|\])")
_RUNNER = re.compile(r"\b(?:python[\d.]*|node|bash|sh|bun|tsx|run)\b")


@dataclass(frozen=True)
class Command:
    script: str
    arguments: tuple[str, ...]
    """A placeholder reads `{name}`."""
    source: Quote


def scripts_of(contents: Contents) -> dict[str, str]:
    """The skill's own code, by path, less its tests."""
    return {
        path: contents.texts[path]
        for path, account in contents.accounts.items()
        if account.kind == "code" and not (account.vendored or path.startswith("../") or is_test(path))
    }


def is_test(path: str) -> bool:
    return re.search(r"(?:^|/)test(?:s?|[-_][^/]*)\.\w+$|[-_.](?:self)?(?:test|spec)\.\w+$", path) is not None


def documents_of(contents: Contents) -> list[str]:
    """SKILL.md, then the Markdown nearest to it. A changelog describes commands that may be gone."""
    others = [
        path
        for path, account in contents.accounts.items()
        if account.kind == "markdown" and path != contents.entry and not re.search(r"(?i)^\.\./|change", path)
    ]
    others.sort(key=lambda path: (basename(path).lower() != "readme.md", path.count("/")))
    return [contents.entry, *others][:MAX_DOCUMENTS]


def documented_commands(contents: Contents, scripts: dict[str, str]) -> list[Command]:
    by_name = {basename(path): path for path in sorted(scripts, key=len, reverse=True)}
    commands = []
    for document in documents_of(contents):
        if not by_name.keys() & set(_SCRIPT.findall(contents.texts[document])):
            continue
        for block in contents.blocks(document):
            for number, line in _command_lines(block):
                if len(line) <= MAX_COMMAND_CHARACTERS and (parsed := _parse(line, by_name)):
                    commands.append(Command(*parsed, contents.quote(document, number)))
                if len(commands) >= MAX_COMMANDS:
                    return commands
    return commands


def _command_lines(block: Block) -> Iterator[tuple[int, str]]:
    pending: list[str] = []
    for number, line in enumerate(block.text.split("\n"), block.line):
        if block.kind == "prose":
            # A bare file name in a sentence is a mention, not a command.
            spans = line.split("`")[1::2]
            yield from ((number, span) for span in spans if " " in span or span.startswith("./"))
        elif block.kind == "code" and block.info in _SHELL_FENCES:
            pending.append(line.rstrip().removesuffix("\\"))
            if not line.rstrip().endswith("\\"):
                yield number - len(pending) + 1, " ".join(pending)
                pending = []


def _parse(line: str, by_name: dict[str, str]) -> tuple[str, tuple[str, ...]] | None:
    script = next((found for found in _SCRIPT.finditer(line) if found[0] in by_name), None)
    if script is None or line.lstrip().startswith("#"):
        return None
    before = line[: script.start()]
    if not _RUNNER.search(before) and not re.fullmatch(r"\s*(?:\$ )?\S*", before):
        return None
    rest = line[script.end() :]
    rest = _PLACEHOLDER.sub(lambda found: "{" + found[1].replace(" ", "-") + "}", rest.removeprefix('"'))
    rest = _OPTIONAL.sub("", _OPTIONAL.sub("", rest))
    # Windows separators, and the first of several choices.
    rest = re.sub(r"(?<=[\w:])\\(?=[\w{])", "/", re.sub(r"(?<=\w)(?:\|[\w-]+)+", "", rest))
    lexer = shlex.shlex(rest, posix=True, punctuation_chars="|&;<>")
    lexer.whitespace_split = True
    arguments = []
    try:
        for word in lexer:
            if word and set(word) <= set("|&;<>"):
                break
            arguments.append(word)
    except ValueError:
        return None
    return by_name[script[0]], tuple(word for word in arguments if word not in ("...", "…"))
