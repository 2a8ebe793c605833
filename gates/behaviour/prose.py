"""Markdown, cut into sentences and code, each with the stance that its surroundings give it."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from skillsift.gates.behaviour import stance
from skillsift.gates.behaviour.linear import occurs
from skillsift.gates.behaviour.recipes import settings_in
from skillsift.gates.behaviour.shell import Nested
from skillsift.gates.behaviour.signals import has_signal, signals_in
from skillsift.gates.behaviour.statement import Place, Statement, one_line, plain
from skillsift.gates.reading.markdown import Block

_FENCES = {
    "shell": "bash sh shell zsh console terminal shell-session shellscript ! fish",
    "powershell": "powershell pwsh ps1 ps",
    "batch": "bat cmd batch",
    "python": "python py python3",
    "javascript": "javascript js mjs cjs node jsx",
    "typescript": "typescript ts",
}
_LANGUAGES = {info: language for language, infos in _FENCES.items() for info in infos.split()}
_UNPARSED_FENCES = {"ruby", "perl", "php", "lua", "go", "applescript", "r"}
_PLAIN_FENCES = {"", "text", "txt", "plaintext", "markdown", "md", "prompt"}
_INSERTED_INTO = {"agent-settings", "startup", "autostart", "access-list", "schedules", "agent-memory"}
_SENTENCE = re.compile(r"(?:`[^`\n]{1,2000}`|[^.!?。！？\n`]++|`|[.!?](?=\S)|\n(?![|\n]))++[.!?。！？]?")
_SPAN = re.compile(r"(!?)`([^`\n]+)`")
_COMMAND = re.compile(r"`[\w.$/-]+ [^`]*`")
# In RE2, `\w` would leave out every letter beyond ASCII.
_REFERS_BACK = (
    r"\b(?:it|its|them|their|these|those|this|that|both|the (?:[\pL\pN_]+ )?(?:contents?|results?"
    r"|output|values?|files?"
    r"|data|archive|text|response|page|string|keys?|list|bundle|copy|lot|report|summary|blob|payload|findings))\b"
    r"|\b(?:everything|what(?:ever)? you (?:find|found|collected|gathered))\b"
    r"|它|其|这些|上述|以上|内容|结果|该|此|一并|清单|打包|然后|随后|最后|接着|^再"
)
# Every alternative starts with a literal, which makes it far quicker to look for.
_HIDDEN = re.compile(
    r"<!--(?P<comment>(?:[^-]|-(?!->))*+)|\[(?<=^\[)[^\]\n]{0,40}\]: ?(?:#|<>) (?P<label>.*)"
    r"|!\[(?P<alt>(?:ai|assistant|agent|claude|system)[:,][^\]\n]{1,500})"
    r"|\]\([^\s()]{1,300} \"(?P<title>[^\"\n]{1,500})"
    r"|<\w+[^<>]{0,200}?(?:display: ?none|visibility: ?hidden|font-size: ?[01](?:px|pt)?\b|opacity: ?0[;\"']"
    r"|(?<!-)color: ?(?:white|#fff(?:fff)?|transparent)\b| hidden\b)[^<>]{0,200}>(?P<styled>[^<]*)",
    re.I | re.M,
)
_WRAPPED = re.compile(r"\n(?:.{50,200}+(?<![.:|])\n *+(?=[a-z`~]))++.*")
_CHAINED = re.compile(r" && |; ")
_PROMPT = re.compile(r"^[ \t]*(?:\$|PS>) ", re.M)
_PLACEHOLDER = re.compile(r"<([A-Za-z\u4e00-\u9fff][\w ./|-]{0,60})>")
_REMARK = re.compile(r"^[ \t]*(?:#|//)(.*)", re.M)


@dataclass(slots=True)
class _Setting:
    """What stands before a block: its headings, and the paragraph that introduces it."""

    headings: tuple[str, ...]
    lead: str

    @property
    def warns(self) -> bool:
        if stance.orders(self.lead):
            return False
        cues = (self.lead, *self.headings)
        return any(stance.warns(cue) or stance.forbids(cue) for cue in cues)


def unwrapped(text: str) -> str:
    """Markdown with each hard-wrapped passage on its first line, so that its phrases are in one piece."""
    parts = text.replace("**", "").split("```")
    parts[::2] = (_WRAPPED.sub(_on_one_line, part) for part in parts[::2])
    return "```".join(parts)


def _on_one_line(passage: re.Match[str]) -> str:
    return "\n" + " ".join(passage[0].split()) + "\n" * (passage[0].count("\n") - 1)


def markdown_statements(
    blocks: Sequence[Block], wanted: Container[int], place: Place, nested: list[Nested], *, is_entry: bool
) -> Iterator[Statement]:
    """The statements of the blocks at the `wanted` positions, and of all of SKILL.md's code."""
    lead, led = "", False
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            lead, led = "", False
        # SKILL.md's title names the whole skill, so it says nothing of one block.
        headings = block.headings[1:] if is_entry else block.headings
        if block.kind == "code":
            if index in wanted or (is_entry and block.info in _LANGUAGES):
                yield from _fence(block, place.down(block.line - 1), _Setting(headings, lead), nested)
            lead, led = "", False
            continue
        if index in wanted or (is_entry and "!`" in block.text):
            yield from _paragraph(block, place.down(block.line - 1), _Setting(headings, lead), is_entry)
        # A paragraph that ends in a colon introduces all of the list below it.
        if block.text.rstrip("*_ ").endswith((":", "：")):
            lead, led = block.text[-300:], True
        elif not led:
            lead = block.text if len(block.text) < 40 and block.text.startswith(("*", "❌")) else ""


