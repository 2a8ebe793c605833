"""Which variable, function or file a name in a statement stands for.

Names are looked into only when a marked value reaches them, and most never are.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from posixpath import basename, splitext

from skillsift.gates.behaviour.lexing import names_read
from skillsift.gates.behaviour.statement import Statement
from skillsift.gates.behaviour.step import Step

_WORD = re.compile(r"\w+", re.ASCII)
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
"""A translation after which splitting finds the same words as `_WORD`, several times quicker."""
_IMPORTS = re.compile(r"(?:import|from|source|\.) |.{0,200}?\b(?:require|import)\(")
_NOT_FILES = {"/null", "/dev", "/tmp", "/stdout", "/stderr", "/-", "/1", "/2", "/w", "/wb", "/utf-8"}
_NOT_FILES |= {"/true", "/false", "/0"}
# A quoted here-document takes in no variable. The command's own line may go on to redirect it.
_LITERAL_BODY = re.compile(r"(<<'\w+'(?: *(?:>>?|\| tee(?: -a)?) *\S+)?).*")
_COMMON_METHODS = {".get", ".read", ".write", ".run", ".parse", ".log", ".error", ".push", ".set", ".add"}

Scope = tuple[int, ...]
Key = tuple[str, Scope, str]
"""A file, a scope and a name. `name()` is what a function is given; `/name`, with no file, is on disk."""


class Names:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._declared: dict[tuple[str, str], set[Scope]] = {}
        self._scoped: dict[tuple[str, str], dict[Scope, list[Step]]] = {}
        self._homes: dict[tuple[str, str], str] = {}
        self.functions: dict[str, set[str]] = defaultdict(set)
        """For each function's name, the files that define one."""
        self._commands: set[str] = set()
        """The functions that a shell can call."""
        for step in steps:
            if function := step.statement.place.function:
                self._commands.update([function] if step.statement.dialect == "shell" else [])
                self.functions[function].add(step.statement.place.file)

    def read_in(self, text: str, statement: Statement) -> set[str]:
        if statement.language == "shell" and "<<'" in text:
            text = _LITERAL_BODY.sub(r"\1", text)
        names = names_read(text, statement.dialect == "script")
        if statement.dialect == "shell":
            if statement.language == "shell" and ("@-" in text or names & {"1", "2", "3", "@", "*"}):
                names.add(f"{_callee(statement)}()")
            names.update([name[1:] for name in names if name[1:] in self._commands])
        if statement.dialect == "prose":
            # Any word of a command may be a file, but in a sentence only one with a suffix is.
            return {name for name in names if name[0] != "/" or "." in name}
        return names - _NOT_FILES

    def keys(self, names: Iterable[str], statement: Statement) -> set[Key]:
        return {self._key(name, statement) for name in names}

    def in_sight_of(self, key: Key) -> list[Step]:
        """Every statement that may hold the key's name, and stands where that could mean this key."""
        home, scope, name = key
        if scope:
            return self._by_scope(name, home).get(scope, [])
        bare = name.removesuffix("()")
        return [
            step
            for file, steps in self._naming(name).items()
            if home in ("", file) or home == self._home(bare, file)
            for step in steps
        ]

    def _naming(self, name: str) -> dict[str, list[Step]]:
        """Every statement that may hold the name, by file."""
        words = _WORD.findall(name)
        return self._by_word.get(max(words, key=len).encode(), {}) if words else {}

    def _by_scope(self, name: str, file: str) -> dict[Scope, list[Step]]:
        """A name such as `url` is a new variable in each of many functions."""
        if (name, file) not in self._scoped:
            within = self._scoped[name, file] = defaultdict(list)
            for step in self._naming(name).get(file, ()):
                scope = step.statement.place.scope
                for depth in range(len(scope)):
                    within[scope[: depth + 1]].append(step)
        return self._scoped[name, file]

    def _key(self, name: str, statement: Statement) -> Key:
        file, scope = statement.place.file, statement.place.scope
        if name[0] == "/" or name.endswith(".sh()"):
            return "", (), name
        if name.endswith("()"):
            return self._home(name[:-2], file), (), name
        if name[0] == "." or name.startswith("self."):
            bare = name.partition(".")[2]
            home = self._home(bare, file)
            is_known = name not in _COMMON_METHODS and (home != file or bare in self.functions)
            return (home, (), bare) if is_known else (file, (), name)
        declared = self._declarations(name, file)
        for depth in range(len(scope), -1, -1):
            if scope[:depth] in declared:
                return file, scope[:depth], name
        return self._home(name, file), (), name

    def _home(self, name: str, file: str) -> str:
        """The file whose top-level name this is: the same one, or one that it imports."""
        imported = self._imported.get(file)
        if not imported or file in self.functions.get(name, ()):
            return file
        if (name, file) not in self._homes:
            others = set(self._top_level.get(name, ()))
            others = others.union(self.functions.get(name, ())) - {file}
            named = [other for other in others if imported.issuperset(_WORD.findall(_stem(other)))]
            self._homes[name, file] = min(named or (others if name in imported else ()), default=file)
        return self._homes[name, file]

    def _declarations(self, name: str, file: str) -> set[Scope]:
        """The scopes of a file that declare the name."""
        if (name, file) not in self._declared:
            steps = (step for step in self._naming(name).get(file, ()) if name in step.bound[0])
            self._declared[name, file] = {step.statement.place.scope for step in steps}
        return self._declared[name, file]

    @cached_property
    def _top_level(self) -> dict[str, set[str]]:
        files: dict[str, set[str]] = defaultdict(set)
        for step in self._steps:
            place = step.statement.place
            for name in step.bound[0] if "scripted" in place.facts and not place.scope else ():
                files[name].add(place.file)
        return files

    @cached_property
    def _imported(self) -> dict[str, set[str]]:
        """The words in each file's import statements."""
        words: dict[str, set[str]] = defaultdict(set)
        for word in ("import", "require", "source", "sh", "ps1"):
            for step in chain.from_iterable(self._naming(word).values()):
                if _IMPORTS.match(step.text):
                    words[step.statement.place.file].update(_WORD.findall(step.text))
        return words

    @cached_property
    def _by_word(self) -> dict[bytes, dict[str, list[Step]]]:
        index: dict[bytes, dict[str, list[Step]]] = defaultdict(dict)
        for step in self._steps:
            statement, file = step.statement, step.statement.place.file
            text = " ".join((step.text, *step.reads, *step.binds))
            if statement.language == "shell" and ("$" in text or "@-" in text):
                text += f" {_callee(statement)}"
            for word in set(text.encode(errors="replace").translate(_ONLY_WORDS).split()):
                index[word].setdefault(file, []).append(step)
        return index


def spellings(name: str) -> set[str]:
    """The ways that a statement can write the name in a key."""
    return {name, f".{name}", f"self.{name}"}


def _callee(statement: Statement) -> str:
    """What a shell statement's `$1` is an argument of."""
    return statement.place.function or basename(statement.place.file).lower()


def _stem(path: str) -> str:
    return splitext(basename(path))[0].lower()
