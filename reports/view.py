"""How a reader wants a report."""

from dataclasses import dataclass
from typing import Literal

from skillsift.queries.language import Language

Format = Literal["text", "json", "markdown", "html", "sarif"]


@dataclass(frozen=True)
class View:
    language: Language
    technical: bool = False
    alternatives: bool = False
    width: int = 100
    colour: bool = False
    stable: bool = False
    """Leave out whatever changes when no skill did, so that reports kept in git differ only for a reason."""
