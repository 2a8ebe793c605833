"""A step of the user's job, and the queries that look for it."""

from typing import Literal

from pydantic import ConfigDict

from skillsift.queries.language import Language, Value
from skillsift.queries.recipe import TrialRecipe

Access = Literal["local", "read-external", "write-external"]
Family = Literal["direct", "operation", "supporting", "integration", "synonym", "github"]


class StepCard(Value):
    """What one step takes, does and gives. None means that nobody said."""

    model_config = ConfigDict(extra="forbid")

    input: str | None = None
    operation: str | None = None
    output: str | None = None
    constraints: tuple[str, ...] = ()
    access: Access | None = None
    success: str | None = None
    required: bool = True
    platform: str | None = None
    """The outside platform whose present state the step depends on, such as `reddit`."""
    trial: TrialRecipe | None = None


class Step(Value):
    need: str
    card: StepCard
    language: Language


class Query(Value):
    family: Family
    language: Language
    text: str
