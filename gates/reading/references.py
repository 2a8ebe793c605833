"""The files that a skill points at but does not hold: outside its folder, or simply absent."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath, splitext

from skillsift.gates.model.files import Reference
from skillsift.gates.reading.contents import Contents
from skillsift.gates.reading.inventory import LANGUAGES
from skillsift.gates.reading.markdown import Block

MAX_REFERENCES = 300
OWN_FOLDERS = ("scripts", "references", "reference", "assets", "templates", "resources")

_SKILL_FOLDER = (
    r"\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?/|\{(?:baseDir|skill_?[dD]ir)\}/"
    r"|<skill[-_ ](?:dir|path|root)>/"
)
_PATH = r"[\w@-][\w@./-]{0,200}"
_IN_PROSE = re.compile(
    rf"(?<![\w./$}}>~-])(?:(?P<anchor>{_SKILL_FOLDER})(?P<anchored>(?:\.\./){{0,9}}{_PATH})"
    rf"|(?P<plain>(?:(?:\.\./){{1,9}}|(?:\./)?(?:{'|'.join(OWN_FOLDERS)})/){_PATH}))"
    rf"|\]\((?P<link>(?:\./)?{_PATH})[)#]"
)
# It starts with a literal, which makes it far quicker to look for.
_MAY_REFER = re.compile(
    rf"/(?:{'|'.join(f'(?<={end}/)' for end in ('[.}>]', '_DIR', '_ROOT', '_PATH', *OWN_FOLDERS))})"
)
_IN_CODE = re.compile(
    rf"""["'\s](?:\$\{{?\w+\}}?/|\)"?/|/)?(?P<path>(?:(?:\.\./){{1,9}}|\./){_PATH})(?=["'\s;)]|$)"""
)
_LOADS = re.compile(
    r"\b(?:import|from|require|source|exec\w*|spawn\w*|run|bash|sh|node|python3?|bun)\b|^\s*\. "
)
_RUNNER = re.compile(
    r"(?:\b(?:python3?|node|bash|sh|bun|tsx|deno|pwsh|ruby|source|run|execute)\b|运行|执行|调用)[^|;]{0,40}$",
    re.I,
)
_MUST_READ = re.compile(
    r"prerequisite|\b(?:must|required?|requires|read|load|follow)\b|必须|先读|读取|阅读|依赖|前置", re.I
)
_OPTIONAL = re.compile(
    r"see also|related|further reading|optional|example|e\.g\.|\bif\b|\bwhen\b|for (?:more|details)"
    r"|参见|另见|相关|可选|示例|例如|如果|如需",
    re.I,
)
_ADDRESS = re.compile(r"https?://[\w./@-]+")
_SENTENCE_END = re.compile(r"(?<!e\.g)\. |。")
_SAMPLE_FOLDERS = {"tests", "test", "evals", "fixtures", "examples", "templates", "assets", "references"}
_SCRIPT_SUFFIXES = ("", ".ts", ".js", ".mjs", "/index.ts", "/index.js")


def outward_references(contents: Contents) -> tuple[Reference, ...]:
    held = set(contents.accounts)
    held |= {path[: slash.start()] for path in held for slash in re.finditer("/", path)} - {".."}
    found: dict[str, Reference] = {}
    for reference in (*_in_instructions(contents), *_in_code(contents)):
        if held.isdisjoint(spellings(reference.path)):
            known = found.setdefault(reference.path, reference)
            if (reference.runs, reference.required) > (known.runs, known.required):
                found[reference.path] = reference
    return tuple(sorted(found.values(), key=lambda reference: not reference.required)[:MAX_REFERENCES])


def spellings(path: str) -> list[str]:
    """The files that an import may mean: JavaScript leaves suffixes off, and TypeScript writes `.js`."""
    return [*(path + suffix for suffix in _SCRIPT_SUFFIXES), re.sub(r"\.js$", ".ts", path)]


def _in_instructions(contents: Contents) -> Iterator[Reference]:
    if not contents.document.header.readable:
        return
    addresses = " ".join([*_ADDRESS.findall(contents.document.text)[:MAX_REFERENCES], ""])
    for block in contents.blocks(contents.entry):
        for number, line in enumerate(block.text.split("\n"), block.line):
            for match in _IN_PROSE.finditer(line) if _MAY_REFER.search(line) or "](" in line else ():
                path = normpath((match["anchored"] or match["plain"] or match["link"]).rstrip("./-"))
                is_pattern = line[match.end() : match.end() + 1] in ("*", "{", "<", "$", "[")
                if is_pattern or _is_elsewhere(match, block, addresses):
                    continue
                if splitext(path)[1] and not (match["link"] and block.kind == "code"):
                    runs = splitext(path)[1] in LANGUAGES and _is_invoked(match, block)
                    quote = contents.quote(contents.entry, number, match.start())
                    yield Reference(
                        path=path, required=runs or _must_be_read(match, block), runs=runs, quote=quote
                    )


def _is_elsewhere(match: re.Match[str], block: Block, addresses: str) -> bool:
    """A sentence's bare path, if it is also how an address ends, is a file of the project at that address."""
    return block.kind != "code" and bool(match["plain"]) and f"/{match['plain'].rstrip('.')} " in addresses


def _is_invoked(match: re.Match[str], block: Block) -> bool:
    before = match.string[max(0, match.start() - 80) : match.start()]
    return bool(match["anchor"] or _RUNNER.search(before) or (block.kind == "code" and not before.strip()))


def _must_be_read(match: re.Match[str], block: Block) -> bool:
    before = _SENTENCE_END.split(match.string[max(0, match.start() - 200) : match.start()])[-1]
    after = _SENTENCE_END.split(match.string[match.end() - 1 : match.end() + 200])[0]
    sentence = f"{before} {after}"
    aside = _OPTIONAL.search(sentence) or (block.headings and _OPTIONAL.search(block.headings[-1]))
    return block.kind != "code" and bool(_MUST_READ.search(sentence)) and not aside


def _in_code(contents: Contents) -> Iterator[Reference]:
    for file, account in contents.accounts.items():
        if account.kind != "code" or account.vendored or _is_sample(file):
            continue
        for match in _IN_CODE.finditer(contents.texts[file]) if "./" in contents.texts[file] else ():
            number, column = contents.position(file, match.start("path"))
            before = contents.lines(file)[number - 1][max(0, column - 200) : column]
            suffix = splitext(match["path"])[1]
            imported = not suffix and re.search(r"""(?:from |require\(|import\(?\s?)["']$""", before)
            if before.lstrip().startswith(("#", "//", "*")) or not (imported or suffix in LANGUAGES):
                continue
            path = normpath(join(dirname(file), match["path"]))
            runs = bool(_LOADS.search(before))
            yield Reference(path=path, required=True, runs=runs, quote=contents.quote(file, number, column))


def _is_sample(file: str) -> bool:
    """Tests, templates and examples name files of some other project."""
    return not _SAMPLE_FOLDERS.isdisjoint(file.split("/")[:-1]) or ".test." in basename(file)
