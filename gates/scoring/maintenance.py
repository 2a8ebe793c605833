"""The 5 points for being the original, from a known owner, and kept up or finished."""

from datetime import date
from functools import partial

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.score import ScoreLine
from skillsift.gates.model.standing import Standing
from skillsift.gates.model.substance import Substance
from skillsift.gates.scoring.merit import line
from skillsift.queries.language import Phrase

KEPT_UP_DAYS = 365

_original = partial(line, "maintenance", Phrase(en="Original", zh="是否原作"))
_owner = partial(line, "maintenance", Phrase(en="Owner", zh="发布者"))
_upkeep = partial(line, "maintenance", Phrase(en="Upkeep", zh="维护情况"))
_open = partial(line, "maintenance", Phrase(en="Repository", zh="仓库状态"))


def maintenance_lines(
    record: TrustRecord, substance: Substance, standing: Standing, today: date
) -> list[ScoreLine]:
    return [
        _original(0, 2, "it is a copy", "它是副本")
        if standing.is_copy
        else _original(2, 2, "no earlier source was found", "未发现更早的来源"),
        _owner(1, 1, "a known publisher", "知名发布者")
        if standing.known_owner
        else _owner(0, 1, "not among the known publishers", "不在知名发布者之列"),
        _upkeep_line(record, substance, standing, today),
        _repository_line(standing),
    ]


def _upkeep_line(record: TrustRecord, substance: Substance, standing: Standing, today: date) -> ScoreLine:
    if substance.deprecated:
        return _upkeep(0, 1.5, "it says that it is deprecated", "它自称已弃用")
    if standing.last_changed is None:
        return _not_found_out(_upkeep(None, 1.5, "its history is unknown", "修改历史未知"))
    day = standing.last_changed.date()
    if (today - day).days <= KEPT_UP_DAYS:
        return _upkeep(1.5, 1.5, f"last changed on {day}", f"最近修改于 {day}")
    if record.safe_trial == "pass":
        return _upkeep(1.5, 1.5, f"unchanged since {day}, and still works", f"自 {day} 起未改动，仍然可用")
    if record.instructions_only and not record.dependencies:
        return _upkeep(
            1.5, 1.5, f"unchanged since {day}, and relies on nothing", f"自 {day} 起未改动，且没有任何依赖"
        )
    return _upkeep(0.5, 1.5, f"unchanged since {day}", f"自 {day} 起未改动")


def _repository_line(standing: Standing) -> ScoreLine:
    if standing.repository is None:
        return _not_found_out(_open(None, 0.5, "whether it is archived is unknown", "不知道是否已归档"))
    if standing.repository.archived:
        return _open(0, 0.5, "it is archived", "已归档")
    return _open(0.5, 0.5, "it is not archived", "未归档")


def _not_found_out(unknown: ScoreLine) -> ScoreLine:
    return unknown.model_copy(update={"span": (0, unknown.out_of)})
