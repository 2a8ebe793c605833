"""The errors that a user can meet. Each message names the cause and the next step."""


class SkillsiftError(Exception):
    """Our own failure, or the machine's: a full disk, a damaged store."""

    exit_code = 1


class InputError(SkillsiftError):
    """An argument, setting or file that can't be used as it stands."""

    exit_code = 2


class UnreachableError(SkillsiftError):
    """A place, source or service that could not be examined."""

    exit_code = 3
