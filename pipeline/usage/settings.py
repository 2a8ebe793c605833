"""The `[usage]` settings."""

from skillsift.pipeline.section import Section


class UsageSettings(Section):
    minimum_score: float = 0.5
