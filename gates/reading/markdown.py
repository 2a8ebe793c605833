"""Markdown as a flat list of blocks, each with its place and its surroundings."""

from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from skillsift.gates.reading.everyday import everyday_blocks

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Block(NamedTuple):
    kind: Literal["heading", "prose", "code", "html"]
    line: int
    """Where `text` starts: its n-th line stands in line `line + n` of the file."""
    text: str
    info: str
    """A fence's first word, in lower case."""
    headings: tuple[str, ...]
    """The headings that it stands under, outermost first."""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline rules double the cost, and block structure is all that we take from the parser.
    parser = MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])
    parser.block.ruler.before("code", "everyday", everyday_blocks)
    return parser


def blocks_of(text: str, first_line: int = 1) -> list[Block]:
    blocks: list[Block] = []
    trail: list[tuple[int, str]] = []
    headings: tuple[str, ...] = ()
    level = 0
    for token in _parser().parse(text):
        if token.type == "heading_open":
            level = int(token.tag[1])
        if token.map is None or not token.content:
            continue
        line = first_line + token.map[0]
        if token.type == "inline" and level:
            trail = [*(entry for entry in trail if entry[0] < level), (level, token.content)]
            headings = tuple(title for _, title in trail)
            blocks.append(Block("heading", line, token.content, "", headings))
            level = 0
        elif token.type == "fence":
            info = next(iter(token.info.lower().split()), "")
            blocks.append(Block("code", line + 1, token.content, info, headings))
        elif token.type == "code_block":
            blocks.append(Block("code", line, token.content, "", headings))
        else:
            blocks.append(
                Block("html" if token.type == "html_block" else "prose", line, token.content, "", headings)
            )
    return blocks
