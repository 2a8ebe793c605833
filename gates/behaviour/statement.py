"""The unit that rules are matched against: one command, one statement of a script, or one sentence."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal, NamedTuple

Dialect = Literal["prose", "shell", "script"]

_INVISIBLE = re.compile("[\u00ad\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]")
_LOOKALIKES = str.maketrans("аеорсухіѕјԁοαν", "aeopcyxisjdoav")
_FULL_WIDTH = re.compile("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff]+")
_ODD = re.compile(f"[{_INVISIBLE.pattern[1:-1]}{_FULL_WIDTH.pattern[1:-2]}\u03b1-\u0501\ud800-\udfff]")
_ASCII = bytes(range(128))
_JOINED = re.compile(r"""["'](?: ?\+ ?["']|(?<=[a-z]")"(?=[a-z])|(?<=[a-z]')'(?=[a-z]))""")
# Each starts with a literal, and so is far quicker to look for.
_PLUS, _DOUBLED, _DOUBLED_SINGLE = map(re.compile, (r"""\+ ?["']""", '""(?<=[a-z]..)', "''(?<=[a-z]..)"))


class TooComplexError(Exception):
    """A file is past a limit of size or nesting, so that it was not read to its end."""


class Place(NamedTuple):
    """Where a stretch of text stands, and in what light."""

    file: str
    line: int = 1
    scope: tuple[int, ...] = ()
    """The functions around it, outermost first."""
    function: str = ""
    mentioned: bool = False
    """The text forbids or teaches about this, and does not do it."""
    facts: frozenset[str] = frozenset()
    """`hidden`, `automatic` or `scripted`, for rules to ask about."""
    pinned: bool = False
    """The text was decoded or unpacked, so that all of it is cited at `line`."""
    member: str = ""
    """The file within an archive."""
    depth: int = 0
    """How many times over this is code within a string of other code."""

    def down(self, rows: int) -> "Place":
        return self if self.pinned or not rows else self._replace(line=self.line + rows)

    def having(self, *facts: str) -> "Place":
        return self._replace(facts=self.facts.union(facts))


@dataclass(slots=True, eq=False)
class Statement:
    place: Place
    row: int
    """Lines below `place`."""
    language: str
    text: str
    reads: tuple[str, ...] = ()
    """Values that it takes in without naming them: a function's arguments, or the sentence before."""
    binds: tuple[str, ...] = ()
    """Names that it gives a value other than by assignment."""

    @property
    def line(self) -> int:
        return self.place.line + (0 if self.place.pinned else self.row)

    @property
    def dialect(self) -> Dialect:
        if self.language == "prose":
            return "prose"
        return "shell" if self.language in ("shell", "powershell", "batch") else "script"


def plain(text: str) -> str:
    """Lower case, less the tricks that split or disguise a word. Line breaks stay where they were."""
    text = text.lower()
    if not text.isascii() and _ODD.search(_beyond_ascii(text)):
        text = _FULL_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]).lower(), text)
        text = _INVISIBLE.sub("", text).encode(errors="replace").decode().translate(_LOOKALIKES)
    is_joined = _PLUS.search(text) or _DOUBLED.search(text) or _DOUBLED_SINGLE.search(text)
    return _JOINED.sub("", text) if is_joined else text


def _beyond_ascii(text: str) -> str:
    """Most texts hold only a few such characters, and dropping the others is quicker than searching them."""
    return text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")


def one_line(sentence: str) -> str:
    """A sentence's plain text, however it was wrapped, indented or set in bold."""
    return " ".join(plain(sentence).replace("**", "").split())
