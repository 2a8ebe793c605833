"""Which of the scripts that SKILL.md names are the skill's own."""

import re
from bisect import bisect_right
from posixpath import basename

from skillsift.gates.reading.contents import Contents
from skillsift.gates.reading.markdown import Block
from skillsift.gates.requirements.wording import Hit, Wording

_SCRIPT = Wording(r"[\w-]+\.(py|sh|bash|[cm]?js|ts|ps1|rb|pl)\b")
_COMMAND_FENCES = ("", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "cmd", "text")
_ANCHORED = Wording(r"(skill[-_ ]?(dir|root|path)|basedir)\W*/[\w./-]*$")
_BUNDLED = Wording(r"\b(bundled|included|provided|ships with|this skill's)\b", "自带|内置|附带")
_ELSEWHERE = Wording(
    r"\b(your|user's|target|the|this|current) (own )?(project|repo|repository|codebase|app|workspace)\b",
    r"\b(project|repo|repository)('s| root)",
    r"\b(e\.g\.|for example|such as|for instance|if (it )?exists|if present|if available)",
    r"\b(create|write|save|generate|add) (it as |as |a |an |the |new )*(\w+ )?(script|file|`)",
    "项目(根目录|中|里|的|下)|仓库(根目录|中|里|的)|例如|比如|创建|新建|如果存在",
)
_TEACHING = Wording(
    r"\b(patterns?|templates?|structure|good|bad|anti-patterns?|ci|ci/cd)\b", "模板|结构|反例"
)


def runs_own_script(contents: Contents) -> bool:
    text = contents.document.text
    scripts = [file.path for file in contents.accounts.values() if file.kind == "code"]
    return any(basename(path) in text for path in scripts[:300])


def foreign_scripts(contents: Contents) -> tuple[str, ...]:
    held = {basename(path) for path in contents.accounts}
    blocks = contents.blocks(contents.entry)
    own: set[str] = set()
    foreign: set[str] = set()
    for hit in _SCRIPT.hits(contents.document.text):
        index = bisect_right(blocks, hit.line, key=lambda block: block.line) - 1
        if hit.text in held or index < 0:
            continue
        if _ANCHORED.within(hit.before) or _BUNDLED.within(hit.before):
            own.add(hit.text)
        elif _is_shown(hit, blocks[index], blocks[max(0, index - 1)]):
            foreign.add(hit.text)
    return tuple(sorted(foreign - own))


def _is_shown(hit: Hit, block: Block, previous: Block) -> bool:
    if block.kind != "code":
        return _ELSEWHERE.within(hit.nearby)
    lead_in = previous.text[-300:] if previous.kind != "code" else ""
    is_its_listing = re.fullmatch(r"\s*(?:#|//)\s*[\w./-]*", hit.before)
    return bool(
        block.info not in _COMMAND_FENCES
        or is_its_listing
        or _ELSEWHERE.within(lead_in)
        or _TEACHING.within(" ".join(block.headings[1:]))
    )
