"""The outcome of trying a skill."""

from datetime import date
from typing import Literal

from skillsift.gates.model.behaviour import Finding
from skillsift.queries.language import Phrase, Value

Method = Literal["tests", "commands", "recipe", "model", "attested"]
Result = Literal["pass", "fail", "not-run"]


class Trial(Value):
    fingerprint: str
    result: Result
    method: Method | None = None
    reason: Phrase
    on: date
    findings: tuple[Finding, ...] = ()
    """What the skill was seen to attempt. A critical one fails the security gate."""
    command: str | None = None
    """What was run, with the skill's folder as `$SKILL_DIR`."""
    verified: tuple[str, ...] = ()
    """Those of its required Python packages and programs that the passing run really had."""
