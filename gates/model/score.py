"""The rubric's result."""

from typing import Literal

from skillsift.queries.language import Phrase, Value

Part = Literal["fit", "adoption", "safety", "evidence", "ease", "maintenance"]
POINTS: dict[Part, int] = {
    "fit": 30,
    "adoption": 25,
    "safety": 15,
    "evidence": 15,
    "ease": 10,
    "maintenance": 5,
}


class ScoreLine(Value):
    """One signal's points, and why."""

    part: Part
    signal: Phrase
    points: float | None
    """None when the signal is unknown."""
    out_of: float
    reason: Phrase
    raw: float | None = None
    credited: float | None = None
    """The share of the raw count that is this skill's own."""
    span: tuple[float, float] | None = None
    """The least and the most that it could be worth, where we could not find out. Rivals whose spans
    overlap are level on this signal."""

    @property
    def bounds(self) -> tuple[float, float]:
        return self.span or (self.points or 0, self.points or 0)

    @property
    def unknown(self) -> float:
        return self.out_of if self.points is None else self.bounds[1] - self.points


class Score(Value):
    """Out of 100. A part is None when nothing at all is known of it."""

    total: float
    unknown: float
    """The points that rest on unknown data, and so were not given."""
    fit: float
    adoption: float | None
    safety: float
    evidence: float
    ease: float
    maintenance: float | None
    lines: tuple[ScoreLine, ...] = ()
