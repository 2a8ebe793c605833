"""Plans that run a skill's documented commands, or its documented Python, on dummy files."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename, splitext

from skillsift.gates.reading.contents import Contents
from skillsift.gates.trials.arguments import Filled, UnfillableError, fill
from skillsift.gates.trials.documented import Command, documented_commands, documents_of
from skillsift.gates.trials.dummies import MARK, dummy, dummy_folder, format_of
from skillsift.gates.trials.jobs import Job, Plan
from skillsift.gates.trials.purpose import Claim, centrality

MAX_SAMPLES = 2

_INTERPRETERS = {".py": "python3", ".sh": "bash", ".js": "node", ".mjs": "node", ".cjs": "node", ".ts": "bun"}
_NOT_THE_JOB = re.compile(r"-h|(?:--)?(?:help|version|list|status|info|doctor|setup|preview|dry-run)(?:-.*)?")
_ONLY_LOOKS = re.compile(r"--(?:check|inspect|validate|verify)(?:-.*)?")
_FILE_NAME = re.compile(r"(?<![\w.-])[\w-]{1,80}\.[a-z]{2,10}\b")
_IMPORT = re.compile(r"^(?:from|import) +([\w.]+)", re.MULTILINE)
# A last commit and some staged work, which is what most project tools expect to find.
_REPOSITORY = "git init -q && git add README.md && git commit -qm Start && git add -A"


def invocation(script: str) -> str | None:
    interpreter = _INTERPRETERS.get(splitext(script)[1])
    return interpreter and f'{interpreter} "$SKILL_DIR"/{shlex.quote(script)}'


def command_plans(contents: Contents, claim: Claim, scripts: dict[str, str]) -> list[Plan]:
    """The most central first, and among equals in the order of the instructions."""
    ranked = []
    for command in documented_commands(contents, scripts):
        if any(_is_aside(argument, claim) for argument in command.arguments):
            continue
        mode = next(
            (word for word in command.arguments[:1] if _is_subcommand(word, scripts[command.script])), ""
        )
        if weight := centrality(claim, command.script, scripts[command.script], mode):
            ranked.append((weight, command))
    ranked.sort(key=lambda item: -item[0])
    plans = (plan for _, command in ranked[:20] for plan in _plans(command, contents, claim))
    return list({(plan.job.command, plan.marks): plan for plan in list(plans)}.values())


def snippet_plans(contents: Contents, claim: Claim, scripts: dict[str, str]) -> Iterator[Plan]:
    """For a skill that is a library: the examples that import its main module and name a file to write."""
    modules = {splitext(path)[0].replace("/", "."): path for path in scripts if path.endswith(".py")}
    for block in contents.blocks(contents.entry):
        if block.kind != "code" or block.info not in ("python", "py") or len(block.text) > 20_000:
            continue
        imported = [modules[name] for name in _IMPORT.findall(block.text) if name in modules]
        main = next((path for path in imported if centrality(claim, path, scripts[path])), None)
        if main and (
            promised := tuple(_FILE_NAME.findall(" ".join(re.findall(r"""["']\S+["']""", block.text))))
        ):
            job = Job(
                'PYTHONPATH="$SKILL_DIR:$PYTHONPATH" python3 example.py', {"example.py": block.text.encode()}
            )
            yield Plan("commands", job, contents.quote(contents.entry, block.line), main, promised=promised)


def _is_aside(argument: str, claim: Claim) -> bool:
    return bool(_NOT_THE_JOB.fullmatch(argument) or (_ONLY_LOOKS.fullmatch(argument) and not claim.examines))


def _is_subcommand(word: str, source: str) -> bool:
    return bool(
        re.fullmatch(r"[a-z][a-z-]*", word) and re.search(rf"""["']{word}["']|^\s*{word}[|)]""", source, re.M)
    )


def _plans(command: Command, contents: Contents, claim: Claim) -> Iterator[Plan]:
    start = invocation(command.script)
    try:
        filled = fill(command.arguments, claim, contents.data)
    except UnfillableError:
        return
    if start is None:
        return
    setup = [shlex.join(["mkdir", "-p", "--", ".", *filled.folders])]
    files = filled.files or dummy_folder("project")
    job = Job(
        f"{start} {shlex.join(filled.arguments)}".strip(),
        files,
        "\n".join(setup + [_REPOSITORY] * (not filled.files)),
    )
    source = contents.texts[command.script]
    # With nothing to transform, the job is to set up the files that the instructions speak of.
    promised = (
        ()
        if filled.inputs
        else tuple(dict.fromkeys(_FILE_NAME.findall(contents.document.header.description)))
    )
    marks = (MARK, *(mark for name in filled.inputs for mark in _own_marks(name, filled.files[name], source)))
    plan = Plan(
        "commands",
        job,
        command.source,
        command.script,
        marks,
        tuple(filled.names),
        promised,
        filled.only_pictures,
    )
    yield plan
    for name, sample in _samples(filled, contents):
        if marks := _own_marks(name, sample, source):
            yield replace(plan, job=replace(job, files={**files, name: sample}), marks=marks)


def _own_marks(name: str, data: bytes, script: str) -> tuple[str, ...]:
    """A sample's values that the script could not print without reading them."""
    if data == dummy(format_of(name)) or format_of(name) not in ("json", "jsonl", "yaml", "csv"):
        return ()
    values = re.findall(
        r'(?::\s*"?|,)([^\W\d][\w .@/-]{7,60})(?=["\n,])(?!"\s*:)', data[:50_000].decode(errors="replace")
    )
    known = script.lower()
    return tuple(value for value in dict.fromkeys(values) if value.lower() not in known)[:50]


def _samples(filled: Filled, contents: Contents) -> list[tuple[str, bytes]]:
    """Data has a shape that only its skill knows, so the skill's own examples are tried as well."""
    if len(filled.inputs) != 1 or (kind := format_of(filled.inputs[0])) not in ("json", "yaml", "csv"):
        return []
    files = [
        data
        for path, data in contents.data.items()
        if data
        and format_of(path) == kind
        and re.search(r"(?i)sample|example|demo", path)
        and "expected" not in basename(path)
    ]
    blocks = [block for document in documents_of(contents) for block in contents.blocks(document)]
    fenced = [
        block.text.encode()
        for block in blocks
        if block.kind == "code" and format_of(f".{block.info}") == kind
    ]
    return [(filled.inputs[0], sample) for sample in (*files, *fenced)[:MAX_SAMPLES]]
