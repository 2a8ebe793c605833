"""The commands that a script starts or writes out, rewritten as shell so that one set of rules reads both."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from skillsift.gates.behaviour.lexing import STRING, arguments, names_bound
from skillsift.gates.behaviour.linear import occurs
from skillsift.gates.behaviour.statement import Statement

MAX_CHARACTERS = 20_000

_WORTH_A_LOOK = (
    r"(?:exec|spawn|system|[Pp]open|run|call|output|\bsh|_shell|startfile|write|File)\w*\(|\binput"
)
_SPAWNS = re.compile(
    r"(?:\b(?:subprocess|sp)\.(?:run|call|check_call|check_output|Popen|getoutput)|\bos\.(?:system|popen|startfile)"
    r"|(?<![\w.])(?:Popen|check_output|check_call|system|sh|run|run_(?:cmd|command|shell)|execa)"
    r"|\bcreate_subprocess_shell)\("
    r"|(?P<listed>\b(?:execSync|execFile|execFileSync|spawnSync|execAsync|os\.exec[lv]p?e?|create_subprocess_exec)"
    r"|(?:(?<![\w.])|(?:\bcp|[pP]rocess|\)|Bun|pty)\.)(?:spawn|exec))\("
)
_THROUGH_SHELL = re.compile(
    r"shell ?[=:] ?[Tt]rue|\b(?:system|popen|getoutput|exec|execSync|execAsync|\w+_shell)\("
)
_WRITES = re.compile(r"\.write(?:_text|lines)?\(|(?:write|append)File(?:Sync)?\(|\binput\s*=")
_ASSIGNS = re.compile(
    r"(?:(?:const|let|var)\s+)?(\w+)\s*(?::[\w\[\] ]{1,30})?=\s*(?=\(?\s*(?:\[|[fr]?[\"'`]))"
)
_TOKEN = re.compile(rf"(?P<string>{STRING})|(?P<name>[A-Za-z_][\w.]*+)(?!\s*[(=])", re.DOTALL)
_PLACEHOLDER = re.compile(r"\$?\{([A-Za-z_][\w.]*)[^{}\n]{0,80}\}")
_WORD = re.compile(r"\w+")
_INTERPRETERS = {"sys.executable": "python", "process.execPath": "node"}


def commands_in(statements: Sequence[Statement]) -> Iterator[Statement]:
    used: set[str] = set()
    written: set[str] = set()
    for statement in statements:
        text = statement.text[:MAX_CHARACTERS]
        if not occurs(_WORTH_A_LOOK, text):
            continue
        for call in islice(_SPAWNS.finditer(text), 20):
            if call[0] == "exec(" and statement.language == "python":
                continue
            given = [part for part in arguments(text, call.end()) if not re.match(r"\s*(\w+=|\{)", part)]
            command = " ".join(given if call["listed"] else given[:1])
            used.update(_WORD.findall(re.sub(STRING, "", command)))
            yield _as_shell(statement, command, "spawned", through_shell=bool(_THROUGH_SHELL.search(text)))
        if writes := _WRITES.search(text):
            written.update(_WORD.findall(re.sub(STRING, "", text[writes.end() :])))
    for statement in statements if used or written else ():
        if assigned := _ASSIGNS.match(statement.text):
            name, value = assigned[1], statement.text[assigned.end() :]
            if name in used and " " in value:
                yield _as_shell(statement, value, "assembled")
            elif name in written and value[0] != "[" and " " in value and value.count("\n") < 12:
                yield _as_shell(statement, _PLACEHOLDER.sub("_", value), "assembled")


def _as_shell(statement: Statement, expression: str, fact: str, *, through_shell: bool = False) -> Statement:
    words = []
    for token in _TOKEN.finditer(expression):
        if name := token["name"]:
            words.append(_INTERPRETERS.get(name, f"${name}"))
        else:
            words.append(_PLACEHOLDER.sub(r"$\1", token["string"].lstrip("fFrRbB").strip("\"'`")))
    text = " ".join(words).replace("\\n", " ; ")
    if text.startswith("$") and not (through_shell and " " not in text):
        # With no shell to read it, a variable here is a program's path and not a command line.
        text = '"{}"{}{}'.format(*text.partition(" "))
    # What the command prints lands in whatever the statement assigns.
    binds = names_bound(statement.text.lower(), statement.language)[0] if fact == "spawned" else []
    return Statement(statement.place.having(fact), statement.row, "shell", text, binds=tuple(binds))
