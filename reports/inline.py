"""Running text in both languages, with a few styles. Nothing here is escaped yet: the views do that."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from skillsift.queries.language import Language, Phrase

Tone = Literal["good", "fair", "warn", "bad"]
Style = Literal["plain", "strong", "muted", "code", "link"] | Tone

_FIELD = re.compile(r"\{(\w+)\}")
_TICKED = re.compile(r"(?<!`)`([^`\s](?:[^`]*[^`\s])?)`(?!`)")


@dataclass(frozen=True, slots=True)
class Styled:
    text: "Text"
    style: Style
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    en: str
    zh: str
    values: dict[str, "Text"]


Text: TypeAlias = "str | int | Phrase | Styled | Sentence | tuple[Text, ...]"
"""A `str` is shown as it is. In a Phrase or a Sentence, `this` is code. A tuple runs its parts together."""


class Span(NamedTuple):
    text: str
    style: Style = "plain"
    url: str | None = None


def say(en: str, zh: str, /, **values: Text) -> Sentence:
    """Our own wording, whose `{fields}` take any Text. Other people's words go in the fields."""
    return Sentence(en, zh, values)


def counted(n: int, one: str, many: str, zh: str, /, **values: Text) -> Sentence:
    """Wording that depends on a number, which is the field `{n}`."""
    return say(one if n == 1 else many, zh, n=f"{n:,}", **values)


def strong(text: Text) -> Styled:
    return Styled(text, "strong")


def muted(text: Text) -> Styled:
    return Styled(text, "muted")


def code(text: Text) -> Styled:
    return Styled(text, "code")


def tag(text: Text, tone: Tone) -> Styled:
    return Styled(text, tone)


def link(text: Text, url: str | None) -> Text:
    return Styled(text, "link", url) if url else text


def joined(parts: Iterable[Text], en: str = ", ", zh: str = "、") -> Text:
    """The parts that are not empty, with a separator between them."""
    between = say(en, zh)
    return tuple(piece for part in parts if part not in ("", ()) for piece in (between, part))[1:]


def spans(text: Text, language: Language) -> list[Span]:
    """The text in one language. Neighbours of one style are merged, so that they are escaped together."""
    merged: list[Span] = []
    for span in _flatten(text, language, "plain", None):
        if merged and merged[-1][1:] == span[1:]:
            merged[-1] = Span(merged[-1].text + span.text, span.style, span.url)
        elif span.text:
            merged.append(span)
    return merged


def plain(text: Text, language: Language) -> str:
    return "".join(span.text for span in _flatten(text, language, "plain", None))


def _flatten(text: Text, language: Language, style: Style, url: str | None) -> Iterator[Span]:
    if isinstance(text, str | int):
        yield Span(str(text), style, url)
    elif isinstance(text, tuple):
        for part in text:
            yield from _flatten(part, language, style, url)
    elif isinstance(text, Styled):
        yield from _flatten(text.text, language, text.style, text.url)
    elif isinstance(text, Sentence):
        for index, part in enumerate(_FIELD.split(text.zh if language == "zh" else text.en)):
            if index % 2:
                yield from _flatten(text.values[part], language, style, url)
            else:
                yield from _with_code(part, style, url)
    else:
        yield from _with_code(text.say(language), style, url)


def _with_code(words: str, style: Style, url: str | None) -> Iterator[Span]:
    for index, part in enumerate(_TICKED.split(words)):
        yield Span(part, "code") if index % 2 else Span(part, style, url)
