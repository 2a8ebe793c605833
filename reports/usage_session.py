"""What `list` prints."""

from collections.abc import Sequence
from typing import Any

from skillsift.gates.usage.session import Listing, Placed, Statistics
from skillsift.reports.inline import Text, joined, say
from skillsift.reports.page import Block, Facts, Heading, Page, Paragraph, Table
from skillsift.reports.usage_rank import rounded

_PARTS = (say("Recency", "时效"), say("Frequency", "频次"), say("Position", "位置"), say("Boost", "加成"))


def listing_data(listing: Listing) -> dict[str, Any]:
    statistics = listing.statistics
    return {
        "session": listing.session,
        "weights": listing.weights._asdict(),
        "skills": [
            {"skill": each.item.name, "key": each.item.key, "module": each.item.module} | _row(place, each)
            for place, each in enumerate(listing.skills, 1)
        ],
        "modules": [
            {"module": each.item.name} | _row(place, each) for place, each in enumerate(listing.modules, 1)
        ],
        "statistics": {
            "items": statistics.items,
            "uses": statistics.uses,
            "duration_seconds": round(statistics.duration_seconds),
            "top": [{"skill": name, "uses": uses} for name, uses in statistics.top],
        },
    }


def listing_page(listing: Listing, modules: bool, breakdown: bool, statistics: bool) -> Page:
    placed = listing.modules if modules else listing.skills
    nothing = say(
        "No skills were found. Install some, or name a place with `--from`.",
        "没有找到技能。请先安装，或用 `--from` 指定位置。",
    )
    blocks: list[Block] = [_table(placed, modules, breakdown) if placed else Paragraph(nothing)]
    if statistics:
        blocks += [Heading(say("This session", "本次会话")), _facts(listing.session, listing.statistics)]
    return Page(say("Modules", "模块") if modules else say("Skills", "技能"), blocks)


def _parts(each: Placed) -> dict[str, float]:
    return {
        "recency": each.recency,
        "frequency": each.frequency,
        "position": each.item.position,
        "boost": each.boost,
    }


def _row(place: int, each: Placed) -> dict[str, Any]:
    return {
        "rank": place,
        "score": round(each.score, 4),
        "factors": rounded(_parts(each)),
        "uses": len(each.item.uses),
        "pinned": each.pinned,
    }


def _table(placed: Sequence[Placed], modules: bool, breakdown: bool) -> Table:
    names = [say("Module", "模块")] if modules else [say("Skill", "技能"), say("Module", "模块")]
    columns: list[Text] = [
        "#",
        *names,
        say("Score", "得分"),
        say("Uses", "次数"),
        *(_PARTS if breakdown else ()),
    ]
    rows: list[list[Text]] = [
        [
            place,
            (each.item.name, say(" (pinned)", "（置顶）") if each.pinned else ""),
            *([] if modules else [each.item.module or ""]),
            f"{each.score:.3f}",
            len(each.item.uses),
            *(f"{value:.2f}" for value in _parts(each).values() if breakdown),
        ]
        for place, each in enumerate(placed, 1)
    ]
    return Table(columns, rows)


def _facts(session: str | None, statistics: Statistics) -> Facts:
    none = say("none", "无")
    return Facts(
        [
            (say("Session", "会话"), session or none),
            (say("Skills used", "用过的技能"), statistics.items),
            (say("Uses", "使用次数"), statistics.uses),
            (say("Duration", "时长"), say("{n} min", "{n} 分钟", n=round(statistics.duration_seconds / 60))),
            (say("Most used", "最常用"), joined(f"{name} ({uses})" for name, uses in statistics.top) or none),
        ]
    )
