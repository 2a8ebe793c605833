"""The manual is true: its commands run, its links lead somewhere, and its generated pages are current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
import typer
from markdown_it import MarkdownIt
from support.cli import EXAMPLES, ROOT

from skillsift.pipeline.cli.main import COMMANDS, build_app
from skillsift.pipeline.cli.options import _FLAGS

PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md")), ROOT / "benchmarks/data/README.md"]
SET_UP = re.compile(r"python3 -m venv \.venv && \.venv/bin/pip install -q [^&]+&&\s+")


def fences(page):
    return [
        (token.info, token.content) for token in MarkdownIt().parse(page.read_text()) if token.type == "fence"
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(info == "sh" for info, _ in fences(page))], ids=lambda p: p.name
)
def test_a_pages_commands_run_in_order(page, tmp_path):
    """The set-up half of the README's commands is `.ci/run`'s to run."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = "".join(text for info, text in fences(page) if info == "sh" and "bin/pytest" not in text)
    script = SET_UP.sub("", script.replace("\\\n", "")).replace(".venv/bin/", "")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-euc", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_ci_calls_the_readmes_test_command():
    [command] = [text.strip() for _, text in fences(ROOT / "README.md") if "bin/pytest" in text]
    assert command in (ROOT / ".ci/run").read_text()


def test_the_python_example_runs(cli, capsys):
    shutil.copytree(EXAMPLES, "examples/skills")
    [example] = [text for info, text in fences(ROOT / "docs/integrating.md") if info == "python"]
    exec(example)
    assert "安全检查通过" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_are_marked_and_links_lead_somewhere(page):
    for info, text in fences(page):
        is_command = re.match(r"(skillsift|python3?|pytest|pip) ", text)
        assert (
            not is_command or info in ("sh", "sh network", "sh corpus") or page.name == "example-report.md"
        ), text
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ], anchor


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.fixture
def generated(request):
    def compare(name, text):
        page = ROOT / "docs" / name
        if request.config.getoption("--snapshot-update"):
            page.write_text(text)
        assert page.read_text() == text, "run: pytest tests/test_docs.py --snapshot-update"

    return compare


def test_the_command_reference_is_current(generated):
    commands = typer.main.get_command(build_app()).commands
    lines = [
        "# Commands",
        "",
        "Generated from `--help`. Data goes to stdout; progress and warnings go to stderr.",
        "",
    ]
    shared = {}
    for name in (name for panel in COMMANDS.values() for name in panel):
        shown = [each for each in commands[name].params if not getattr(each, "hidden", False)]
        common = commands[name].params[-len(_FLAGS) :]
        shared |= {each.opts[0]: each for each in common}
        arguments = [name_of(each) for each in shown if each.param_type_name == "argument"]
        lines += [
            f"## {name}",
            "",
            f"`{' '.join(['skillsift', name, *arguments])}`",
            "",
            " ".join(commands[name].help.split()),
            "",
        ]
        lines += table([each for each in shown if each not in common])
        if used := [f"`{each.opts[0]}`" for each in shown if each in common]:
            lines += [f"[Shared options](#shared-options): {', '.join(used)}.", ""]
    generated("commands.md", "\n".join([*lines, "## Shared options", "", *table(shared.values())]))


def name_of(parameter):
    """A placeholder, such as `NEED...`."""
    return (parameter.metavar or parameter.name.upper()).strip().removesuffix("...") + (
        "..." if parameter.nargs == -1 else ""
    )


def table(parameters):
    rows = []
    for each in parameters:
        kind = each.type_descriptor.annotation
        choices = get_args(kind) if get_origin(kind) is Literal and not each.metavar else ()
        is_option = each.param_type_name == "option"
        flags = ["/".join([*each.opts, *each.secondary_opts])] if is_option else []
        takes_value = not (is_option and each.is_flag)
        spelling = " ".join([*flags, *([name_of(each)] if takes_value else [])]).replace("|", " or ")
        meaning = [each.help or "", f"One of: {', '.join(choices)}." if choices else ""]
        meaning += [f"Default: {each.default}."] if takes_value and each.default and each.show_default else []
        rows.append(f"| `{spelling}` | {' '.join(filter(None, meaning))} |")
    return ["| Argument | Meaning |", "|---|---|", *rows, ""] if rows else []


def test_the_example_report_is_what_the_command_writes(cli, generated):
    shutil.copytree(EXAMPLES, "examples/skills")
    needs = [
        "pull the tables out of a PDF",
        "把文章润色得更自然",
        "turn a document into a slide outline",
        "book a flight",
    ]
    Path("target.toml").write_text('os = "linux"\n')
    options = ["--from", "examples/skills", "--no-trial", "--environment", "target.toml"]
    report = cli("vet", *needs, *options, "--format", "markdown").out
    note = "<!-- Written by `skillsift vet`, from examples/skills, matching by words alone. -->\n"
    generated("example-report.md", note + re.sub(r" · \d{4}-\d\d-\d\d \d\d:\d\d UTC", "", report))
