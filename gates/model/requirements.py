"""What a skill needs, and what the target offers."""

from typing import Literal

from skillsift.gates.model.files import Quote
from skillsift.queries.language import Value

RequirementKind = Literal["os", "agent", "program", "python", "node", "key", "account", "mcp", "skill"]


class Requirement(Value):
    kind: RequirementKind
    name: str
    mandatory: bool
    paid: bool = False
    evidence: Quote | None = None


class Dependency(Requirement):
    """A requirement, checked against the target."""

    status: Literal["verified", "unverified", "unavailable"]


class Environment(Value):
    """The target to judge for. None means not stated."""

    os: str | None = None
    agent: str | None = None