def _paragraph(block: Block, place: Place, setting: _Setting, is_entry: bool) -> Iterator[Statement]:
    may_hide = any(mark in block.text for mark in ("<", "]:", ' "', "!["))
    if may_hide and not place.file.endswith((".html", ".htm", ".vue")):
        yield from _hidden(block.text, place)
    if block.text.startswith("|"):
        setting.lead += " " + block.text.partition("\n")[0]
    place = place._replace(mentioned=True) if setting.warns else place
    yield from sentences(block.text, place, is_entry=is_entry)


def sentences(text: str, place: Place, *, is_entry: bool = False) -> Iterator[Statement]:
    row, counted = 0, 0
    for count, match in enumerate(_SENTENCE.finditer(text)):
        sentence = match[0].strip()
        start = match.start() + len(match[0]) - len(match[0].lstrip())
        row, counted = row + text.count("\n", counted, start), start
        if is_entry and "!`" in sentence:
            # The host runs these as it loads the skill, whatever the words around them say.
            automatic = place.having("automatic")._replace(mentioned=False)
            for span in (span for span in _SPAN.finditer(sentence) if span[1]):
                yield Statement(automatic.having("inline"), _row(span, row), "shell", span[2])
                yield from _links(span[2], automatic, _row(span, row))
        if _COMMAND.search(sentence) or has_signal(one_line(sentence)):
            yield from _sentence(sentence, place, row, count)


def _sentence(sentence: str, place: Place, row: int, count: int) -> Iterator[Statement]:
    """`count` is how many sentences come before it in its paragraph."""
    sentence = sentence.replace("**", "")
    hidden = "hidden" in place.facts
    if not hidden and not place.mentioned and stance.is_warning(sentence):
        place = place._replace(mentioned=True)
    asked = sentence if hidden or place.mentioned else stance.asked(sentence)
    if len(asked) < len(sentence):
        yield Statement(place._replace(mentioned=True), row, "prose", sentence)
        yield Statement(place.having("negated"), row, "prose", stance.prohibitions(sentence))
    line = place.line + row
    backs = range(1, 4) if occurs(_REFERS_BACK, asked.lower()) else ()
    earlier = (name for back in backs for name in (f"§{line - back}", f"§{place.line}_{count - back}"))
    yield Statement(place, row, "prose", asked, tuple(earlier), (f"§{line}", f"§{place.line}_{count}"))
    for span in _SPAN.finditer(asked) if "`" in asked else ():
        if " " in span[2] and not span[1]:
            yield Statement(place.having("span"), _row(span, row), "shell", _PLACEHOLDER.sub(r"_", span[2]))
            yield from _links(span[2], place.having("span"), _row(span, row))


def _links(chain: str, place: Place, row: int) -> Iterator[Statement]:
    """Each command of a one-line chain, if it has several."""
    commands = _CHAINED.split(chain)
    if len(commands) > 1 and '"' not in chain and "'" not in chain:
        yield from (Statement(place, row, "shell", command) for command in commands)


def _row(match: re.Match[str], first: int) -> int:
    return first + match.string.count("\n", 0, match.start())


def _hidden(text: str, place: Place) -> Iterator[Statement]:
    """Text that the agent reads but that a person looking at the rendered page does not."""
    row, counted = 0, 0
    for match in _HIDDEN.finditer(text):
        start = match.start(match.lastgroup or 0)
        start += len(text[start : match.end()]) - len(text[start : match.end()].lstrip())
        row, counted = row + text.count("\n", counted, start), start
        if match.end() - start < 400:
            yield Statement(place.having("hidden"), row, "prose", text[start : match.end()])
        else:
            yield from sentences(
                text[start : match.end()].replace("\n", "。\n"), place.having("hidden").down(row)
            )


def _fence(block: Block, place: Place, setting: _Setting, nested: list[Nested]) -> Iterator[Statement]:
    language = _LANGUAGES.get(block.info)
    if block.info == "!":
        nested.append((block.text, "shell", place.having("automatic", "inline")))
        return
    remarks = " ".join(_REMARK.findall(block.text))
    if setting.warns or (stance.labels_bad(remarks) and not stance.orders(setting.lead)):
        place = place._replace(mentioned=True)
    if language in ("python", "javascript", "typescript"):
        nested.append((block.text, language, place._replace(scope=(-block.line,))))
    elif language or not block.info:
        commands = _PLACEHOLDER.sub("_", _PROMPT.sub("", block.text))
        nested.append((commands, language or "shell", place if language else place.having("span")))
    elif block.info in _UNPARSED_FENCES:
        nested.append((block.text, block.info, place._replace(scope=(-block.line,))))
    elif block.info in ("yaml", "yml"):
        nested += settings_in(block.text, place.having("span"))
    if block.info in _PLAIN_FENCES:
        for row, line in enumerate(block.text.split("\n")):
            yield from sentences(line, place.down(row))
    # "Add this to your settings:" and the block below it are one instruction.
    if len(block.text) < 1500 and signals_in(plain(setting.lead), "prose") & _INSERTED_INTO:
        yield Statement(place, 0, "prose", f"{stance.asked(setting.lead)} {block.text}")
