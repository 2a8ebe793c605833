"""The plain reasons why a skill that sounds right does not serve a step."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillsift.gates.fit.candidate import Candidate, share_met
from skillsift.gates.fit.keys import keys_of
from skillsift.gates.fit.outline import denials_in
from skillsift.gates.fit.wants import wants_of
from skillsift.gates.model.files import Quote
from skillsift.queries.flow import Flow, flows_of
from skillsift.queries.glossary import Concept, Mention
from skillsift.queries.language import Phrase
from skillsift.queries.needs import READS, WRITES, is_positive
from skillsift.queries.terms import Term, terms_of
from skillsift.queries.tokens import normalise

_BACKWARDS = Phrase(
    en="It goes the other way: from {output} to {input}.", zh="方向相反：它是从{output}到{input}。"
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

_REMOTE = re.compile(r"(?i)\b(?:api key|cloud|hosted|online service|\w+ API)\b|云端|云服务|在线服务|API")
_OFFLINE = re.compile(r"(?i)\b(?:offline|local(?:ly)?|on[- ]device)\b|本地|离线")
_DENIED = re.compile(r"(?i)\b(?:without|no|not|never)\b[^,.;]*|(?:无需|不需要|不用|不依赖)[^,.;。]*")


class Objection(NamedTuple):
    reason: Phrase
    quotes: tuple[Quote, ...] = ()


def objection_to(candidate: Candidate) -> Objection | None:
    checks = (_backwards, _ruled_out, _crosses_boundary, _breaks_constraint)
    return next(filter(None, (check(candidate) for check in checks)), None)


def claimed_flows(candidate: Candidate) -> Iterator[Flow]:
    for text, terms in (
        (candidate.claim.name, candidate.name_terms),
        (candidate.claim.text, candidate.claim_terms),
    ):
        yield from flows_of(text, _mentions(terms))


def _mentions(terms: Sequence[Term]) -> list[Mention]:
    return [Mention(term.concept, term.start, term.end) for term in terms if term.concept]


def _alike(wanted: Sequence[Concept], offered: Sequence[Concept]) -> Concept | None:
    things = [thing for thing in offered if thing.name not in ("file", "document", "text", "data")]
    return next((one for one in wanted if any(one.is_a(o.name) or o.is_a(one.name) for o in things)), None)


def direction(candidate: Candidate) -> int:
    """1 if the skill claims to go the step's way, -1 if it claims only the reverse, else 0."""
    wanted = candidate.brief.flow
    inputs = [thing for thing in wanted.inputs if thing not in wanted.outputs]
    outputs = [thing for thing in wanted.outputs if thing not in wanted.inputs]
    flows = list(claimed_flows(candidate))
    if any(_alike(inputs, flow.inputs) and _alike(outputs, flow.outputs) for flow in flows):
        return 1
    return -any(f.directed and _alike(inputs, f.outputs) and _alike(outputs, f.inputs) for f in flows)


def _backwards(candidate: Candidate) -> Objection | None:
    wanted = candidate.brief.flow
    if not wanted.directed or direction(candidate) >= 0:
        return None
    return Objection(_BACKWARDS.format(input=wanted.inputs[0].phrase, output=wanted.outputs[0].phrase))


def _ruled_out(candidate: Candidate) -> Objection | None:
    """A clause counts only for what it alone mentions: "not for scanned PDFs" says nothing of other PDFs."""
    wants = candidate.brief.wants
    for line, clause in denials_in(candidate.document):
        keys = set(keys_of(terms_of(clause)))
        only_denied = [
            w for w in wants if w.weight > 1 and w.met_by(keys) == 1 and not w.met_by(candidate.claim_keys)
        ]
        if any(not want.is_action for want in only_denied) and share_met(wants, keys) >= max(
            0.3, share_met(wants, candidate.claim_keys)
        ):
            return Objection(_RULED_OUT, (Quote.of("SKILL.md", line, clause),))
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
        # "Without Docker" names a means. "Without losing data" names a mishap, which a skill may well mention.
        banned = [
            w
            for w in wants_of(normalise(limit))
            if w.named or (w.term.concept and w.term.concept.is_a("secret", "upload", "cloud"))
        ]
        if any(want.met_by(keys) == 1 and want.keys.isdisjoint(candidate.brief.keys) for want in banned):
            return Objection(_BREAKS_LIMIT.format(limit=limit))
    return None
