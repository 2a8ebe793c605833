"""The `[sources]` settings."""

from skillsift.pipeline.section import Section


class SourceSettings(Section):
    deadline_seconds: float = 60
