"""How well a skill serves a step."""

from skillsift.gates.model.files import Quote
from skillsift.queries.language import Phrase, Value


class Capability(Value):
    input: str | None = None
    operation: str | None = None
    output: str | None = None


class Ranked(Value):
    digest: str
    """The git blob id of a SKILL.md, which names its document in the store."""
    score: float
    by_job: float = 0.0
    """The part of the score that comes from the job's usual name, and not from the need's own words."""


class Fit(Value):
    digest: str
    fits: bool
    value: float
    """From 0 to 1."""
    reason: Phrase
    """Why it fits, or where it falls short."""
    quotes: tuple[Quote, ...] = ()
