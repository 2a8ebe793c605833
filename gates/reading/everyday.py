"""A markdown-it block rule that takes everyday blocks in one step each.

The library tries every rule at every line, in Python. This rule gives the same text and lines for the shapes
that leave no doubt, and leaves all others to the library. It marks no lists, since we don't ask about them.
"""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

# Text that can't open a block or underline a heading.
_TEXT = r"(?:[^\s#>`~<*+=_\d-]|\*\*?[^\s*]|`[^`\n]).*+"
_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)]) "
_BLANKS = r"(?:[ \t]*+\n)++"
_BLOCK = re.compile(
    rf"(?P<level>#{{1,6}}) (?P<title>[^\s#](?:.*[^\s#])?)\n"
    r"|```(?P<info>[^`\n]*+)\n(?P<code>(?:(?![ \t]*+```).*+\n)*+)```\n"
    rf"|(?P<paragraph>(?:{_TEXT}\n)++)(?=\n|\Z|```\w*+\n|- {_TEXT})"
    rf"|(?P<item>{_MARKER}{_TEXT}\n(?: {{2,3}}[-*+] {_TEXT}\n)*+)(?={_MARKER}{_TEXT}|{_BLANKS}\S|\n*+\Z)"
)


def everyday_blocks(state: "StateBlock", first: int, _last: int, _silent: bool) -> bool:
    if state.level:
        return False
    line, offset = first, state.bMarks[first]
    while block := _BLOCK.match(state.src, offset):
        _push(state, block, line)
        state.line = line + block[0].count("\n")
        line = state.skipEmptyLines(state.line)
        offset = state.bMarks[line]
    return line > first


def _push(state: "StateBlock", block: re.Match[str], line: int) -> None:
    if block["level"]:
        state.push("heading_open", f"h{len(block['level'])}", 0)
        texts = [block["title"]]
    elif block["item"]:
        texts = [item.lstrip(" ").partition(" ")[2] for item in block["item"].split("\n")[:-1]]
    elif block["paragraph"]:
        texts = [block["paragraph"]]
    else:
        fence = state.push("fence", "code", 0)
        fence.content, fence.info, fence.map = block["code"], block["info"], [line]
        return
    for number, text in enumerate(texts, line):
        inline = state.push("inline", "", 0)
        inline.content, inline.map = text.rstrip(" \t\n"), [number]
