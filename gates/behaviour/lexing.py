"""Small lexical questions about one statement. Every pattern here runs in linear time."""

import re
from functools import lru_cache

STRING = (
    r"""[fFrRbB]{0,2}(?:\"\"\"(?:[^"\\]|\\.|"(?!""))*+(?:\"\"\")?|'''(?:[^'\\]|\\.|'(?!''))*+(?:''')?"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?)"""
)
_STRING = re.compile(STRING, re.DOTALL)
_PUNCTUATION = re.compile(rf"{STRING}|[()\[\]{{}},]", re.DOTALL)
_INTERPOLATED = re.compile(r"\{([^{}]{1,200})\}")
_NAME = re.compile(r"(?:self\.|this\.|\.)?[a-z_$][\w$]*+(?:\(|=(?![=>])|:(?= ))?", re.ASCII)
_VARIABLE = re.compile(r"[$%]\{?(?:env:)?(?:self\.)?(\w+|[@*])", re.ASCII)
_WORD = re.compile(r"[\w-][\w.-]*", re.ASCII)
# The variables of a jq program are its own, whatever the shell has by those names.
_JQ_PROGRAM = re.compile(r"(\bjq [^'|;]{0,500}+)'[^']*+'")
_CALL = re.compile(r"(?<![\w$])([a-z_$][\w$]*+)\(", re.ASCII)

_DECLARED = re.compile(
    r"(?:export )?(?P<keyword>const |let |var )?(?P<names>[\w$.,\s{}()*]{1,200}?|\[[\w$, ]{1,200}\] ?)"
    r"(?P<part>\[[^=]{1,200}\]\s*)?(?::[^=\n]{1,80})?(?P<operator>[+|]|\?\?|\|\|)?=(?![=>])",
    re.ASCII,
)
_LOOPED = re.compile(
    r"(?:async )?for(?: await)? ?\(?(?:const |let |var )?([\w$, ()\[\]{}]{1,100}?) (?:in|of) "
)
_AS = re.compile(r" as (\w+)")
_MUTATORS = r"append|extend|push|add|update|set|write\w*|connect\w*|attach|add_attachment|set_content"
_MUTATED = re.compile(
    rf"(?<![\w$.])((?:self\.|this\.)?[\w$]++)\.(?:{_MUTATORS})\("
    r"|\.pipe\(([\w$]+)\)|(?:dump|copyfileobj)\([^()]{0,80}, ?(\w+)\)"
)
# Every alternative starts with a literal, which makes it far quicker to look for.
_MAY_MUTATE = re.compile(rf"\.(?:{_MUTATORS}|pipe)\(|dump\(|copyfileobj\(")
_SHELL_BOUND = re.compile(
    r"(?:^|^(?:export|local|readonly|declare|set) (?:-\w+ )?\"?)\$?(?:env:)?(\w+)(?:\+?=|(?<=\w) \+?= )"
    r"|^while ?\(\(?\$(\w+) = |^for(?:each)? ?\(?\$?(\w+) in |\bread (?:-\w+ )*(\w+)"
)


def arguments(text: str, start: int) -> list[str]:
    """The arguments of the call whose bracket opens just before `start`."""
    found, depth, end = [], 0, min(len(text), start + 4000)
    for token in _PUNCTUATION.finditer(text, start, end):
        mark = token[0]
        if mark in "([{":
            depth += 1
        elif mark in ")]}":
            depth -= 1
        if depth < 0:
            end = token.start()
            break
        if mark == "," and not depth:
            found.append(text[start : token.start()].strip())
            start = token.end()
    return [*found, text[start:end].strip()]


@lru_cache(maxsize=4096)
def code_only(text: str) -> str:
    """A script's statement with each string emptied of all but what it interpolates."""

    def emptied(string: re.Match[str]) -> str:
        fills = _INTERPOLATED.findall(string[0]) if string[0].startswith(("f", "rf", "`")) else ()
        return f'"{" ".join(fills)}"'

    return _STRING.sub(emptied, text)


def names_read(text: str, is_script: bool) -> set[str]:
    """Variables and functions by name, and anything that may be a file as `/name`."""
    if not is_script:
        if "--arg" in text:
            text = _JQ_PROGRAM.sub(r"\1", text)
        words = _WORD.findall(text)
        return {*_VARIABLE.findall(text), *(f"/{word.rstrip('.')}" for word in words)}
    names = set()
    for name in _NAME.findall(code_only(text).rstrip(": ")):
        if not name.endswith(("=", ":")):
            names.add(name.rstrip("(").replace("this.", "self."))
    paths = (string for string in _STRING.findall(text) if " " not in string)
    return names | {f"/{words[-1]}" for path in paths if (words := _WORD.findall(path))}


def calls(text: str) -> list[tuple[str, int]]:
    """Each function that is called, and where its arguments start."""
    return [(call[1], call.end()) for call in _CALL.finditer(text)]


def names_bound(text: str, language: str) -> tuple[list[str], list[str]]:
    """The names that a statement declares in its own scope, and those that it changes wherever they are."""
    if language in ("shell", "powershell", "batch"):
        return [name for bound in _SHELL_BOUND.findall(text) for name in bound if name], []
    code = code_only(text).replace("this.", "self.")
    declared: list[str] = _AS.findall(code) if code.startswith(("with ", "async with ")) else []
    mutated = _MUTATED.findall(code) if _MAY_MUTATE.search(code) else ()
    changed = [name for bound in mutated for name in bound if name]
    if looped := _LOOPED.match(code):
        declared += re.findall(r"[\w$]+", looped[1])
    elif (assigned := _DECLARED.match(code)) and assigned["names"].count("(") == assigned["names"].count(")"):
        names = re.findall(r"(?<![\w$.])(?:self\.)?[\w$]+", assigned["names"])
        is_new = assigned["keyword"] or (language == "python" and not assigned["part"])
        (declared if is_new and "." not in assigned["names"] else changed).extend(names)
    return declared, changed
