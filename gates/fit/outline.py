"""A SKILL.md cut into what it claims, what it rules out, and the lines that could bear either out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skillsift.gates.model.document import SkillDocument
from skillsift.queries.tokens import normalise

MAX_DESCRIPTION = 2000
MAX_BODY = 20_000
"""Characters. Nine skills in ten are shorter, and what a skill is for comes early."""

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=。)")
_RULES_OUT = re.compile(
    r"\b(?:(?:do not|don't|never|should not|shouldn't) (?:be )?(?:use|trigger|invoke|activate|load|apply)d?"
    r"|not (?:intended |meant |suitable |designed )?for|does not (?:handle|cover|support|apply)"
    r"|skip (?:this skill )?(?:when|if|for))\b"
    r"|^For [^.]{3,150}, (?:see|use|prefer) [`\w]+[\w-]*`?(?: skill| instead)*\.?$"
    r"|不适用|不适合|不用于|不要用|不应触发|不触发|不要触发|不要在|不负责|不处理|不支持|勿用|不可用于|不在本",
    re.IGNORECASE,
)
_RULES_OUT_HEADING = re.compile(
    r"(?i)when not to|not for|do not use|don't use|out of scope|non-goals|related skills|see also"
    r"|不适用|不适合|何时不|不要使用|不做什么|相关技能"
)
_MARKUP = re.compile(r"\]\([^)\s]{0,500}\)|https?://\S+|[*`#>|\[\]]+|^\s*(?:[-+]|\d+\.)\s")
_FENCE = re.compile(r"\s*(?:```|~~~)")


class Line(NamedTuple):
    number: int
    text: str
    """As it stands in the file."""
    heading: bool
    code: bool


@dataclass(frozen=True, slots=True)
class Claim:
    """The frontmatter's promise, normalised."""

    name: str
    sentences: tuple[str, ...]
    ruled_out: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def summary(self) -> str:
        return f"{self.name}: {self.text}"


def claim_of(document: SkillDocument) -> Claim:
    name = normalise((document.header.name or "")[:100])
    name = re.sub(r"[-_:./]+", " ", re.sub(r"(?<=[a-z]{2})2(?=[a-z]{2})", " to ", name))
    sentences, ruled_out = [], []
    for sentence in _SENTENCE_END.split(normalise(document.header.description[:MAX_DESCRIPTION])):
        denial = _RULES_OUT.search(sentence)
        sentences.append(sentence[: denial.start()] if denial else sentence)
        if denial:
            ruled_out.append(sentence[denial.start() :])
    return Claim(name, tuple(filter(str.strip, sentences)), tuple(ruled_out))


def body_lines(document: SkillDocument, limit: int = MAX_BODY) -> Iterator[Line]:
    """The body's lines, less the sections on what the skill is not for."""
    in_code = skipping = False
    for number, text in enumerate(document.body[:limit].split("\n"), document.header.body_line):
        if _FENCE.match(text):
            in_code = not in_code
            continue
        heading = not in_code and text.startswith("#")
        if heading:
            skipping = _RULES_OUT_HEADING.search(text) is not None
        if len(text) > 3 and not skipping:
            yield Line(number, text, heading, in_code)


def description_lines(document: SkillDocument) -> list[Line]:
    starts = document.header.lines
    if "description" not in starts:
        return []
    first = starts["description"]
    after = min((line for line in starts.values() if line > first), default=document.header.body_line - 1)
    lines = document.text.split("\n", after)[first - 1 : after - 1]
    return [Line(number, text, False, False) for number, text in enumerate(lines, first)]


def sentences_in(line: Line) -> Iterator[tuple[int, int]]:
    """The stretches of the line that state something and don't deny it."""
    text = line.text[:MAX_DESCRIPTION]
    start = len("description:") if text.startswith("description:") else 0
    for end in [*(mark.end() for mark in _SENTENCE_END.finditer(text)), len(text)]:
        denial = _RULES_OUT.search(text[start:end])
        if (stop := start + denial.start() if denial else end) > start:
            yield start, stop
        start = end


def denials_in(document: SkillDocument) -> Iterator[tuple[int, str]]:
    """Each clause of the description that rules a use out, with its line."""
    for line in description_lines(document):
        for sentence in _SENTENCE_END.split(line.text[:MAX_DESCRIPTION]):
            if denial := _RULES_OUT.search(sentence):
                yield line.number, sentence[denial.start() :]


def plain(text: str) -> str:
    """Normalised, with no Markdown marks or link targets."""
    return " ".join(normalise(_MARKUP.sub(" ", text)).split())
