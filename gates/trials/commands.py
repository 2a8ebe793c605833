"""Plans that run a skill's documented commands, or its documented Python, on dummy files."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from posixpath import splitext

from skillsift.gates.reading.contents import Contents
from skillsift.gates.trials.arguments import Filled, UnfillableError, fill
from skillsift.gates.trials.documented import Command, documented_commands
from skillsift.gates.trials.dummies import MARK, dummy_folder
from skillsift.gates.trials.jobs import COMMITS_FILE, Job, Plan
from skillsift.gates.trials.purpose import Claim, centrality
from skillsift.gates.trials.samples import marks_in, samples_for

MAX_STRINGS = 50

_INTERPRETERS = {".py": "python3", ".sh": "bash", ".js": "node", ".mjs": "node", ".cjs": "node", ".ts": "bun"}
_NOT_THE_JOB = re.compile(r"-h|(?:--)?(?:help|version|list|status|info|doctor|setup|preview|dry-run)(?:-.*)?")
_ONLY_LOOKS = re.compile(r"--(?:check|inspect|validate|verify)(?:-.*)?")
_FILE_NAME = re.compile(r"(?<![\w.-])[\w-]{1,80}\.[a-z]{2,10}\b")
_STRING = re.compile(r"""\"[^"\n]*\"|'[^'\n]*'""")
_IMPORT = re.compile(r"^(?:from|import) +([\w.]+)", re.MULTILINE)
# A last commit and some staged work, which is what most project tools expect to find.
_REPOSITORY = "git init -q && git add README.md && git commit -qm Start && git add -A"
_NEW_COMMITS = f"git rev-parse HEAD~ && git log --stat --min-parents=1 >{COMMITS_FILE}"
_NAMES_INPUT = re.compile(r"in(?:put)?\b|file|source|src|path|data|config")
_ASKS = re.compile(r"^\s*read +-|\binput\(", re.MULTILINE)
# For a script that asks questions: our mark, a menu choice, and the usual ways to end a list.
_ANSWERS = f"{MARK}\n1\n{MARK}\n1\ndone\n\n" * 40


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
    """For a skill that is a library: the examples that import its main module and hand it some text."""
    modules = {splitext(path)[0].replace("/", "."): path for path in scripts if path.endswith(".py")}
    for block in contents.blocks(contents.entry):
        if block.kind != "code" or block.info not in ("python", "py") or len(block.text) > 20_000:
            continue
        imported = [modules[name] for name in _IMPORT.findall(block.text) if name in modules]
        main = next((path for path in imported if centrality(claim, path, scripts[path])), None)
        if main and (marks := _texts_given(block.text, scripts)):
            job = Job(
                'PYTHONPATH="$SKILL_DIR:$PYTHONPATH" python3 example.py', {"example.py": block.text.encode()}
            )
            yield Plan("commands", job, contents.quote(contents.entry, block.line), main, marks=marks)


def _texts_given(example: str, scripts: dict[str, str]) -> tuple[str, ...]:
    """The example's strings that the skill's code could not write without being given them."""
    strings = [string[1:-1] for string in _STRING.findall(example)][:MAX_STRINGS]
    known = "\n".join(scripts.values()).lower()
    words = (string for string in strings if len(string) >= 5 and not _FILE_NAME.search(string))
    return tuple(string for string in words if string.lower() not in known)


def _is_aside(argument: str, claim: Claim) -> bool:
    return bool(_NOT_THE_JOB.fullmatch(argument) or (_ONLY_LOOKS.fullmatch(argument) and not claim.examines))


def _is_subcommand(word: str, source: str) -> bool:
    return bool(
        re.fullmatch(r"[a-z][a-z-]*", word) and re.search(rf"""["']{word}["']|^\s*{word}[|)]""", source, re.M)
    )


def _plans(command: Command, contents: Contents, claim: Claim) -> Iterator[Plan]:
    start, source = invocation(command.script), contents.texts[command.script]
    try:
        filled = fill(command.arguments, claim, contents.data)
    except UnfillableError:
        return
    if start is None or _selects_side_job(filled, claim):
        return
    job = _job(start, filled, source)
    plan = Plan(
        "commands",
        job,
        command.source,
        command.script,
        marks=(
            MARK,
            *(mark for name in filled.inputs for mark in marks_in(name, filled.files[name], source)),
        ),
        pictures=filled.only_pictures,
        reports=claim.reports,
    )
    yield plan
    for name in filled.inputs if len(filled.inputs) == 1 else ():
        for sample in samples_for(name, contents):
            if marks := marks_in(name, sample, source):
                yield replace(plan, job=replace(job, files={**job.files, name: sample}), marks=marks)


def _selects_side_job(filled: Filled, claim: Claim) -> bool:
    """In `tool.py --thumbnail a.pdf`, the flag that takes the input says which job is done."""
    flag, value = (*filled.arguments, "", "")[:2]
    is_mode = flag.startswith("--") and value in filled.inputs and not _NAMES_INPUT.search(flag)
    return is_mode and not claim.covers(flag)


def _job(start: str, filled: Filled, source: str) -> Job:
    command = f"{start} {shlex.join(filled.arguments)}".strip()
    folders = shlex.join(["mkdir", "-p", "--", ".", *filled.folders])
    typed = _ANSWERS if _ASKS.search(source) and not filled.arguments else ""
    if filled.files:
        return Job(command, filled.files, folders, typed=typed)
    return Job(command, dummy_folder("project"), f"{folders}\n{_REPOSITORY}", _NEW_COMMITS, typed)
