"""A run, with what went wrong along the way."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillsift.gates.model.run import Run
from skillsift.pipeline.errors import SkillsiftError, UnreachableError


@dataclass(frozen=True)
class Outcome:
    run: Run
    errors: Sequence[SkillsiftError] = ()
    """Inputs and places that were passed over, so that the rest could go on."""
    examined: bool = True

    def require_examined(self) -> Run:
        """The run, or else the error that explains why it holds nothing."""
        if not self.examined:
            raise self.errors[0] if self.errors else UnreachableError(self.why_nothing())
        return self.run

    def why_nothing(self) -> str:
        reasons = "; ".join(f"{source.name}: {source.reason}" for source in self.run.sources if source.reason)
        if self.errors:
            return "Nothing could be examined."
        return f"Nothing could be examined. {reasons} (`skillsift doctor` shows what works here.)"
