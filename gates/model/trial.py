"""The outcome of trying a skill."""

from datetime import date
from typing import Literal

from skillsift.gates.model.behaviour import Finding
from skillsift.queries.language import Phrase, Value

Method = Literal["tests", "commands", "recipe", "model", "attested"]
Result = Literal["pass", "fail", "not-run"]
SiblingVersions = tuple[tuple[str, str], ...]
"""The name and the fingerprint of each skill that it requires, sorted."""


class Trial(Value):
    fingerprint: str
    """Of its own files, and of those that it requires from outside any skill."""
    siblings: SiblingVersions = ()
    result: Result
    method: Method | None = None
    reason: Phrase
    on: date
    findings: tuple[Finding, ...] = ()
    """What the skill was seen to attempt. A critical one fails the security gate."""
    command: str | None = None
    """What was run, with the skill's folder as `$SKILL_DIR`."""
    verified: tuple[str, ...] = ()
    """Those of its required packages and programs that the passing run really had."""

    @property
    def of_version(self) -> tuple[str, SiblingVersions]:
        return self.fingerprint, self.siblings

    def accuses(self, fingerprint: str, siblings: SiblingVersions) -> bool:
        """What it was seen to attempt stands until the skill, or a sibling that ran with it, is changed."""
        replaced = {name for name, _ in set(self.siblings) - set(siblings)} & {name for name, _ in siblings}
        return self.fingerprint == fingerprint and not replaced
