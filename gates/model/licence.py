"""Licence terms, as found."""

from typing import Literal

from skillsift.gates.model.files import Quote
from skillsift.queries.language import Value

IntendedUse = Literal["personal", "internal", "commercial", "redistribute"]


class Licence(Value):
    name: str
    """An SPDX expression, or `Proprietary` or `Custom`."""
    evidence: Quote
