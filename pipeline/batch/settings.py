"""The `[batch]` settings."""

from skillsift.pipeline.section import Section


class BatchSettings(Section):
    keep_runs: int = 30
