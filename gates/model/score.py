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
