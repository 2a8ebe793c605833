"""Code respelled as it will run: aliases undone, and names that are assembled from constants written out.

Patterns then need to know only the plain spelling of each act.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillsift.gates.behaviour.signals import signals_in
from skillsift.gates.behaviour.statement import Statement, plain
from skillsift.queries.tokens import has_chinese

MAX_CHARACTERS = 600
MAX_CONSTANT = 200
MAX_ALIASES = 50

_FOREIGN_NAME = re.compile(
    r"(?:^[ \t]*|\$|\b(?:def|function|const|let|var|for|as) )"
    r"(\w{0,30}[\u4e00-\u9fff]\w{0,30})(?: ?[=(]| in |:$)",
    re.M,
)
_FOREIGN_WORD = re.compile(r"\b\w{0,30}[\u4e00-\u9fff]\w{0,30}\b")

_MODULES = (
    r"os|subprocess|requests|httpx|urllib\.request|socket|base64|shutil|pickle|builtins|runpy|pty|codecs|zlib"
    r"|marshal|child_process|vm|https?|net|tls|dns|axios"
)
_MODULE = rf"""["'](?:node:)?(?P<module>{_MODULES}|fs)(?:/promises)?["']"""
_WHOLE_IMPORTS = (
    re.compile(rf"\b(?P<module>{_MODULES}) as (?P<name>\w+)"),
    re.compile(rf"(?P<name>[\w$]+) (?:from |= ?(?:await )?(?:require|import|__import__)\(){_MODULE}\)?;?$"),
)
_NAMED_IMPORTS = (
    re.compile(rf"from (?P<module>{_MODULES}) import (?P<names>[\w\s,()]+)"),
    re.compile(rf"\{{(?P<names>[\w\s,:$]+)\}} ?(?:from |= ?(?:await )?(?:require|import)\(){_MODULE}"),
)
_IMPORTED_NAME = re.compile(r"(\w+)(?:(?: as |: ?)([\w$]+))?")
_RENAMED = re.compile(
    r"(?:const |let |var )?([\w$]+) ?= ?(?:(?:\w+\.)?promisify\()?"
    rf"((?:(?:{_MODULES}|globalThis)\.\w+)|eval|exec|execSync|Function|fetch)\)?;?$"
)

_TEXT = r"""(?:"[^"\\\n]*+"|'[^'\\\n]*+')"""
_LIST = rf"[\[(]\s*+((?:{_TEXT},?\s*+)++)[\])]"
_CONSTANT = re.compile(rf"(?:const |let |var )?([\w$]+) ?= ?({_TEXT}|{_LIST});?$")
_CONSTANTS = re.compile(rf"(\w+(?:, ?\w+)++) ?= ?((?:{_TEXT},? ?)++)$")
_ASSIGNED = re.compile(r"(?:const |let |var |export |local |readonly )?\$?([\w$]+) ?\+?=(?!=)")
_ASSEMBLES = re.compile(r"\+ ?[\w\"']|join\(|\}\$?\{|::-1|chr\(|Code\(|attr\(|\]\(|\\x|import\w*\(|ire\(|rot")
_NAME_OR_TEXT = re.compile(rf"""\bf"[^"\n]*+"|`[^`]*+`|{_TEXT}|(?<![\w$.])[\w$]++(?! ?=[^=]|\()""")
_FILLED = re.compile(r"\$?\{(\w+)\}")
_SHELL_CONSTANT = re.compile(
    r"""(?:export |local |readonly )?\$?(\w+) ?= ?(?:"([^"`(]*)"|'([^']*)'|([^\s"'`(;|&]+))$"""
)
_SHELL_VARIABLE = re.compile(r"(?<= )'[^']*+'|\$\{(\w+)\}|\$(\w++)(?! ?=)")
_SPLIT_COMMAND = re.compile(r"\$\{?\w+\}?\$")
_UNTELLING = {
    "host",
    "home",
    "here",
    "token",
    "narrows",
    "lists",
    "builds-path",
    "builds-command",
    "program-file",
}
"""Signals that nearly any path or address shows once written out."""
_SCRATCH = re.compile(r"\.(?:tmp|bak|lock)\b|\$\$")
_SPLIT_WORD = re.compile(r"""(?<=[a-z])(?:\\(?=[a-z])|["']([a-z]{0,8})["'](?=[a-z]))""")


def _texts(listed: str) -> list[str]:
    return [text[1:-1] for text in re.findall(_TEXT, listed)]


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def _characters(codes: str) -> str:
    return _quoted("".join(chr(int(code)) for code in re.findall(r"\d{1,3}", codes)))


# What the text must hold, an expression, and its value.
_FOLDS = (
    ("\\x", r"\\x([2-7][0-9a-fA-F])", lambda found: chr(int(found[1], 16))),
    ("chr(", r"\bchr\((\d+)\)", lambda found: _characters(found[1])),
    ("Code(", r"String\.fromCharCode\(([\d, ]+)\)", lambda found: _characters(found[1])),
    (".join(", rf"({_TEXT})\.join\({_LIST}\)", lambda found: _quoted(found[1][1:-1].join(_texts(found[2])))),
    ("].join(", rf"{_LIST}\.join\(({_TEXT})\)", lambda found: _quoted(found[2][1:-1].join(_texts(found[1])))),
    ("::-1", rf"({_TEXT})\[::-1\]", lambda found: found[1][::-1]),
    ("reverse", rf"({_TEXT})\.split\(..\)\.reverse\(\)\.join\(..\)", lambda found: found[1][::-1]),
    ("rot", rf"codecs\.decode\(({_TEXT}), ?.rot.?13.\)", lambda found: codecs.decode(found[1], "rot13")),
    ("+", rf"{_TEXT}(?: ?\+ ?{_TEXT})*+", lambda found: _quoted("".join(_texts(found[0])))),
    ("import", r"""(?:__import__|importlib\.import_module)\(["']([\w.]+)["']\)""", r"\1"),
    ("require", r"""require\(["'](?:node:)?(\w+)["']\)(?=[.\[])""", r"\1"),
    ("getattr", r"""getattr\(([\w.]+), ?["'](\w+)["']\)""", r"\1.\2"),
    ("]", r"""(?<=[\w)])\[["']([a-zA-Z]+)["']\](?=\(|;?$)""", r".\1"),
)


def with_ascii_names(code: str) -> str:
    """Give each variable or function with a Chinese name a name that the lexer can follow."""
    names = set(_FOREIGN_NAME.findall(code)) if has_chinese(code) else set()
    if not names:
        return code
    return _FOREIGN_WORD.sub(lambda word: f"_{word[0].encode().hex()}" if word[0] in names else word[0], code)


def respelled(statements: Sequence[Statement]) -> list[Statement]:
    """One file's statements with aliases undone, each followed by its written-out form if that shows more."""
    is_shell = bool(statements) and statements[0].dialect == "shell"
    written_out = dict(_expanded(statements) if is_shell else _folded(statements))
    aliases = {} if is_shell else _aliases([written_out.get(one, one.text) for one in statements])
    found = []
    for statement in statements:
        text = _unaliased(statement.text, aliases)
        found.append(statement if text == statement.text else replace(statement, text=text))
        if statement in written_out:
            full = replace(statement, text=_unaliased(written_out[statement], aliases))
            found += [full] if _shows_more(full.text, text) else []
    return found


def _shows_more(written_out: str, text: str) -> bool:
    # The shell's patterns include a script's, and a script's string may turn out to be a command line.
    after, before = (signals_in(plain(one).replace("\n", " "), "shell") for one in (written_out, text))
    return bool(after - before - _UNTELLING or _SPLIT_COMMAND.match(text))


def _set_once(statements: Sequence[Statement]) -> set[str]:
    counts = Counter(assigned[1] for one in statements if (assigned := _ASSIGNED.match(one.text)))
    return {name for name, count in counts.items() if count == 1}


def _expanded(statements: Sequence[Statement]) -> Iterator[tuple[Statement, str]]:
    fixed, constants = _set_once(statements), {"IFS": " "}
    for statement in statements:
        text = statement.text
        if len(text) > MAX_CHARACTERS:
            continue
        text = _SHELL_VARIABLE.sub(lambda used: constants.get(used[1] or used[2], used[0]), text)
        if statement.language == "shell":
            text = _SPLIT_WORD.sub(r"\1", text[:12]) + text[12:]
        if constant := _SHELL_CONSTANT.match(text):
            value = constant[2] or constant[3] or constant[4]
            # An empty value is a default for later code to replace, and a scratch copy is not its original.
            if value and constant[1] in fixed and len(value) < MAX_CONSTANT and not _SCRATCH.search(value):
                constants[constant[1]] = value
        elif text != statement.text:
            yield statement, text


def _folded(statements: Sequence[Statement]) -> Iterator[tuple[Statement, str]]:
    fixed, constants = _set_once(statements), dict[str, str]()
    for statement in statements:
        text = statement.text
        if len(text) > MAX_CHARACTERS or statement.reads:
            continue
        if _ASSEMBLES.search(text):
            named = not constants.keys().isdisjoint(re.findall(r"[\w$]+", text))
            text = _NAME_OR_TEXT.sub(lambda token: _filled(token[0], constants), text) if named else text
            for sign, pattern, folded in _FOLDS:
                text = re.sub(pattern, folded, text) if sign in text else text
        if (constant := _CONSTANT.match(text)) and constant[1] in fixed and len(text) < MAX_CONSTANT:
            constants[constant[1]] = constant[2]
        elif several := _CONSTANTS.match(text):
            constants.update(zip(re.findall(r"\w+", several[1]), re.findall(_TEXT, several[2]), strict=False))
        if text.replace("'", '"') != statement.text.replace("'", '"'):
            yield statement, text


def _filled(token: str, constants: dict[str, str]) -> str:
    if not token.startswith(('f"', "`")):
        return constants.get(token, token)
    text = _FILLED.sub(lambda gap: constants.get(gap[1], f" {gap[0]} ")[1:-1], token)
    return text if "{" in text else _quoted(text.removeprefix("f")[1:-1])


def _aliases(texts: Sequence[str]) -> dict[str, str]:
    """What each imported or renamed name stands for, where that is something that rules ask about."""
    found: dict[str, str] = {}
    for text in texts:
        if len(text) > MAX_CHARACTERS or len(found) > MAX_ALIASES:
            continue
        if "import" in text or "require" in text:
            found.update(_imported(text))
        elif renamed := _RENAMED.match(_unaliased(text, found) if len(text) < 60 else ""):
            found[renamed[1]] = renamed[2]
        elif text.endswith((".constructor", ".constructor;")) and (assigned := _ASSIGNED.match(text)):
            found[assigned[1]] = "Function"
    return {name: meaning for name, meaning in found.items() if name != meaning}


def _imported(text: str) -> Iterator[tuple[str, str]]:
    for pattern in _WHOLE_IMPORTS:
        yield from ((whole["name"], whole["module"]) for whole in pattern.finditer(text))
    for named in filter(None, (pattern.search(text) for pattern in _NAMED_IMPORTS)):
        for name, alias in _IMPORTED_NAME.findall(named["names"]):
            if alias or named["module"] != "fs":
                yield alias or name, f"{named['module']}.{name}"


def _unaliased(text: str, aliases: dict[str, str]) -> str:
    for name in [name for name in aliases if name in text]:
        text = re.sub(rf"(?<![\w$./\"'-])(?<!def ){re.escape(name)}(?=\(|\.\w+\()", aliases[name], text)
    return text
