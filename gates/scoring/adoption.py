"""The 25 points for use by others. Counts are divided among those who share them, then put on a log scale."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from math import inf, log1p, sqrt
from typing import NamedTuple

from skillsift.gates.model.score import ScoreLine
from skillsift.gates.model.standing import Sighting, Standing
from skillsift.queries.language import Phrase

SKILLS_SH = "skills.sh"
FULL_INSTALLS = 100_000
SMALLEST_NICHE = 2_000
"""Full marks take the niche leader's installs, but never fewer than this."""
SOURCE_WEIGHTS = {"clawhub": 5.0, "agentskill.sh": 10.0}
"""What one install on a smaller registry is worth in skills.sh installs."""
FULL_STARS = 5_000
FULL_PROJECTS = 30
MIN_RATINGS = 5
MAX_YOUTH_FACTOR = 2.0

_line = partial(ScoreLine, part="adoption")
_installs = partial(_line, signal=Phrase(en="Installs", zh="安装量"), out_of=10)
_stars = partial(_line, signal=Phrase(en="Stars and forks", zh="星标与 fork"), out_of=5)
_ratings = partial(_line, signal=Phrase(en="Ratings", zh="评分"), out_of=5)
_use = partial(_line, signal=Phrase(en="Use in other projects", zh="他人项目中的使用"), out_of=5)

_NOT_LOOKED_UP = Phrase(en="not looked up, or the service did not answer", zh="未查询，或服务没有响应")
_UNLISTED = Phrase(en="no registry gave a count for it", zh="没有注册表给出它的安装量")
_ALL_ITS_OWN = Phrase(en="{count:,} on {source}, all its own", zh="{source} 上 {count:,} 次，全部属于它自己")
_ABOVE_FLOOR = Phrase(
    en="{count:,} on {source}; {floor:,} come from installing the whole repository, "
    "and are divided among its {skills:,} skills",
    zh="{source} 上 {count:,} 次；其中 {floor:,} 次来自整库安装，由库内 {skills:,} 个技能平分",
)
_FLOOR_UNKNOWN = Phrase(
    en="{count:,} on {source}; how many come from installing the whole repository is unknown, "
    "so all are divided among its {skills:,} skills",
    zh="{source} 上 {count:,} 次；不知道其中多少来自整库安装，因此全部由库内 {skills:,} 个技能平分",
)
_SHARERS_UNKNOWN = Phrase(en="how many skills share the count is unknown", zh="不知道有多少技能共用这个数字")
_LONE_STARS = Phrase(
    en="stars: {stars:,}, forks: {forks:,}; it is the repository's only skill",
    zh="{stars:,} 个星标、{forks:,} 个 fork；它是仓库里唯一的技能",
)
_SHARED_STARS = Phrase(
    en="stars: {stars:,}, forks: {forks:,}; divided among the repository's {skills:,} skills",
    zh="{stars:,} 个星标、{forks:,} 个 fork，由库内 {skills:,} 个技能平分",
)
_LIKES = Phrase(en="stars on its registry page: {stars:,}", zh="注册表页面上有 {stars:,} 个星标")
_COPY = Phrase(en="a copy earns no share of these", zh="副本不分得这一项")
_RATED = Phrase(
    en="{rating:.1f} out of 5 on {source}; ratings: {count:,}",
    zh="{source} 上 {count:,} 人评分，平均 {rating:.1f} 分（满分 5 分）",
)
_FEW_RATINGS = Phrase(en="too few ratings to go by", zh="评分太少，不足为据")
_NO_RATINGS = Phrase(en="no source gave ratings for it", zh="没有来源提供它的评分")
_PROJECTS = Phrase(
    en="other owners who list it in a project's lock file: {count:,}",
    zh="有 {count:,} 位其他用户在项目的锁文件中列出了它",
)


class _Share(NamedTuple):
    """One source's count. `least` and `most` bound its worth, once source and age are allowed for."""

    raw: int
    credited: float
    least: float
    most: float
    reason: Phrase


def adoption_lines(standings: Sequence[Standing], today: date) -> list[list[ScoreLine]]:
    """The rivals for one step are the niche that their installs are measured against."""
    shares = [_install_shares(standing, today) for standing in standings]
    # A count that we could not get may be the leader's, so missing it never makes the scale easier.
    leader = max(map(_most_installs, standings, shares), default=0)
    scale = min(max(leader, SMALLEST_NICHE), FULL_INSTALLS)
    return [
        [
            _install_line(standing, own, scale),
            _star_line(standing, today),
            _rating_line(standing),
            _use_line(standing),
        ]
        for standing, own in zip(standings, shares, strict=True)
    ]


