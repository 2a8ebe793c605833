"""Where a prompt does its asking: not in the logs, code or documents that are pasted into it."""

import re

_WHOLE = 320
"""Bytes. A request of a few sentences is read as one, since they bear each other out."""
_MARKS = frozenset('{}[]<>=;|\\_/:()$*"`0123456789')
_GREETING = 20
_LINKING = frozenset(("the", "this", "these", "my", "our", "to", "into", "and"))
_CALLING = (" use", " using", " run", " try", " with", " invoke", " then", " please", "用", "运行", "执行")


def asking_parts(text: str) -> list[str]:
    """A short prompt whole. Of a long one, how its prose opens and closes."""
    lines = "\n".join(text.split("```")[::2]).strip().splitlines()
    edges = lines[:1] + lines[-1:]
    prose = "\n".join(line if not _is_pasted(line, line in edges) else "" for line in lines).strip()
    if _size(prose) <= _WHOLE:
        return [prose or "".join(lines[:1])[:_WHOLE]]
    paragraphs = [each.strip() for each in prose.split("\n\n") if each.strip()]
    opening = _sentences("\n".join(paragraphs[: 2 if _size(paragraphs[0]) < _GREETING else 1]))
    closing = _sentences(prose.rpartition("\n")[2])[::-1][:2]
    parts = [opening[:1], _fitting(opening), _fitting(closing)[::-1]]
    return list(dict.fromkeys(map(" ".join, parts)))


def calls(text: str, command: str) -> bool:
    """Is `/name` or `$name` given as a command, and not as a path, a route or a variable?"""
    before, found, after = text.partition(command)
    is_whole = not re.match(r"(?a)[\w/]|\.\w", after)
    return bool(found) and is_whole and (not before or f" {before.rstrip()}".endswith(_CALLING))


def _is_pasted(line: str, at_an_edge: bool) -> bool:
    if line.startswith(("  ", "\t", "> ", "$ ", "//", "/*")) or line.rstrip().endswith(("{", "}", ";")):
        return True
    # A request may be mostly file names, and still open and read as a sentence.
    if at_an_edge and line[:1].isalpha() and not (line.isascii() and _LINKING.isdisjoint(line.split())):
        return False
    return sum(map(_MARKS.__contains__, line)) > 0.12 * _size(line) + 1


def _sentences(text: str) -> list[str]:
    return [each[:_WHOLE] for each in re.split(r"(?<=[.!?]) |\n|(?<=。)", text) if each.strip()]


def _fitting(sentences: list[str]) -> list[str]:
    kept = sentences[:1]
    for sentence in sentences[1:]:
        if _size(" ".join([*kept, sentence])) > _WHOLE:
            break
        kept.append(sentence)
    return kept


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
