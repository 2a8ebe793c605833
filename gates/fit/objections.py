"""The plain reasons why a skill that sounds right does not serve a step."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillsift.gates.fit.candidate import Candidate, quoted, share_met
from skillsift.gates.fit.keys import keys_of
from skillsift.gates.fit.outline import denials_in
from skillsift.gates.fit.wants import listed, wants_of
from skillsift.gates.model.files import Quote
from skillsift.queries.flow import Flow, flows_of
from skillsift.queries.glossary import Concept
from skillsift.queries.language import Phrase
from skillsift.queries.needs import READS, WRITES, is_positive
from skillsift.queries.terms import mentions_of, terms_of
from skillsift.queries.tokens import normalise

_BACKWARDS = Phrase(
    en="It goes the other way: from {output} to {input}.", zh="方向相反：它是从{output}到{input}。"
)
_ONLY_TAKES = Phrase(
    en="It turns {input} into {output}, and does not make {input}.",
    zh="它是把 {input} 转成 {output}，并不生成 {input}。",
)
_ONLY_MAKES = Phrase(
    en="It turns {input} into {output}, and does not read {output}.",
    zh="它是把 {input} 转成 {output}，并不读取 {output}。",
)
_OTHER_FORMAT = Phrase(
    en="It is made for {offered}, and does not claim to handle {wanted}.",
    zh="它处理的是 {offered}，没有说能处理 {wanted}。",
)
NEVER_MENTIONS = Phrase(en="It never mentions {words}.", zh="它完全没有提到{words}。")
_OTHER_OUTPUT = Phrase(en="It gives {offered}, not {wanted}.", zh="它输出的是 {offered}，不是 {wanted}。")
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

FILE_FORMATS = (
    "PDF",
    "Word",
    "Excel",
    "CSV",
    "PowerPoint",
    "Markdown",
    "HTML",
    "EPUB",
    "LaTeX",
    "SVG",
    "JSON",
    "YAML",
    "XML",
    "GIF",
)

_DISTINCT_OPERATIONS = (
    "translate", "transcribe", "OCR", "compress", "resize", "redact", "encrypt", "sign", "rename", "merge",
    "deploy", "download", "reconcile", "back up", "fill", "print",
)  # fmt: skip

_TERSE = 4
"""Words. In a longer need, the first verb is often only background."""

_REMOTE = re.compile(r"(?i)\b(?:api key|cloud|hosted|online service|\w+ API)\b|云端|云服务|在线服务|API")
_OFFLINE = re.compile(r"(?i)\b(?:offline|local(?:ly)?|on[- ]device)\b|本地|离线")
_DENIED = re.compile(r"(?i)\b(?:without|no|not|never)\b[^,.;]*|(?:无需|不需要|不用|不依赖)[^,.;。]*")


class Objection(NamedTuple):
    reason: Phrase
    quotes: tuple[Quote, ...] = ()


def objection_to(candidate: Candidate) -> Objection | None:
    checks = (
        _backwards,
        _wrong_end,
        _other_format,
        _other_operation,
        _ruled_out,
        _crosses_boundary,
        _breaks_constraint,
    )
    return next(filter(None, (check(candidate) for check in checks)), None)


def claimed_flows(candidate: Candidate) -> Iterator[Flow]:
    for text in (candidate.claim.name, candidate.claim.text):
        yield from flows_of(text, mentions_of(text))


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
    converts = wanted.operation is not None and wanted.operation.is_a(
        "convert", "create", "extract", "translate"
    )
    between_formats = all(any(t.kind == "format" for t in side) for side in (wanted.inputs, wanted.outputs))
    if not wanted.directed or not (converts or between_formats) or direction(candidate) >= 0:
        return None
    return Objection(_BACKWARDS.format(input=wanted.inputs[0].phrase, output=wanted.outputs[0].phrase))


def _wrong_end(candidate: Candidate) -> Objection | None:
    """A step that names one format has a direction too: a Word-to-Markdown converter makes no Word file."""
    wanted, name = candidate.brief.flow, candidate.claim.name
    named = next((flow for flow in flows_of(name, mentions_of(name)) if flow.directed), None)
    if named is None or wanted.operation is None:
        return None
    ends = {"input": named.inputs[0].phrase, "output": named.outputs[0].phrase}
    made = [thing for thing in wanted.outputs if thing.kind == "format"]
    taken = [thing for thing in wanted.inputs if thing.name in FILE_FORMATS]
    claimed = list(claimed_flows(candidate))
    gives = [thing for flow in claimed for thing in flow.outputs]
    # Whatever a sentence merely mentions is read as its input, so only a stated direction counts.
    takes = [thing for flow in claimed if flow.directed for thing in flow.inputs]
    if wanted.operation.is_a("create", "prepare") and _alike(made, named.inputs) and not _alike(made, gives):
        return Objection(_ONLY_TAKES.format(**ends))
    if wanted.operation.is_a("extract", "read") and _alike(taken, named.outputs) and not _alike(taken, takes):
        return Objection(_ONLY_MAKES.format(**ends))
    return None


def _other_format(candidate: Candidate) -> Objection | None:
    """A skill named for one kind of file does not serve a step about another, unless it says that it does."""
    flow = candidate.brief.flow
    offered = [
        term.concept for term in candidate.name_terms if term.concept and term.concept.name in FILE_FORMATS
    ]
    wanted = [w for w in candidate.brief.wants if w.term.concept and w.term.concept.name in FILE_FORMATS]
    for want in (want for want in wanted if want.term.concept in (*flow.inputs, *flow.outputs)):
        if offered and not want.met_by(candidate.claim_keys):
            return Objection(_OTHER_FORMAT.format(offered=offered[0].phrase, wanted=want.phrase))
        if flow.directed and len(wanted) > 1 and want.met_by(candidate.all_keys) < 0.7:
            return Objection(NEVER_MENTIONS.format(words=listed([want])))
    for named in flows_of(candidate.claim.name, mentions_of(candidate.claim.name)):
        gives = [thing for thing in named.outputs if thing.name in FILE_FORMATS]
        asked = [thing for thing in flow.outputs if thing.name in FILE_FORMATS]
        if (
            named.directed
            and flow.directed
            and gives
            and asked
            and not any(_alike(asked, f.outputs) for f in claimed_flows(candidate))
        ):
            return Objection(_OTHER_OUTPUT.format(offered=gives[0].phrase, wanted=asked[0].phrase))
    return None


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