def install_floor(counts: Sequence[int]) -> int | None:
    """The lower quartile of a repository's counts: skills added lately lie below the true floor."""
    return sorted(counts)[(len(counts) - 1) // 4] if len(counts) > 1 else None


def feedback_of(sightings: Sequence[Sighting]) -> Phrase | None:
    rated = (each for each in sightings if each.rating is not None and each.ratings)
    best = max(rated, key=lambda each: each.ratings or 0, default=None)
    return _RATED.format(rating=best.rating, source=best.source, count=best.ratings) if best else None


def _scaled(count: float, full: float, points: float) -> float:
    return points * min(1, log1p(max(count, 0)) / log1p(full))


def _youth(standing: Standing, today: date, sighting: Sighting | None = None) -> tuple[float, float]:
    """The least and the most that a count is multiplied by, for having had under a year to grow."""
    born = sighting.listed if sighting else None
    born = born or (standing.repository.created if standing.repository else None)
    if born is None:
        return 1, MAX_YOUTH_FACTOR
    factor = min(max(sqrt(365 / max((today - born.date()).days, 1)), 1), MAX_YOUTH_FACTOR)
    return factor, factor


def _install_shares(standing: Standing, today: date) -> list[_Share]:
    skills = standing.skills_in_repository
    shares = []
    for sighting in standing.sightings:
        if (count := sighting.installs) is None or not skills:
            continue
        floor = 0 if skills == 1 else standing.install_floors.get(sighting.source)
        shared = count if floor is None else min(floor, count)
        credited = count - shared + shared / skills
        wording = _FLOOR_UNKNOWN if floor is None else _ABOVE_FLOOR if shared else _ALL_ITS_OWN
        reason = wording.format(count=count, source=sighting.source, floor=shared, skills=skills)
        weight = SOURCE_WEIGHTS.get(sighting.source, 1)
        low, high = _youth(standing, today, sighting)
        most = count if floor is None else credited
        shares.append(_Share(count, credited, credited * weight * low, most * weight * high, reason))
    return shares


def _most_installs(standing: Standing, shares: list[_Share]) -> float:
    """A small registry's count sets no ceiling while the largest one's is missing."""
    counts = [each for each in standing.sightings if each.installs is not None]
    heard = standing.unlisted or any(each.source == SKILLS_SH for each in counts)
    return max((share.most for share in shares), default=0) if heard and len(shares) == len(counts) else inf


def _install_line(standing: Standing, shares: list[_Share], scale: float) -> ScoreLine:
    most = _most_installs(standing, shares)
    if shares:
        # Registries mirror one another, so the best count stands alone and none are added up.
        best = max(shares, key=lambda share: share.least)
        span = _scaled(best.least, scale, 10), _scaled(most, scale, 10)
        return _installs(points=span[0], reason=best.reason, raw=best.raw, credited=best.credited, span=span)
    if not most:
        return _installs(points=None, reason=_UNLISTED)
    counted = any(each.installs is not None for each in standing.sightings)
    return _installs(points=None, reason=_SHARERS_UNKNOWN if counted else _NOT_LOOKED_UP, span=(0, 10))


def _star_line(standing: Standing, today: date) -> ScoreLine:
    repository, skills = standing.repository, standing.skills_in_repository
    liked = next((each for each in standing.sightings if each.likes is not None), None)
    if standing.is_copy:
        return _stars(points=0, reason=_COPY, raw=repository.stars if repository else None, credited=0)
    if repository and skills:
        stars, forks, youth = repository.stars, repository.forks, _youth(standing, today)
        wording = _LONE_STARS if skills == 1 else _SHARED_STARS
    elif standing.is_upload and liked:
        stars, forks, youth = liked.likes or 0, 0, _youth(standing, today, liked)
        wording, skills = _LIKES, 1
    else:
        return _stars(points=None, reason=_SHARERS_UNKNOWN if repository else _NOT_LOOKED_UP, span=(0, 5))
    least, most = (_scaled((stars + forks) / skills * factor, FULL_STARS, 5) for factor in youth)
    reason = wording.format(stars=stars, forks=forks, skills=skills)
    return _stars(points=least, reason=reason, raw=stars, credited=stars / skills, span=(least, most))


def _rating_line(standing: Standing) -> ScoreLine:
    counted = [each for each in standing.sightings if each.ratings is not None]
    enough = [each for each in counted if each.rating is not None and (each.ratings or 0) >= MIN_RATINGS]
    if not counted:
        return _ratings(points=None, reason=_NO_RATINGS, span=(0, 5))
    if not enough:
        return _ratings(points=None, reason=_FEW_RATINGS, raw=max(each.ratings or 0 for each in counted))
    best = max(enough, key=_rating_points)
    reason = _RATED.format(rating=best.rating, source=best.source, count=best.ratings)
    return _ratings(points=_rating_points(best), reason=reason, raw=best.ratings, credited=best.ratings)


def _rating_points(sighting: Sighting) -> float:
    """Nothing for 2.5 out of 5 or less, and half as much from ten ratings as from very many."""
    count = sighting.ratings or 0
    return min(max(2 * (sighting.rating or 0) - 5, 0), 5) * count / (count + 10)


def _use_line(standing: Standing) -> ScoreLine:
    count = standing.community.independent_usage
    if standing.is_copy:
        return _use(points=0, reason=_COPY, credited=0)
    if count is None:
        return _use(points=None, reason=_NOT_LOOKED_UP, span=(0, 5))
    reason = _PROJECTS.format(count=count)
    return _use(points=_scaled(count, FULL_PROJECTS, 5), reason=reason, raw=count, credited=count)
