"""The `[matching]` settings."""

from skillsift.pipeline.section import Section


class MatchingSettings(Section):
    model: str = "Xenova/all-MiniLM-L6-v2"
