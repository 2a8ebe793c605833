"""`runs`, `report` and `show`: stored results, with no network."""

from typing import Annotated

import typer

from skillsift.pipeline.cli.console import emit, inform
from skillsift.pipeline.cli.finish import write_report
from skillsift.pipeline.cli.options import REPORTING, Shared, takes
from skillsift.reports.render import render


@takes("format", "lang")
def runs_command(
    shared: Shared,
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="How many.")] = 20,
) -> None:
    """List the stored runs, newest first."""
    from skillsift.reports.runs import runs_page

    with shared.workspace() as workspace:
        runs = workspace.store.runs.recent(limit)
        data = {"runs": [run.model_dump(mode="json") for run in runs]}
        shared.show(data, runs_page(runs), workspace.settings.lang or "en")


@takes(*REPORTING, "alternatives")
def report_command(
    shared: Shared,
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's number, or latest.")] = "latest",
) -> None:
    """Print a stored run again, in any format or language. With --out, write its files too."""
    with shared.workspace() as workspace:
        stored = workspace.store.runs.load(run)
    emit(render(stored, shared.format, shared.view(stored.language)))
    if shared.out:
        inform(f"Report: {write_report(shared, stored, workspace.settings.out)}")


@takes("format", "lang", "technical")
def show_command(
    shared: Shared, skill: Annotated[str, typer.Argument(metavar="SKILL", help="A name, key or identity.")]
) -> None:
    """Print a skill's latest stored trust record."""
    with shared.workspace() as workspace:
        run = workspace.store.runs.latest_of(skill)
    emit(render(run, shared.format, shared.view(run.language)))
