"""What the world knows of a skill: who uses it, who keeps it, and what it is a copy of."""

from datetime import datetime

from skillsift.queries.language import Phrase, Value


class Sighting(Value):
    """One registry's or search engine's word about a skill. None means that it did not say."""

    source: str
    """The source that counted, which for a mirrored listing is the one mirrored."""
    url: str | None = None
    installs: int | None = None
    rating: float | None = None
    """Out of 5."""
    ratings: int | None = None
    likes: int | None = None
    listed: datetime | None = None


class Community(Value):
    installs: int | None = None
    stars: int | None = None
    feedback: Phrase | None = None
    independent_usage: int | None = None


class Standing(Value):
    community: Community = Community()


class Copy(Value):
    identity: str
    identical: bool
    changes: Phrase
