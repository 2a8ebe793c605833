"""Scoring and ordering the skills of one step that passed every gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.score import POINTS, Part, Score, ScoreLine
from skillsift.gates.model.standing import Standing
from skillsift.gates.model.substance import Substance
from skillsift.gates.scoring.adoption import adoption_lines
from skillsift.gates.scoring.maintenance import maintenance_lines
from skillsift.gates.scoring.merit import line, merit_lines
from skillsift.queries.language import Phrase

LIKE_FIT = 0.1
"""A fit that is lower by more than this is clearly worse, and no other signal makes up for it."""

_FIT = Phrase(en="Fit", zh="匹配度")


@dataclass(frozen=True)
class Rival:
    fit: float
    record: TrustRecord
    substance: Substance
    standing: Standing


def score_rivals(rivals: Sequence[Rival], today: date) -> list[Score]:
    adoption = adoption_lines([rival.standing for rival in rivals], today)
    return [_score(rival, lines, today) for rival, lines in zip(rivals, adoption, strict=True)]


def order_rivals(rivals: Sequence[Rival], scores: Sequence[Score]) -> list[int]:
    """Best first. Totals would let a failed look-up decide, so pairs meet on what is known of both."""
    remaining = set(range(len(rivals)))
    beaten_by = [{other for other in remaining if lead(scores[other], score) > 0} for score in scores]
    order = []
    while remaining:
        best_fit = max(rivals[index].fit for index in remaining)
        near = {index for index in remaining if best_fit - rivals[index].fit <= LIKE_FIT}
        *_, first = min(
            (len(beaten_by[index] & near), -rivals[index].fit, rivals[index].record.identity, index)
            for index in near
        )
        order.append(first)
        remaining.remove(first)
    return order


def lead(score: Score, other: Score) -> float:
    """By how many points the first is surely ahead of the second; negative when it is behind."""
    return round(sum(leads_by_part(score, other).values()), 6)


def leads_by_part(score: Score, other: Score) -> dict[Part, float]:
    leads = dict.fromkeys(POINTS, 0.0)
    for ours, theirs in zip(score.lines, other.lines, strict=True):
        (our_least, our_most), (their_least, their_most) = ours.bounds, theirs.bounds
        leads[ours.part] += max(our_least - their_most, 0) - max(their_least - our_most, 0)
    return leads


def _score(rival: Rival, adoption: list[ScoreLine], today: date) -> Score:
    fit = min(max(rival.fit, 0), 1)
    lines = [
        line("fit", _FIT, POINTS["fit"] * fit, POINTS["fit"], f"{fit:.0%} match", f"匹配度为 {fit:.0%}"),
        *adoption,
        *merit_lines(rival.record, rival.substance),
        *maintenance_lines(rival.record, rival.substance, rival.standing, today),
    ]
    lines = [_rounded(each) for each in lines]
    known = {
        part: [each.points for each in lines if each.part == part and each.points is not None]
        for part in POINTS
    }
    parts = {part: round(sum(points), 1) if points else None for part, points in known.items()}
    total = round(sum(points or 0 for points in parts.values()), 1)
    unknown = round(sum(each.unknown for each in lines), 1)
    return Score.model_validate({"total": total, "unknown": unknown, "lines": lines, **parts})


def _rounded(exact: ScoreLine) -> ScoreLine:
    """To a tenth, so that the lines of a report add up to its totals. A share is rounded down."""
    return exact.model_copy(
        update={
            "points": exact.points and round(exact.points, 1),
            "credited": exact.credited and int(exact.credited * 10) / 10,
            "span": exact.span and (round(exact.span[0], 1), round(exact.span[1], 1)),
        }
    )
