"""A user's own way to try a skill, given in a step card."""

from pydantic import ConfigDict

from skillsift.queries.language import Value


class TrialRecipe(Value):
    model_config = ConfigDict(extra="forbid")

    command: str
    files: dict[str, str] = {}
    expect: tuple[str, ...] = ()
