"""Styled text broken into lines of a terminal's width. Chinese breaks between any two characters."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells

from skillsift.reports.inline import Span

Line = list[Span]

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING, _CLOSING = "（“「『《", "，。、；：？！）”」』》"
_WORD = re.compile(f" +|[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]*")


def width_of(line: Line) -> int:
    return sum(_cells(span.text) for span in line)


def _cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def wrap(line: Line, width: int) -> list[Line]:
    if width_of(line) <= width:
        return [line]
    lines: list[Line] = [[]]
    used = 0
    for word in _words(line, width):
        size = _cells(word.text)
        if used and used + size > width:
            lines.append([])
            used = 0
        if used or word.text.strip(" "):
            _append(lines[-1], word)
            used += size
    return [_trimmed(line) for line in lines if line] or [[]]


def _words(line: Line, width: int) -> Iterator[Span]:
    for span in line:
        # Code that fits on a line is kept whole, so that it can be copied.
        whole = span.style == "code" and _cells(span.text) <= width
        for word in [span.text] if whole else _WORD.findall(span.text):
            for piece in chop_cells(word, width) if _cells(word) > width else [word]:
                yield Span(piece, span.style)


def _append(line: Line, word: Span) -> None:
    if line and line[-1].style == word.style:
        line[-1] = Span(line[-1].text + word.text, word.style)
    else:
        line.append(word)


def _trimmed(line: Line) -> Line:
    return [*line[:-1], Span(line[-1].text.rstrip(" "), line[-1].style)]


def share(wanted: list[int], room: int) -> list[int]:
    """Column widths within `room`: narrow columns get what they want, and wide ones split the rest."""
    given = list(wanted)
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    for done, column in enumerate(order):
        given[column] = min(wanted[column], max(room // (len(order) - done), 4))
        room -= given[column]
    return given
