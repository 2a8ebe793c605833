"""Telling the script that does a skill's main job from those that only serve it."""

import re
from dataclasses import dataclass
from posixpath import basename, splitext

from skillsift.gates.model.document import Header
from skillsift.queries.glossary import Concept
from skillsift.queries.terms import Term, terms_of
from skillsift.queries.weights import weight_of

_EXAMINES = ("check", "analyze")
_CHORES = ("install", "set up", "log in", "test", "upgrade", "debug", "run", "manage", "automate")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|[。！？]|(?i:\buse (?:this skill )?when\b(?<=.{30}))")
_CONVERSION = re.compile(r"(?<=[a-z]{2})2(?=[a-z]{2})|[-_]to[-_]")
_DOCSTRING = re.compile(r'\A(?:\s*#.*\n)*\s*r?(?:"""|\'\'\')\s*((?s:.{1,400}))')
_COMMENT = re.compile(
    r"^[ \t]*(?:#(?!!)|//|/?\*+)[ \t]*(?!-\*-|shellcheck|///|requires-python|dependencies)(\w.*)", re.M
)
_ANY_ENTRY_POINT = ("main", "cli", "index", "run")


@dataclass(frozen=True)
class Claim:
    """What a skill's name and first sentence say that it does."""

    name: str
    actions: frozenset[str]
    things: frozenset[str]
    named: frozenset[str]
    """The things and actions in its name."""
    formats: tuple[str, ...]

    @property
    def examines(self) -> bool:
        return "examine" in self.actions

    @property
    def reports(self) -> bool:
        return bool(self.actions & {"examine", "extract", "convert", "search", "summarize"})

    def covers(self, words: str) -> bool:
        terms = _terms(words)
        return bool(self.actions & set(_actions(terms)) or self.things & _things(terms))


def claim_of(name: str, header: Header) -> Claim:
    sentences = _SENTENCE_END.split(header.description[:1000])
    in_name, lead = _terms(_spelled_out(name)), _terms(sentences[0])
    if not _actions(lead) and len(sentences) > 1:
        lead += _terms(sentences[1])
    actions = _actions(in_name) + _actions(lead)
    # Most skills check something along the way. Checking is their job only if they say so first.
    kept = frozenset(action for action in actions if action != "examine" or action == actions[0])
    formats = (term.concept.name for term in in_name + lead if term.concept and term.concept.kind == "format")
    named = _things(in_name) | set(_actions(in_name))
    return Claim(name, kept, _things(in_name + lead), named, tuple(dict.fromkeys(formats)))


def centrality(claim: Claim, path: str, source: str, mode: str = "") -> float:
    """Above 0 when the script, run with the subcommand `mode`, does what the skill claims."""
    stem = splitext(basename(path))[0]
    title = _terms(f"{mode} {_spelled_out(stem)}")
    summary = _terms(_summary(source, basename(path)).replace(claim.name, " "))
    actions = _actions(_terms(mode)) or _actions(title) or _actions(summary)[:2]
    chore = any(term.concept and term.concept.is_a(*_CHORES) for term in title) and not claim.actions & set(
        actions
    )
    if chore or (actions[:1] == ["examine"] and not claim.examines):
        return 0
    shared = claim.things & _things(title + summary)
    in_title = len(claim.named & (_things(title) | set(_actions(title))))
    is_namesake = _squashed(stem) == _squashed(claim.name) or stem in _ANY_ENTRY_POINT
    if is_namesake and (not mode or claim.actions & set(_actions(_terms(mode)))):
        return 10
    if claim.actions & set(actions) and shared:
        return 2 + in_title + len(shared) / 10
    # A name such as "weekly-status-report" holds no action to match, but a script can spell the name out.
    said = _things(title + summary) | set(_actions(title + summary))
    makes_it = actions[:1] == ["create"] or claim.name.rpartition("-")[2] in re.split(r"[-_]", stem)
    return 1 if len(claim.named) > 1 and claim.named <= said and makes_it else 0


def _terms(text: str) -> list[Term]:
    return list(terms_of(re.sub(r"[-_/]", " ", text)))


def _spelled_out(name: str) -> str:
    name = re.sub(
        r"\bgen(?=[-_])", "generate", re.sub(r"(?<![a-z])(?:gate|guard|doctor)(?![a-z])", "check", name)
    )
    return f"convert {_CONVERSION.sub(' to ', name)}" if _CONVERSION.search(name) else name


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", _CONVERSION.sub("2", name.lower()))


def _actions(terms: list[Term]) -> list[str]:
    concepts = (term.concept for term in terms if term.concept and term.concept.kind == "action")
    return [_family(concept) for concept in concepts if not concept.is_a("run", "manage", "automate")]


def _family(action: Concept) -> str:
    return "examine" if action.is_a(*_EXAMINES) else action.lineage()[-1]


def _things(terms: list[Term]) -> frozenset[str]:
    nouns = (term for term in terms if not (term.concept and term.concept.kind == "action"))
    return frozenset(
        term.concept.name if term.concept else " ".join(term.stems) for term in nouns if weight_of(term) > 0.5
    )


def _summary(source: str, file_name: str) -> str:
    """The opening sentence of a script's docstring or first comment."""
    head = source[:2000]
    if docstring := _DOCSTRING.match(head):
        text = re.split(r'"""|\'\'\'', docstring[1])[0]
    else:
        text = "\n".join(_COMMENT.findall(head)[:2])
    lines = [line for line in text.replace(file_name, "").split("\n") if re.search(r"\w", line)]
    return re.split(r"(?i)usage|用法", " ".join(lines[:2]))[0][:200]
