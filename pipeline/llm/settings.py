"""The `[llm]` settings."""

from skillsift.pipeline.section import Section


class LlmSettings(Section):
    url: str | None = None
