"""The rules, which are data: see data/rules.toml."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from skillsift.gates.behaviour.signals import WRITTEN_FROM, Survey, load_data, signals
from skillsift.gates.model.behaviour import Finding, Severity
from skillsift.gates.model.files import Quote
from skillsift.queries.language import Phrase

# From less common to more. A signal that is not listed is rarer than all of these.
_COMMON = (
    "sweep",
    "encrypts",
    "every-remote",
    "irreversible",
    "launches",
    "elsewhere",
    "loosens",
    "redirects",
    "traps",
    "covert",
    "planted-key",
    "concealment",
    "unasked",
    "callout",
    "download",
    "token",
    "posts",
    "delete",
    "here",
    "host",
    "run",
    "launch",
    "send",
    "fetches",
    "write",
    "acts",
)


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
        wanted += [["concealment"]] if "hidden" in terms else []
        needed = {WRITTEN_FROM.get(name, name) for parts in wanted for name in parts if name in signals()}
        present = {parts[0] for parts in wanted if parts[0] in signals() and not signals()[parts[0]].flows}
        return cls(terms, frozenset(present - {"concealment"}), frozenset(needed))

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
def _needs(*, grave_only: bool) -> list[tuple[str, ...]]:
    """What each condition needs, rarest signal first."""
    chosen = (rule for rule in rules().values() if rule.severity == "critical" or not grave_only)
    needs = dict.fromkeys(condition.needed for rule in chosen for condition in rule.conditions)
    rank = {name: at for at, name in enumerate(_COMMON, 1)}
    return [tuple(sorted(needed, key=lambda name: (rank.get(name, 0), name))) for needed in needs]


def leads(survey: Survey, *, grave_only: bool = True) -> set[str]:
    """The rarest signal of each condition that a text could meet, however its signals are arranged."""
    found: set[str] = set()
    for needed in _needs(grave_only=grave_only):
        if needed[0] not in found and survey.has_all(needed):
            found.add(needed[0])
    return found
