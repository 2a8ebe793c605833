"""The keys under which words are indexed and looked up: English stems, concepts and Chinese words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from skillsift.gates.fit.outline import body_lines, claim_of, description_lines, plain, sentences_in
from skillsift.gates.model.document import SkillDocument
from skillsift.queries.glossary import Concept, concept
from skillsift.queries.terms import Term, in_english, terms_of
from skillsift.queries.tokens import has_chinese, mostly_chinese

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
    keys: list[str] = []
    for term in terms:
        keys += term.stems
        if term.concept:
            keys.append(concept_key(term.concept))
            keys += ["_" + key for key in broader_keys(term.concept)]
        if len(term.text) > 1 and has_chinese(term.text):
            keys.append(term.text.lower().replace(" ", ""))
    return keys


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
    english_summary: str
    chinese: bool


def entry_of(document: SkillDocument) -> Entry:
    claim = claim_of(document)
    passages, outline, body = [], [], []
    for line in [*description_lines(document), *body_lines(document)]:
        for start, end in sentences_in(line):
            keys = keys_of(terms_of(plain(line.text[start:end])))
            if keys and not line.code:
                passages.append(Passage(line.number, start, end, " ".join(dict.fromkeys(keys))))
            if line.number >= document.header.body_line:
                body += keys
                outline += keys if line.heading or len(body) < _OPENING_KEYS else []
    summary = f"{claim.name}: {claim.text}"
    return Entry(
        keys=(keys_of(terms_of(claim.name)), keys_of(terms_of(claim.text)), outline, body),
        passages=passages,
        summary=summary,
        english_summary=in_english(summary),
        chinese=mostly_chinese(claim.text),
    )
