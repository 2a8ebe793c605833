"""A parsed SKILL.md."""

from pydantic import JsonValue

from skillsift.queries.language import Phrase, Value


class Note(Value):
    """A slip in SKILL.md that hosts tolerate, or that we recovered from."""

    code: str
    text: Phrase
    line: int | None = None


class Header(Value):
    """The frontmatter, with keys in lower case and `_` read as `-`."""

    readable: bool = True
    """False when the file is not text, or could not be had."""
    name: str | None = None
    description: str = ""
    """On one line. With none declared, this is the body's first paragraph, and `fields` lacks the key."""
    fields: dict[str, JsonValue] = {}
    lines: dict[str, int] = {}
    """The line where each top-level key stands."""
    body_line: int = 1
    notes: tuple[Note, ...] = ()


class SkillDocument(Value):
    header: Header
    text: str
    """The whole file. `text.split("\\n")[n - 1]` is line n."""

    @property
    def body(self) -> str:
        above = self.header.body_line - 1
        return "".join(self.text.split("\n", above)[above:])
