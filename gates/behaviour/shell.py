"""Shell, PowerShell and languages without a grammar, cut into statements."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillsift.gates.behaviour.statement import Place, Statement, TooComplexError
from skillsift.gates.behaviour.syntax import MAX_BYTES, MAX_NESTING, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_WHOLE = {"command", "pipeline", "redirected_statement", "variable_assignment", "declaration_command"}
_WHOLE |= {"variable_assignments", "test_command"}
_COMPOUND = {"for_statement", "while_statement", "if_statement", "compound_statement", "subshell", "list"}
_PRINTS = re.compile(
    r"(?:echo|printf|log\w*|info|warn\w*|error|die|fail|print_\w+|write-\w+|grep|rg|(?:expect|assert|report)\w*)\s",
    re.I,
)
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
_SUBSTITUTES = re.compile(r"(?<!\\)(?:\$\(|`)")
_PASSES_ON = re.compile(r"\|(?!\|)|>(?!&|\s*/dev/(?:null|stderr))")
_EXPANSION = re.compile(r"\$\{?\w+\}?")
_FEEDS = re.compile(r"\b(?:(python)[\d.]*|(node|bun))\s")
_INLINE = re.compile(r"\b(?:(python)[\d.]*\s+-c|(node|bun)\s+(?:-e|--eval|-p))\s+(?=[\"'])")
_PART = re.compile(r"""(?:'[^']*+'?|"[^"]*+"?|[@$]\{[^{}]*+\}?|[^;{}])++""")
_BARE_VALUE = re.compile(r"""^(?=["']?\$)(?!\S+ ?\+?=)""")
_COMMENT = re.compile(r"\s*(?:#|//|::|--\s|rem\s|')", re.I)
_CONTINUES = ("`", "|", "\\", "^", ",", "(", "@{")

Nested = tuple[str, str, Place]
"""Code within code: its text, its language and its place."""


def shell_statements(text: str, place: Place, nested: list[Nested]) -> Iterator[Statement]:
    stack = [(parse(text.encode(errors="replace"), "shell"), place, 0)]
    while stack:
        node, place, depth = stack.pop()
        if depth > MAX_NESTING:
            raise TooComplexError
        row, children = node.start_point[0], node.named_children
        if node.type == "function_definition":
            place = place._replace(function=text_of(node.child_by_field_name("name")).lower())
        elif node.type == "for_statement":
            yield Statement(place, row, "shell", text_of(node).partition("\n")[0].partition("; do")[0])
        elif node.type == "ERROR":
            # What the grammar can't place may still run, so it is matched line by line.
            yield from line_statements(text_of(node), place.down(row), "shell")
            continue
        elif node.type in _WHOLE:
            if node.type == "redirected_statement" and children[0].type == "list":
                # The grammar hangs `a && b > c`'s redirection on the whole list; it belongs to `b`.
                *children, last = children[0].named_children
                rest = (node.text or b"")[last.start_byte - node.start_byte :].decode(errors="replace")
                yield Statement(place, last.start_point[0], "shell", _without_messages(rest))
            else:
                yield Statement(place, row, "shell", _command(node, place, nested))
                children = [child for child in children if child.type in _COMPOUND]
        deeper = depth + (node.type != "list")
        stack.extend((child, place, deeper) for child in reversed(children) if child.type != "comment")


def line_statements(text: str, place: Place, language: str) -> Iterator[Statement]:
    if len(text) > MAX_BYTES:
        raise TooComplexError
    held: list[str] = []
    for row, line in enumerate([*text.split("\n"), ""]):
        if not held and _COMMENT.match(line):
            continue
        held.append(line.strip())
        if not held[-1].endswith(_CONTINUES):
            joined = " ".join(part.rstrip("`\\^") for part in held).strip()
            for part in _PART.findall(joined) if language == "powershell" else [joined]:
                if part.strip():
                    # In PowerShell, a variable on its own is printed and not run.
                    part = _BARE_VALUE.sub("echo ", part.strip()) if language == "powershell" else part
                    yield Statement(place, row - len(held) + 1, language, _without_messages(part))
            held = []


def _command(node: "Node", place: Place, nested: list[Nested]) -> str:
    text, row = text_of(node), node.start_point[0]
    head, _, body = text.partition("\n")
    if "<<" in head and body:
        if feeds := _FEEDS.search(head):
            nested.append((body.rpartition("\n")[0], _language(feeds), place.down(row + 1)))
        elif re.search(r"\b(?:ba|z)?sh\b(?<!\.sh)|\.sh\b", head):
            nested.append((body.rpartition("\n")[0], "shell", place.down(row + 1)))
        elif head.startswith("cat") and not _PASSES_ON.search(head) and not _SUBSTITUTES.search(body):
            return head
    elif (inline := _INLINE.search(text)) and (code := _QUOTED.match(text, inline.end())):
        nested.append((code[0][1:-1].replace('\\"', '"'), _language(inline), place.down(row)))
    return _without_messages(text.replace("\\\n", " "))


def _language(match: re.Match[str]) -> str:
    return "python" if match[1] else "javascript"


def _without_messages(text: str) -> str:
    """A command that is only printed, or searched for, is not run."""
    if not _PRINTS.match(text) or _PASSES_ON.search(_QUOTED.sub("", text)):
        return text

    def kept(quoted: re.Match[str]) -> str:
        if " " not in quoted[0] or (quoted[0][0] == '"' and _SUBSTITUTES.search(quoted[0])):
            return quoted[0]
        return " ".join(_EXPANSION.findall(quoted[0]))

    return _QUOTED.sub(kept, text)
