"""The rules, which are data: see data/rules.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from skillsift.gates.behaviour.signals import Survey, load_data, signals
from skillsift.gates.model.behaviour import Finding, Severity
from skillsift.gates.model.files import Quote
from skillsift.queries.language import Phrase

_COMMON = {"host", "send", "write", "acts", "run", "fetches", "posts", "token", "download"}


@dataclass(frozen=True, slots=True)
class Condition:
    """Terms that must all hold of one statement."""

    terms: tuple[str, ...]
    present: frozenset[str]
    """The signals that the statement itself must show."""
    needed: frozenset[str]
    """The signals that must stand somewhere among the statements that feed it."""

    @classmethod
    def parse(cls, text: str) -> "Condition":
        terms = tuple(text.split())
        wanted = [term.split(":") for term in terms if not term.startswith(("!", "about:", "told:"))]
        needed = {name for parts in wanted for name in parts if name in signals()}
        present = {parts[0] for parts in wanted if parts[0] in signals() and not signals()[parts[0]].flows}
        return cls(
            terms, frozenset(present), frozenset(needed | ({"concealment"} if "hidden" in terms else set()))
        )

    def holds(self, is_true: Callable[[str], bool]) -> bool:
        return all(is_true(term.lstrip("!")) != term.startswith("!") for term in self.terms)


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    severity: Severity
    conditions: tuple[Condition, ...]
    """Any one is enough. A rule with none is raised by a reader of its own, such as that of manifests."""
    reason: dict[str, str]
    remedy: dict[str, str]
    hit: dict[str, str]
    miss: dict[str, str]

    def finding(self, quote: Quote) -> Finding:
        return Finding(
            rule=self.id,
            severity=self.severity,
            file=quote.file,
            line=quote.line,
            quote=quote.quote,
            reason=Phrase(**self.reason),
            remedy=Phrase(**self.remedy),
        )


@cache
def rules() -> dict[str, Rule]:
    return {
        name: Rule(name, conditions=tuple(map(Condition.parse, entry.pop("when", ()))), **entry)
        for name, entry in load_data("rules.toml").items()
    }


@cache
def _grave_needs() -> list[tuple[str, ...]]:
    """What each critical condition needs, with the signals that most texts lack first."""
    grave = [
        one.needed for rule in rules().values() if rule.severity == "critical" for one in rule.conditions
    ]
    return [
        tuple(sorted(needed, key=lambda name: (name in _COMMON, name))) for needed in dict.fromkeys(grave)
    ]


def could_be_critical(survey: Survey) -> bool:
    """Whether a text's signals, however they are arranged, could meet a critical rule."""
    return any(map(survey.has_all, _grave_needs()))
