"""Facts behind the structure, capability and testability gates."""

from skillsift.gates.model.files import Quote
from skillsift.queries.language import Value


class Substance(Value):
    safe_modes: tuple[Quote, ...] = ()
    """Lines that document a dry run, a preview, a test mode or a read-only part."""
    asks_first: tuple[Quote, ...] = ()
    """Lines that tell the agent to get consent before it acts."""
    explains_errors: tuple[Quote, ...] = ()
    shows_examples: tuple[Quote, ...] = ()
    has_tests: bool = False
    deprecated: Quote | None = None
