"""Picks out the parts of a Markdown file that could break a rule, since parsing it all is slow."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from skillsift.gates.reading.markdown import Block, blocks_of

_MARKER = re.compile(
    r"\n(?:[ \t]*(?P<fence>```+|~~~+)(?P<info>[^\n`]*)(?=\n)|(?P<level>#{1,6}) (?P<title>.*))"
)
_BLOCKS_AFTER = 3


def blocks_around(text: str, lines: Sequence[int]) -> Iterator[Block]:
    """The blocks of each section that holds one of the lines, and of the section after it."""
    sections = _sections(text)
    starts = [line for line, _, _ in sections]
    holding = {bisect_right(starts, line) - 1 for line in lines}
    for index in sorted(holding | {index + 1 for index in holding if index + 1 < len(sections)}):
        line, offset, above = sections[index]
        end = sections[index + 1][1] if index + 1 < len(sections) else len(text)
        for block in blocks_of(text[offset:end], line):
            yield block._replace(headings=(*above, *block.headings))


def headings_above(text: str, line: int) -> tuple[str, ...]:
    """The headings that a line's section stands under."""
    sections = _sections(text)
    return sections[bisect_right([start for start, _, _ in sections], line) - 1][2]


def near(blocks: Sequence[Block], lines: Sequence[int], reach: int = _BLOCKS_AFTER) -> set[int]:
    """The positions of the blocks that hold one of the lines, or that may refer back to one that does."""
    starts = [block.line for block in blocks]
    holding = {bisect_right(starts, line) - 1 for line in lines}
    return {index + after for index in holding for after in range(reach + 1)}


def _sections(text: str) -> list[tuple[int, int, tuple[str, ...]]]:
    """Each section's first line and offset, and the headings above its own."""
    sections: list[tuple[int, int, tuple[str, ...]]] = [(1, 0, ())]
    trail: list[tuple[int, str]] = []
    fence = ""
    for marker in _MARKER.finditer(f"\n{text}\n"):
        if marker["fence"] and not fence:
            fence = marker["fence"]
        elif marker["fence"] and marker["fence"].startswith(fence) and not marker["info"].strip():
            fence = ""
        elif marker["level"] and not fence:
            line, offset, _ = sections[-1]
            trail = [entry for entry in trail if entry[0] < len(marker["level"])]
            line += text.count("\n", offset, marker.start())
            sections.append((line, marker.start(), tuple(title for _, title in trail)))
            trail.append((len(marker["level"]), marker["title"]))
    return sections
