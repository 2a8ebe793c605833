"""The plain reasons why a skill that sounds right does not serve a step."""

import re

from skillsift.gates.fit.candidate import Candidate, Objection, quoted, share_met
from skillsift.gates.fit.direction import backwards, other_format, wrong_end
from skillsift.gates.fit.keys import keys_of
from skillsift.gates.fit.outline import denials_in
from skillsift.gates.fit.wants import wants_of
from skillsift.queries.language import Phrase
from skillsift.queries.needs import READS, WRITES, is_positive
from skillsift.queries.terms import terms_of
from skillsift.queries.tokens import normalise

_OTHER_OPERATION = Phrase(
    en="Nothing in it says that it can {operation}.", zh="它没有任何内容表明能{operation}。"
)
_RULED_OUT = Phrase(en="Its own description rules this use out.", zh="它的说明里写明不适用于这种用途。")
_WRITES = Phrase(
    en="Its job is to {action} to an outside system, and this step must not write to one.",
    zh="它的作用是向外部系统{action}，而这一步不允许对外写入。",
)
_ONLY_READS = Phrase(
    en="It only reads from the outside system, and this step has to {action}.",
    zh="它只从外部系统读取，而这一步需要{action}。",
)
_NEEDS_SERVICE = Phrase(
    en="It works through an outside service, and this step has to stay on this machine.",
    zh="它要通过外部服务完成，而这一步必须在本机进行。",
)
_BREAKS_LIMIT = Phrase(en="It goes against the constraint “{limit}”.", zh="它不符合限制条件“{limit}”。")

_DISTINCT_OPERATIONS = (
    "translate", "transcribe", "OCR", "compress", "resize", "redact", "encrypt", "sign", "rename", "merge",
    "deploy", "download", "reconcile", "back up", "fill", "print",
)  # fmt: skip

_TERSE = 4
"""Words. In a longer need, the first verb is often only background."""

_REMOTE = re.compile(r"(?i)\b(?:api key|cloud|hosted|online service|\w+ API)\b|云端|云服务|在线服务|API")
_OFFLINE = re.compile(r"(?i)\b(?:offline|local(?:ly)?|on[- ]device)\b|本地|离线")
_DENIED = re.compile(r"(?i)\b(?:without|no|not|never)\b[^,.;]*|(?:无需|不需要|不用|不依赖)[^,.;。]*")


def objection_to(candidate: Candidate) -> Objection | None:
    checks = (
        backwards,
        wrong_end,
        other_format,
        _other_operation,
        _ruled_out,
        _crosses_boundary,
        _breaks_constraint,
    )
    return next(filter(None, (check(candidate) for check in checks)), None)


def _other_operation(candidate: Candidate) -> Objection | None:
    """Reviewing contracts is not translating them. Only operations with no stand-in count."""
    operation = candidate.brief.flow.operation
    is_terse = len(candidate.brief.wants) <= _TERSE
    if operation is None or operation.name not in _DISTINCT_OPERATIONS or not is_terse:
        return None
    for want in (want for want in candidate.brief.wants if want.term.concept is operation):
        if not want.met_by(candidate.claim_keys) and candidate.passages_with(want) < 1:
            return Objection(_OTHER_OPERATION.format(operation=operation.phrase))
    return None


def _ruled_out(candidate: Candidate) -> Objection | None:
    """A clause counts only for what it alone mentions: "not for scanned PDFs" says nothing of other PDFs."""
    wants = candidate.brief.wants
    for line, clause in denials_in(candidate.document):
        keys = set(keys_of(terms_of(clause)))
        denied = [want for want in wants if want.is_object and want.weight > 1 and want.met_by(keys) == 1]
        only_denied = [
            w for w in denied if not w.met_by(candidate.claim_keys) and candidate.passages_with(w) < 3
        ]
        is_the_input = any(want.term.concept in candidate.brief.flow.inputs for want in only_denied)
        bar = 0.3 if is_the_input else max(0.3, share_met(wants, candidate.claim_keys))
        if only_denied and share_met(wants, keys) >= bar:
            return Objection(_RULED_OUT, (quoted(line, clause, wants),))
    return None


def _crosses_boundary(candidate: Candidate) -> Objection | None:
    access, wanted = candidate.brief.step.card.access, candidate.brief.flow.operation
    terms = [*candidate.name_terms, *candidate.claim_terms]
    actions = [term.concept for term in terms if term.concept and term.concept.kind == "action"]
    outside = any(term.concept and term.concept.kind == "platform" for term in terms)
    writes = [action for action in actions if action.is_a(*WRITES)]
    reads = [action for action in actions if action.is_a(*READS)]
    if (
        access == "local"
        and _REMOTE.search(candidate.claim.text)
        and not _OFFLINE.search(candidate.claim.text)
    ):
        return Objection(_NEEDS_SERVICE)
    if not outside or not actions:
        return None
    if access in ("local", "read-external") and actions[0] in writes and not reads:
        return Objection(_WRITES.format(action=actions[0].phrase))
    if access == "write-external" and wanted and actions[0].is_a("fetch", "search") and not writes:
        return Objection(_ONLY_READS.format(action=wanted.phrase))
    return None


def _breaks_constraint(candidate: Candidate) -> Objection | None:
    limits = [limit for limit in candidate.brief.step.card.constraints if not is_positive(limit)]
    keys = (
        set(keys_of(terms_of(f"{candidate.claim.name}. {_DENIED.sub(' ', candidate.claim.text)}")))
        if limits
        else ()
    )
    for limit in limits:
        # "Without Docker" names a means. "Without losing data" names a mishap, which any skill may mention.
        banned = [
            w
            for w in wants_of(normalise(limit))
            if w.named or (w.term.concept and w.term.concept.is_a("secret", "upload", "cloud"))
        ]
        if any(want.met_by(keys) == 1 and want.keys.isdisjoint(candidate.brief.keys) for want in banned):
            return Objection(_BREAKS_LIMIT.format(limit=limit))
    return None
