"""How much a word says about a need. It is the same whichever skills are being searched."""

from functools import cache

from skillsift.queries.glossary import Kind
from skillsift.queries.terms import Term
from skillsift.queries.tokens import DATA, has_chinese, stem

_BY_KIND: dict[Kind, float] = {
    "platform": 2.5,
    "technology": 2.5,
    "format": 2.0,
    "artefact": 2.0,
    "topic": 2.0,
    "action": 1.2,
    "quality": 1.0,
}


def weight_of(term: Term) -> float:
    if term.concept:
        return 0.6 if stem(term.concept.name) in _everyday() else _BY_KIND[term.concept.kind]
    if len(term.text) == 1 or not term.stems:
        return 0.3
    if all(word in _everyday() for word in term.stems):
        return 0.4
    return 2.5 if is_name(term) else 1.0 if has_chinese(term.text) else 1.4


def is_name(term: Term) -> bool:
    """A product or standard, be it in the glossary or only written like one: Riverpod, STROBE."""
    if term.concept:
        return term.concept.is_named
    letters = term.text[1:] if term.opens_sentence else term.text
    return term.text.isascii() and len(term.text) > 2 and letters != letters.lower()


@cache
def _everyday() -> frozenset[str]:
    return frozenset(map(stem, (DATA / "everyday.txt").read_text(encoding="utf-8").split()))
