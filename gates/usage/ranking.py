"""Ranking by record: five factors, four priorities, and a recommendation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skillsift.gates.usage.traits import Traits
from skillsift.queries.language import Phrase

Priority = Literal["default", "reliability", "speed", "accuracy"]

TOKEN_BUDGET = 10_000
TIMEOUT_MS = 60_000
_FULL_RECORD = 100
_CLEAR_LEAD = 0.2
_PAIRING = {"required": 0.2, "recommended": 0.1, "optional": 0.05}


class Factors(NamedTuple):
    """The four weighted factors, or their weights."""

    semantic: float
    success: float
    efficiency: float
    context: float

    def scaled(self) -> "Factors":
        return Factors(*(weight / sum(self) for weight in self))

    def times(self, weights: "Factors") -> "Factors":
        return Factors(*(value * weight for value, weight in zip(self, weights, strict=True)))


PRIORITIES: dict[Priority, Factors] = {
    "default": Factors(0.4, 0.3, 0.2, 0.1),
    "reliability": Factors(0.3, 0.5, 0.1, 0.1),
    "speed": Factors(0.3, 0.2, 0.4, 0.1),
    "accuracy": Factors(0.5, 0.3, 0.1, 0.1),
}

_NAMES = {
    "semantic": Phrase(en="semantic match", zh="任务匹配度"),
    "success": Phrase(en="success record", zh="成功记录"),
    "efficiency": Phrase(en="efficiency", zh="效率"),
    "context": Phrase(en="context", zh="场景契合度"),
}
_MOSTLY = Phrase(
    en="Mostly {first} ({more:.2f}) and {second} ({less:.2f})",
    zh="主要来自{first}（{more:.2f}）和{second}（{less:.2f}）",
)
_PAIRED = Phrase(en="pairing with {names} adds {bonus:.2f}", zh="与 {names} 搭配，加 {bonus:.2f}")


@dataclass
class Mean:
    total: float = 0
    count: int = 0

    def add(self, value: float | None) -> None:
        if value is not None:
            self.total += value
            self.count += 1

    def spare_share(self, limit: float) -> float:
        """How much of the limit is left on average. With no data, it is neither good nor bad."""
        return 1 - min(self.total / self.count / limit, 1) if self.count else 0.5


@dataclass
class History:
    runs: int = 0
    successes: int = 0
    tokens: Mean = field(default_factory=Mean)
    duration_ms: Mean = field(default_factory=Mean)
    succeeded_in: set[str] = field(default_factory=set)

    def add(self, success: bool, tokens: float | None, duration_ms: float | None, domain: str | None) -> None:
        self.runs += 1
        self.successes += success
        self.tokens.add(tokens)
        self.duration_ms.add(duration_ms)
        if success and domain:
            self.succeeded_in.add(domain.casefold())

    @property
    def weight(self) -> float:
        return min(self.runs / _FULL_RECORD, 1)

    def success(self) -> float:
        return 0.5 if self.runs < 10 else self.successes / self.runs * self.weight + 0.7 * (1 - self.weight)

    def efficiency(self, token_budget: float = TOKEN_BUDGET, timeout_ms: float = TIMEOUT_MS) -> float:
        return 0.6 * self.tokens.spare_share(token_budget) + 0.4 * self.duration_ms.spare_share(timeout_ms)


@dataclass(frozen=True)
class Situation:
    domain: str | None = None
    tools: tuple[str, ...] = ()
    selected: tuple[str, ...] = ()
    token_budget: float = TOKEN_BUDGET
    timeout_ms: float = TIMEOUT_MS


@dataclass(frozen=True)
class Contender:
    skill: str
    key: str | None
    match: float
    traits: Traits
    history: History


@dataclass(frozen=True)
class Ranking:
    contender: Contender
    score: float
    factors: Factors
    pairing: float
    explanation: Phrase


def context_factor(contender: Contender, situation: Situation) -> float:
    domain = (situation.domain or "").casefold()
    available = {tool.casefold() for tool in situation.tools}
    in_category = bool(domain) and contender.traits.holds(domain)
    equipped = all(tool.casefold() in available for tool in contender.traits.tools)
    return min(0.5 + 0.2 * in_category + 0.2 * equipped + 0.1 * (domain in contender.history.succeeded_in), 1)


def score_of(factors: Factors, weights: Factors, pairing: float) -> float:
    return min(sum(factors.times(weights.scaled())) + pairing, 1)


def rank(contenders: Iterable[Contender], situation: Situation, weights: Factors) -> list[Ranking]:
    rankings = [_ranking(each, situation, weights.scaled()) for each in contenders]
    return sorted(
        rankings, key=lambda each: (-round(each.score, 9), -each.contender.match, each.contender.skill)
    )


def confidence(rankings: list[Ranking]) -> float:
    """Half from the lead over the runner-up, half from the length of the winner's record."""
    if not rankings:
        return 0
    lead = rankings[0].score - (rankings[1].score if len(rankings) > 1 else 0)
    return 0.5 * min(lead / _CLEAR_LEAD, 1) + 0.5 * rankings[0].contender.history.weight


def _ranking(contender: Contender, situation: Situation, weights: Factors) -> Ranking:
    history = contender.history
    factors = Factors(
        contender.match,
        history.success(),
        history.efficiency(situation.token_budget, situation.timeout_ms),
        context_factor(contender, situation),
    )
    selected = {name.casefold() for name in situation.selected}
    pairs = {
        name: _PAIRING[how] for name, how in contender.traits.pairs.items() if name.casefold() in selected
    }
    pairing = min(sum(pairs.values()), 0.2)
    explanation = _explanation(factors.times(weights), pairs, pairing)
    return Ranking(contender, score_of(factors, weights, pairing), factors, pairing, explanation)


def _explanation(contributions: Factors, pairs: Mapping[str, float], bonus: float) -> Phrase:
    (first, more), (second, less), *_ = sorted(contributions._asdict().items(), key=lambda each: -each[1])
    parts = [_MOSTLY.format(first=_NAMES[first], more=more, second=_NAMES[second], less=less)]
    return Phrase.join([*parts, _PAIRED.format(names=", ".join(pairs), bonus=bonus)] if pairs else parts)
