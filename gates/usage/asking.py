"""Where a prompt does its asking: not in the logs, code or documents that are pasted into it."""

import re

_WHOLE = 320
"""Bytes. A request of a few sentences is read as one, since they bear each other out."""
_MARKS = frozenset('{}[]<>=;|\\_/:()$*"`0123456789')
_CALLING = ("use", "run", "try", "with", "invoke", "call", "then", "please", "用", "运行", "执行")


def asking_parts(text: str) -> list[str]:
    """A short prompt whole. Of a long one, how its prose opens and closes."""
    lines = [line for line in "\n".join(text.split("```")[::2]).splitlines() if line.strip()]
    prose = [line.strip() for line in lines if not _is_pasted(line)] or lines[:1]
    if _size(whole := "\n".join(prose)) <= _WHOLE:
        return [whole]
    opening, closing = _sentences(prose[0]), _sentences(prose[-1])
    if len(prose) > 1 and _size(prose[0]) < 20:  # A greeting or a heading.
        opening += _sentences(prose[1])
    parts = [" ".join(_fitting(opening)), " ".join(_fitting(closing[::-1][:2])[::-1])]
    return list(dict.fromkeys(parts))


def calls(text: str, command: str) -> bool:
    """Is `/name` or `$name` given as a command, and not as a path, a route or a variable?"""
    before, found, after = text.partition(command)
    is_whole = not re.match(r"(?a)[\w/]|\.\w", after)
    return bool(found) and is_whole and (not before or before.rstrip().endswith(_CALLING))


def _is_pasted(line: str) -> bool:
    if line.startswith(("  ", "\t", "> ", "$ ")) or line.rstrip().endswith(("{", "}", ";")):
        return True
    return sum(map(_MARKS.__contains__, line)) > 0.12 * _size(line) + 1


def _sentences(line: str) -> list[str]:
    return [each[:_WHOLE] for each in re.split(r"(?<=[.!?]) |(?<=[。！？])(?=.)", line)]


def _fitting(sentences: list[str]) -> list[str]:
    kept = sentences[:1]
    for sentence in sentences[1:]:
        if _size(" ".join([*kept, sentence])) > _WHOLE:
            break
        kept.append(sentence)
    return kept


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
