"""A skill's security findings: the serious ones in view, the minor ones folded."""

from collections.abc import Iterable

from skillsift.gates.model.behaviour import Finding
from skillsift.gates.model.files import Quote
from skillsift.gates.model.record import TrustRecord
from skillsift.reports.inline import Text, code, counted, muted
from skillsift.reports.page import Block, Bullets, Details, Item, Paragraph
from skillsift.reports.skill import quotes, way_forward
from skillsift.reports.view import View
from skillsift.reports.words import SEVERITIES

_QUOTES_SHOWN = 2


def is_minor(finding: Finding) -> bool:
    return finding.severity in ("low", "info")


def serious(record: TrustRecord) -> list[Finding]:
    return [finding for finding in record.findings if not is_minor(finding)]


def minor_count(count: int) -> Text:
    return counted(count, "{n} low-severity finding", "{n} low-severity findings", "{n} 条低风险提示")


def finding_blocks(record: TrustRecord, view: View) -> list[Block]:
    items = finding_items(serious(record), record, view)
    return [*([Bullets(items)] if items else []), *folded_findings(record, view)]


def folded_findings(record: TrustRecord, view: View) -> list[Block]:
    minor = [finding for finding in record.findings if is_minor(finding)]
    return [Details(minor_count(len(minor)), [Bullets(finding_items(minor, record, view))])] if minor else []


def finding_items(findings: Iterable[Finding], record: TrustRecord, view: View) -> list[Item]:
    """One item for each thing found, however many lines show it. Worst first."""
    groups: dict[tuple[int, str, str], list[Finding]] = {}
    for finding in findings:
        rank = list(SEVERITIES).index(finding.severity)
        groups.setdefault((rank, finding.rule, finding.reason.en), []).append(finding)
    return [_item(groups[key], record, view) for key in sorted(groups)]


def _item(alike: list[Finding], record: TrustRecord, view: View) -> Item:
    first = alike[0]
    shown = alike if view.technical else alike[:_QUOTES_SHOWN]
    blocks = quotes((Quote(file=f.file, line=f.line, quote=f.quote) for f in shown), record, view)
    if more := len(alike) - len(shown):
        blocks.append(
            Paragraph(muted(counted(more, "and {n} more line", "and {n} more lines", "另有 {n} 处")))
        )
    if view.technical and not is_minor(first):
        blocks.append(way_forward(first.remedy))
    rule = (" ", code(first.rule)) if view.technical else ()
    return Item((SEVERITIES[first.severity], " ", first.reason, rule), blocks)
