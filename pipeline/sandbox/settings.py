"""The `[trial]` settings."""

from skillsift.pipeline.section import Section


class TrialSettings(Section):
    seconds: float = 30
