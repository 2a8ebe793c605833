"""The keys under which words are indexed and looked up: English stems, concepts and Chinese words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from skillsift.gates.fit.outline import body_lines, claim_of, description_lines, plain, sentences_in
from skillsift.gates.model.document import SkillDocument
from skillsift.queries.glossary import Concept, concept
from skillsift.queries.terms import Term, terms_of
from skillsift.queries.tokens import WORD, has_chinese

FIELDS = ("name", "claim", "outline", "body")

_OPENING_KEYS = 80


@cache
def concept_key(meaning: Concept) -> str:
    return "_" + "".join(
        letter if letter.isalnum() else f"{ord(letter):x}" for letter in meaning.name.lower()
    )


@cache
def broader_keys(meaning: Concept) -> tuple[str, ...]:
    return tuple(concept_key(concept(name)) for name in meaning.lineage()[1:])


def keys_of(terms: Iterable[Term]) -> list[str]:
    """A skill for Excel is also filed under spreadsheet, but under a key that marks it as implied."""
    return [key for term in terms for key in _keys(term.text, term.english, term.concept)]


@lru_cache(maxsize=100_000)
def _keys(text: str, english: str, meaning: Concept | None) -> tuple[str, ...]:
    keys = list(Term(text, 0, 0, english, meaning).stems)
    if meaning:
        keys += [concept_key(meaning), *("_" + key for key in broader_keys(meaning))]
    if len(text) > 1 and has_chinese(text):
        keys.append(text.lower().replace(" ", ""))
    return tuple(keys)


class Passage(NamedTuple):
    """A sentence of SKILL.md, by its place in the file."""

    line: int
    start: int
    end: int
    keys: str
    """Separated by spaces."""


@dataclass(frozen=True, slots=True)
class Entry:
    """What the index keeps of one SKILL.md."""

    keys: tuple[list[str], ...]
    """One list for each of FIELDS."""
    passages: list[Passage]
    summary: str


def entry_of(document: SkillDocument) -> Entry:
    claim = claim_of(document)
    lines = [*description_lines(document), *body_lines(document)]
    passages: list[Passage] = []
    outline: list[str] = []
    body: list[str] = []
    for line in (line for line in lines if not line.code):
        for start, end in sentences_in(line):
            if keys := keys_of(terms_of(plain(line.text[start:end]))):
                passages.append(Passage(line.number, start, end, " ".join(dict.fromkeys(keys))))
            if line.number >= document.header.body_line:
                body += keys
                outline += keys if line.heading or len(body) < _OPENING_KEYS else []
    # Code repeats itself, and what counts in it is which names appear.
    code = dict.fromkeys(WORD.findall("\n".join(line.text for line in lines if line.code)))
    body += keys_of(terms_of(", ".join(code)))
    return Entry(
        keys=(keys_of(terms_of(claim.name)), keys_of(terms_of(claim.text)), outline, body),
        passages=passages,
        summary=claim.summary,
    )
