"""The concepts that skills deal in, with their English and Chinese wordings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from skillsift.queries.language import Language, Phrase
from skillsift.queries.tokens import WORD, has_chinese, rows_of, singular

Kind = Literal["action", "format", "artefact", "platform", "technology", "quality", "topic"]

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


class Piece(NamedTuple):
    """A word of normalised text, and where it stands."""

    text: str
    start: int
    end: int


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
        key = ""
        for word in WORD.findall(wording):
            for part in word if has_chinese(word) else [word]:
                self.prefixes.add(key)
                key = extended(key, part)
        self.by_key.setdefault(key, meaning)
        if wording[0] == "=":
            self.capitalised.add(key)

    def longest(self, pieces: Sequence[Piece], first: int, chinese: bool) -> tuple[Concept | None, int]:
        """The concept that the most pieces from `first` spell, and the index after them."""
        found, after, key = None, first + 1, ""
        for index in range(first, len(pieces)):
            piece = pieces[index]
            if key and piece.start - pieces[index - 1].end > 1:
                break
            key = extended(key, piece.text)
            if key in self.by_key and (chinese or key not in self.capitalised or _is_name(piece)):
                found, after = self.by_key[key], index + 1
            if key not in self.prefixes:
                break
        return found, after


def _is_name(piece: Piece) -> bool:
    return piece.text[0].isupper() and (piece.start > 0 or piece.text not in ("Go", "Zoom"))


def extended(key: str, word: str) -> str:
    """The look-up key of a wording, one word longer. Only Latin words are kept apart by a space."""
    gap = " " if key and key[-1] < "\u3000" and word[0] < "\u3000" else ""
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
            pieces += [Piece(letter, at, at + 1) for at, letter in enumerate(word[0], word.start())]
        else:
            pieces.append(Piece(word[0], *word.span()))
    found, index = [], 0
    while index < len(pieces):
        meaning, after = known.longest(pieces, index, chinese)
        start, end = pieces[index].start, pieces[after - 1].end
        if meaning and (end - start > 1 or text[start] in "X写画转"):
            found.append(Mention(meaning, start, end))
        index = after
    return found
