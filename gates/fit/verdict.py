"""Whether each shortlisted skill fits, why, and the lines that show it."""

from collections.abc import Sequence
from itertools import compress

from skillsift.gates.fit.candidate import Candidate, Objection
from skillsift.gates.fit.direction import NEVER_MENTIONS
from skillsift.gates.fit.objections import objection_to
from skillsift.gates.fit.signals import Signals, absent_names, other_product
from skillsift.gates.fit.wants import listed, wants_of
from skillsift.gates.fit.weighing import Scale, squashed, weighed
from skillsift.gates.model.files import Quote
from skillsift.gates.model.fit import Fit
from skillsift.queries.language import Phrase

_CLAIMED_AND_SHOWN = Phrase(
    en="Its description covers {words}, and its instructions bear that out.",
    zh="它的说明涵盖了{words}，正文也有相应内容。",
)
_CLAIMED = Phrase(en="Its description covers {words}.", zh="它的说明涵盖了{words}。")
_SHOWN = Phrase(en="Its instructions cover {words}.", zh="它的正文涵盖了{words}。")
_SAME_JOB = Phrase(en="It describes the same job in other words.", zh="它用不同的说法描述了同一件事。")
_IN_PASSING = Phrase(en="It mentions {words} only in passing.", zh="它只是顺带提到{words}。")
_OTHER_PRODUCT = Phrase(
    en="It is made for {product}, which this step does not mention.",
    zh="它是为 {product} 做的，而这一步没有提到它。",
)
_OTHER_JOB = Phrase(
    en="It shares words with the need, but its main job is another.",
    zh="它和需求有些词相同，但主要做的是别的事。",
)
_NO_SUCCESS = Phrase(
    en="Nothing in it speaks to the success condition “{success}”.",
    zh="它没有任何内容涉及成功条件“{success}”。",
)

_OBJECTION_COST = 0.3
_FAR_BEHIND = 0.3
"""Beside a skill that plainly does the job, one this far behind has only borrowed its words."""


def fits_of(shortlist: Sequence[tuple[Candidate, Signals]], scale: Scale) -> list[Fit]:
    """Best first."""
    objections = [objection_to(candidate) or _misses_success(candidate) for candidate, _ in shortlist]
    scores = [weighed(signals, scale.order) for _, signals in shortlist]
    serving = [
        objection is None and weighed(signals, scale.enough) > 0
        for objection, (_, signals) in zip(objections, shortlist, strict=True)
    ]
    floor = max(compress(scores, serving), default=0.0) - _FAR_BEHIND
    fits = [
        _fit(candidate, score, serves and score >= floor, objection)
        for (candidate, _), score, serves, objection in zip(
            shortlist, scores, serving, objections, strict=True
        )
    ]
    return sorted(fits, key=lambda fit: (not fit.fits, -fit.value, fit.digest))


def _fit(candidate: Candidate, score: float, fits: bool, objection: Objection | None) -> Fit:
    return Fit(
        digest=candidate.digest,
        fits=fits,
        value=round(squashed(score - (_OBJECTION_COST if objection else 0)), 4),
        reason=objection.reason if objection else _why(candidate) if fits else _why_not(candidate),
        quotes=(objection.quotes if objection else ()) or _quotes(candidate),
    )


def _misses_success(candidate: Candidate) -> Objection | None:
    """Prose can't prove a success condition, but a skill that is silent on all of it won't meet it."""
    success = candidate.brief.step.card.success or ""
    wants = [want for want in wants_of(success) if want.term.concept and want.weight >= 2]
    keys = {key for passage in candidate.passages for key in passage.keys.split(" ")} if wants else set()
    if wants and not any(want.met_by(keys) > 0.5 for want in wants):
        return Objection(_NO_SUCCESS.format(success=success))
    return None


def _why(candidate: Candidate) -> Phrase:
    wants = [want for want in candidate.brief.wants if want.weight >= 1]
    if claimed := [want for want in wants if want.met_by(candidate.claim_keys) >= 0.7]:
        body = {key for passage, _ in candidate.telling_body for key in passage.keys.split(" ")}
        shown = all(want.met_by(body) for want in claimed[:4])
        return (_CLAIMED_AND_SHOWN if shown else _CLAIMED).format(words=listed(claimed))
    mentioned = [want for want in wants if want.met_by(candidate.all_keys) >= 0.7]
    return _SHOWN.format(words=listed(mentioned)) if mentioned else _SAME_JOB


def _why_not(candidate: Candidate) -> Phrase:
    wants = [want for want in candidate.brief.wants if want.weight >= 1]
    if absent := absent_names(candidate) or [want for want in wants if not want.met_by(candidate.all_keys)]:
        return NEVER_MENTIONS.format(words=listed(absent, " or "))
    if product := other_product(candidate):
        return _OTHER_PRODUCT.format(product=product.concept.phrase if product.concept else product.text)
    if unclaimed := [want for want in wants if not want.met_by(candidate.claim_keys)]:
        return _IN_PASSING.format(words=listed(unclaimed))
    return _OTHER_JOB


def _quotes(candidate: Candidate) -> tuple[Quote, ...]:
    """The claim, then the body's best support for it."""
    body_line = candidate.document.header.body_line
    claims = [passage for passage, _ in candidate.telling if passage.line < body_line]
    best = candidate.telling_body[0][1] if candidate.telling_body else 0
    support = [passage for passage, share in candidate.telling_body[:2] if share >= 0.7 * best]
    chosen = [*(claims or candidate.passages)[:1], *support]
    return tuple(dict.fromkeys(quote for quote in map(candidate.quote, chosen) if quote.quote))
