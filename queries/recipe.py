"""A user's own way to try a skill, given in a step card."""

from pathlib import PurePosixPath
from typing import Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from skillsift.queries.language import Value

MAX_FILES = 50


def is_inside(path: str) -> bool:
    """Whether `path` names something within the folder that it is relative to."""
    parts = PurePosixPath(path).parts
    sized = 0 < len(parts) <= 20 and all(len(part.encode(errors="replace")) <= 200 for part in parts)
    return sized and parts[0][0] != "/" and ".." not in parts and path.isprintable() and "\\" not in path


class TrialRecipe(Value):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    command: str | None = Field(default=None, max_length=10_000)
    """Bash, run in a folder that holds `files`. The skill's folder is `$SKILL_DIR`."""
    task: str | None = Field(default=None, max_length=10_000)
    """For a skill that is only prose: what the configured model is to do with it."""
    skill: str | None = None
    """The name of the one skill that this is for."""
    files: dict[str, str] = Field(default={}, max_length=MAX_FILES)
    expect: tuple[str, ...] = ()
    """Text that must be printed, or stand in a file that was written."""
    produces: tuple[str, ...] = Field(default=(), max_length=MAX_FILES)
    """Files that must be written, each well formed for its extension."""

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, written: object) -> object:
        if isinstance(written, dict):
            return {str(key).strip().lower(): value for key, value in written.items() if value is not None}
        return written

    @field_validator("expect", "produces", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return (value,) if isinstance(value, str | int | float) else value

    @model_validator(mode="after")
    def _can_decide(self) -> Self:
        if bool(self.command) == bool(self.task):
            raise ValueError("a trial needs either `command` or `task`")
        if self.command and ("SKILL_DIR" not in self.command or "\0" in self.command):
            raise ValueError("a trial's `command` must run the skill, whose folder is $SKILL_DIR")
        if not (self.expect or self.produces) or not all(text.strip() for text in self.expect):
            raise ValueError("a trial needs something to check: text in `expect`, or files in `produces`")
        if stray := [path for path in (*self.files, *self.produces) if not is_inside(path)]:
            raise ValueError(f"{stray[0]!r} must be a relative path with / and without ..")
        return self
