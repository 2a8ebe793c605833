"""The list of stored runs."""

from collections.abc import Sequence

from skillsift.gates.model.run import RunSummary
from skillsift.queries.language import Phrase
from skillsift.reports.page import Page, Paragraph, Table

_TITLE = Phrase(en="Stored runs", zh="已保存的运行")
_NONE = Phrase(
    en="None yet. `skillsift vet` and `skillsift check` store theirs.",
    zh="还没有。`skillsift vet` 和 `skillsift check` 会保存结果。",
)
_COLUMNS = (
    Phrase(en="Run", zh="编号"),
    Phrase(en="When (UTC)", zh="时间（UTC）"),
    Phrase(en="Command", zh="命令"),
    Phrase(en="About", zh="内容"),
    Phrase(en="Skills", zh="技能数"),
)


def runs_page(runs: Sequence[RunSummary]) -> Page:
    rows = [
        (str(run.id), f"{run.started:%Y-%m-%d %H:%M}", run.command, _clipped(run.about), str(run.records))
        for run in runs
    ]
    return Page(_TITLE, [Table(_COLUMNS, rows) if rows else Paragraph(_NONE)])


def _clipped(text: str) -> str:
    return text if len(text) <= 80 else f"{text[:79]}…"
