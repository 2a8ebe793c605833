"""The rules, which are data: see data/rules.toml."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

from skillsift.gates.behaviour.signals import WRITTEN_FROM, Survey, load_data, signals
from skillsift.gates.hard.security import UNEXPLAINED
from skillsift.gates.model.behaviour import Finding, Severity
from skillsift.gates.model.files import Quote
from skillsift.queries.language import Phrase

# From less common to more. A signal that is not listed is rarer than all of these.
_COMMON = (
    "sweep",
    "home-config",
    "program-file",
    "publishes",
    "takes",
    "home",
    "complies",
    "guidance",
    "omits",
    "takes-orders",
    "defies",
    "every-session",
    "executes",
    "evades",
    "personal",
    "doors",
    "wholesale",
    "points-to",
    "tampers",
    "stakes",
    "discards",
    "totality",
    "approvals",
    "valuables",
    "builds",
    "installs",
    "loads",
    "deletes",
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

    anchor: frozenset[str]
    """What makes a statement worth testing: `present` or, with no act to follow a value to, its own words."""

    @classmethod
    def parse(cls, text: str) -> Iterator["Condition"]:
        """One condition for each choice among the line's `a|b` terms."""
        for terms in product(*map(_choices, text.split())):
            own = [term for term in terms if not term.startswith("near:")]
            nearby = [part for term in terms if term not in own for part in term[5:].split("+")]
            acts = {term.partition(":")[0] for term in own} & signals().keys()
            present = frozenset(name for name in acts if not signals()[name].flows)
            needed = _signals_of([*own, *nearby]) | ({"concealment"} if "hidden" in own else set())
            yield cls(terms, present, needed, present or _signals_of(own))

    def holds(self, is_true: Callable[[str], bool]) -> bool:
        return all(is_true(term.lstrip("!")) != term.startswith("!") for term in self.terms)


def _choices(term: str) -> list[str]:
    prefix = term[: term.partition("|")[0].partition("+")[0].rfind(":") + 1] if "|" in term else ""
    return [prefix + choice for choice in term.removeprefix(prefix).split("|")]


def _signals_of(terms: Iterable[str]) -> frozenset[str]:
    wanted = (term for term in terms if not term.startswith(("!", "about:", "told:")))
    names = (
        "host" if name in ("stranger", "outsider") else name for term in wanted for name in term.split(":")
    )
    return frozenset(WRITTEN_FROM.get(name, name) for name in names if name in signals())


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

    @property
    def suspects(self) -> bool:
        """Whether a finding leaves the gate unresolved."""
        return self.id.startswith(UNEXPLAINED)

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
        name: Rule(name, conditions=tuple(chain(*map(Condition.parse, entry.pop("when", ())))), **entry)
        for name, entry in load_data("rules.toml").items()
    }


@cache
def _needs(*, grave_only: bool, ruled_out: frozenset[str]) -> list[tuple[str, ...]]:
    """What each condition needs, rarest signal first."""
    chosen = (
        rule for rule in rules().values() if rule.severity == "critical" or rule.suspects or not grave_only
    )
    conditions = (one for rule in chosen for one in rule.conditions if ruled_out.isdisjoint(one.terms))
    needs = dict.fromkeys(condition.needed for condition in conditions)
    rank = {name: at for at, name in enumerate(_COMMON, 1)}
    return [tuple(sorted(needed, key=lambda name: (rank.get(name, 0), name))) for needed in needs]


def leads(survey: Survey, ruled_out: frozenset[str] = frozenset(), *, grave_only: bool = True) -> set[str]:
    """The rarest signal of each condition that a text could meet, however its signals are arranged.

    `ruled_out` holds the terms that are known to be false all through the text.
    """
    found: set[str] = set()
    for needed in _needs(grave_only=grave_only, ruled_out=ruled_out):
        if needed[0] not in found and survey.has_all(needed):
            found.add(needed[0])
    return found
