"""The concepts that skills deal in, with their English and Chinese wordings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from skillsift.queries.language import Language, Phrase
from skillsift.queries.tokens import HAN_RUN, WORD, has_chinese, rows_of, singular

Kind = Literal["action", "format", "artefact", "platform", "technology", "quality", "topic"]

_CJK = "\u3000"

_FILES: dict[Kind, str] = {
    "action": "actions",
    "format": "formats",
    "artefact": "artefacts",
    "platform": "platforms",
    "technology": "technologies",
    "quality": "qualities",
    "topic": "topics",
}


@dataclass(frozen=True, slots=True, eq=False)
class Concept:
    kind: Kind
    english: tuple[str, ...]
    chinese: tuple[str, ...]
    broader: str | None

    @property
    def name(self) -> str:
        return self.english[0]

    @property
    def phrase(self) -> Phrase:
        return Phrase(en=self.name, zh=self.say("zh"))

    @property
    def is_named(self) -> bool:
        """A product, service or language, for which no other will do."""
        return self.kind in ("platform", "technology")

    def say(self, language: Language) -> str:
        if language == "en" or not self.chinese:
            return self.name
        # Chinese writers keep short Latin names as they are: PDF, not PDF文件.
        return self.name if self.chinese[0].startswith(self.name) else self.chinese[0]

    def lineage(self) -> tuple[str, ...]:
        """Its own name, then each broader concept's."""
        return (self.name, *(concept(self.broader).lineage() if self.broader else ()))

    def is_a(self, *names: str) -> bool:
        return any(name in names for name in self.lineage())


Piece = tuple[str, int, int]
"""A word of normalised text, with its start and its end."""


class Mention(NamedTuple):
    concept: Concept
    start: int
    end: int


@dataclass(slots=True)
class Glossary:
    by_name: dict[str, Concept] = field(default_factory=dict)
    by_key: dict[str, Concept] = field(default_factory=dict)
    capitalised: set[str] = field(default_factory=set)
    """Keys such as `word` and `go`, which name a product only when written as a name."""
    prefixes: set[str] = field(default_factory=set)

    def add(self, wording: str, meaning: Concept) -> None:
        if wording.isalpha() and wording.isascii():
            key = singular(wording)
        elif HAN_RUN.fullmatch(wording):
            key = wording
            self.prefixes.update(key[:size] for size in range(1, len(key)))
        else:
            key = ""
            for word in WORD.findall(wording):
                for part in word if has_chinese(word) else [word]:
                    self.prefixes.add(key)
                    key = _extended(key, part)
        self.by_key.setdefault(key, meaning)
        if wording[0] == "=":
            self.capitalised.add(key)

    def longest(self, pieces: Sequence[Piece], first: int, chinese: bool) -> tuple[Concept | None, int]:
        """The concept that the most pieces from `first` spell, and the index after them."""
        word, start, end = pieces[first]
        key = singular(word)
        found, after = self.by_key.get(key), first + 1
        if found and key in self.capitalised and not chinese and not _is_name(word, start):
            found = None
        while key in self.prefixes and (first := first + 1) < len(pieces):
            word, start, next_end = pieces[first]
            # Latin words may stand one space or hyphen apart; between Chinese ones that would be a comma.
            if start - end > (key[-1] < _CJK or word[0] < _CJK):
                break
            key, end = _extended(key, word), next_end
            if key in self.by_key:
                found, after = self.by_key[key], first + 1
        return found, after


def _is_name(word: str, start: int) -> bool:
    return word[0].isupper() and (start > 0 or word not in ("Go", "Zoom"))


def _extended(key: str, word: str) -> str:
    """The look-up key of a wording, one word longer. Only Latin words are kept apart by a space."""
    gap = " " if key and key[-1] < _CJK and word[0] < _CJK else ""
    return key + gap + singular(word)


@cache
def glossary() -> Glossary:
    loaded = Glossary()
    verbs: list[tuple[str, Concept]] = []
    for kind, name in _FILES.items():
        for row in rows_of(name):
            english, chinese, broader = (*row, "", "")[:3]
            entry = Concept(
                kind,
                tuple(english.replace("=", "").split("|")),
                tuple(chinese.split("|")) if chinese else (),
                broader or None,
            )
            loaded.by_name[entry.name] = entry
            for wording in (*english.split("|"), *entry.chinese):
                loaded.add(wording, entry)
            if kind == "action":
                verbs += [(wording, entry) for wording in entry.english]
    # Last, so that a wording in its own right (booking, hosting) beats an inflection.
    for wording, entry in verbs:
        for form in _inflections(wording):
            loaded.add(form, entry)
    return loaded


def _inflections(wording: str) -> Iterator[str]:
    verb, space, rest = wording.partition(" ")
    if len(verb) < 3 or (verb.endswith(("ion", "ing", "ment", "er", "or")) and verb not in _VERBS_LIKE_NOUNS):
        return
    roots = [verb.removesuffix("e")]
    if verb[-1] in "bgmnpt" and verb[-2] in "aeiou":
        roots.append(verb + verb[-1])
    for root in roots:
        yield f"{root}ing{space}{rest}"
        yield f"{root[:-1] + 'i' if root[-1] == 'y' else root}ed{space}{rest}"


_VERBS_LIKE_NOUNS = {"refactor", "monitor", "filter", "render", "answer", "tailor", "gather", "implement"}


def concept(name: str) -> Concept:
    return glossary().by_name[name]


def mentions(text: str) -> list[Mention]:
    """The concepts in normalised `text`. It needs no segmenter, and so skips one-character Chinese words."""
    known, chinese = glossary(), has_chinese(text)
    pieces: list[Piece] = []
    for word in WORD.finditer(text):
        if chinese and has_chinese(word[0]):
            pieces += [(letter, at, at + 1) for at, letter in enumerate(word[0], word.start())]
        else:
            pieces.append((word[0], word.start(), word.end()))
    found, index = [], 0
    while index < len(pieces):
        meaning, after = known.longest(pieces, index, chinese)
        start, end = pieces[index][1], pieces[after - 1][2]
        if meaning and (end - start > 1 or text[start] in "X写画转"):
            found.append(Mention(meaning, start, end))
        index = after
    return found
