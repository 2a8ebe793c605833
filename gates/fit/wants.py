"""A step as the things that a skill must show: weighted words, a direction and a boundary."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from skillsift.gates.fit.keys import broader_keys, concept_key
from skillsift.queries.cards import Step
from skillsift.queries.flow import VAGUE_VERBS, Flow
from skillsift.queries.glossary import Concept
from skillsift.queries.language import Phrase
from skillsift.queries.needs import plan_step, read_flow, wording_of
from skillsift.queries.terms import Term, mentions_of
from skillsift.queries.tokens import has_chinese, normalise
from skillsift.queries.weights import is_name, weighed_terms

MAX_WANTS = 14
"""A long need has many words that no skill will share. Only its most telling ones are asked for."""


@dataclass(frozen=True, slots=True)
class Want:
    """One word of a need, and every key that would answer it."""

    term: Term
    weight: float
    named: bool
    wordings: tuple[tuple[tuple[str, ...], float], ...]
    """Keys that together stand for the word, and how fully they do."""
    keys: frozenset[str]

    @property
    def is_action(self) -> bool:
        return self.term.concept is not None and self.term.concept.kind == "action"

    @property
    def is_object(self) -> bool:
        return self.term.concept is None or self.term.concept.kind not in ("action", "quality")

    @property
    def phrase(self) -> Phrase:
        return Phrase(en=self.term.say("en"), zh=self.term.say("zh"))

    def met_by(self, keys: Collection[str]) -> float:
        if self.keys.isdisjoint(keys):
            return 0.0
        return max(worth * sum(key in keys for key in group) / len(group) for group, worth in self.wordings)


@dataclass(frozen=True, slots=True)
class Brief:
    step: Step
    text: str
    wants: tuple[Want, ...]
    flow: Flow
    concepts: frozenset[Concept]
    keys: frozenset[str]


def brief_of(step: Step) -> Brief:
    text = wording_of(step)
    flow, concepts = read_flow(text)
    if flow.operation and flow.operation.name not in VAGUE_VERBS and flow.operation not in concepts:
        text, concepts = _with_operation_named(text, flow.operation), [*concepts, flow.operation]
    wants = wants_of(text)
    keys = frozenset(key for want in wants for key in want.keys)
    return Brief(step, text, wants, _stated_flow(step, flow), frozenset(concepts), keys)


def _with_operation_named(text: str, operation: Concept) -> str:
    """The operation that the need only implies, in place of its vague verb."""
    verb = next((found for found in mentions_of(text) if found.concept.name in VAGUE_VERBS), None)
    start, end = (verb.start, verb.end) if verb else (0, 0)
    return f"{text[:start]} {operation.name} {text[end:]}".strip()


def wants_of(text: str) -> tuple[Want, ...]:
    wants = (_want(term, weight) for term, weight in weighed_terms(text).items())
    return tuple(want for want in wants if want.wordings)[:MAX_WANTS]


def _want(term: Term, weight: float) -> Want:
    wordings: list[tuple[tuple[str, ...], float]] = []
    if term.stems:
        # The halves of "pull request" or "Google Sheets" say little when apart.
        wordings.append((term.stems, 0.6 if term.concept and len(term.stems) > 1 else 1.0))
    if len(term.text) > 1 and has_chinese(term.text):
        wordings.append(((term.text.lower().replace(" ", ""),), 1.0))
    if meaning := term.concept:
        wordings += [((concept_key(meaning),), 1.0), (("_" + concept_key(meaning),), 0.7)]
        worth = 0.3 if meaning.is_named else 0.5
        for key in broader_keys(meaning)[:1]:
            wordings += [((key,), worth), (("_" + key,), worth / 2)]
    return Want(
        term,
        weight,
        is_name(term) and weight > 1,
        tuple(wordings),
        frozenset(key for keys, _ in wordings for key in keys),
    )


def listed(wants: Sequence[Want], last: str = " and ") -> Phrase:
    phrases = [want.phrase for want in sorted(wants[:4], key=lambda want: want.term.start)]
    *others, final = [f"“{phrase.en}”" for phrase in phrases]
    english = f"{', '.join(others)}{last}{final}" if others else final
    return Phrase(en=english, zh="".join(f"“{phrase.zh}”" for phrase in phrases))


def _stated_flow(step: Step, read: Flow) -> Flow:
    """A card that the user wrote overrules our reading of the need."""
    card, implied = step.card, plan_step(step.need).card

    def things(stated: str | None, own: str | None) -> tuple[Concept, ...]:
        found = read_flow(normalise(stated))[1] if stated and stated != own else []
        return tuple(thing for thing in found if thing.kind != "action")

    inputs, outputs = things(card.input, implied.input), things(card.output, implied.output)
    operation = (
        read_flow(normalise(card.operation))[0].operation
        if card.operation != implied.operation and card.operation
        else None
    )
    return Flow(
        inputs or read.inputs,
        operation or read.operation,
        outputs or read.outputs,
        read.directed or bool(inputs and outputs),
    )
