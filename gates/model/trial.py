"""The outcome of trying a skill."""

from datetime import date
from typing import Literal

from skillsift.gates.model.behaviour import Finding
from skillsift.queries.language import Phrase, Value


class Trial(Value):
    fingerprint: str
    result: Literal["pass", "fail", "not-run"]
    method: Literal["tests", "commands", "recipe", "model", "attested"] | None = None
    reason: Phrase
    on: date
    findings: tuple[Finding, ...] = ()
    """What the skill was seen to attempt. A critical one fails the security gate."""
