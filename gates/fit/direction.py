"""Which way a skill goes between formats, and the objections when that is not the step's way."""

from collections.abc import Sequence

from skillsift.gates.fit.candidate import Candidate, Objection
from skillsift.gates.fit.wants import listed
from skillsift.queries.flow import Flow
from skillsift.queries.glossary import Concept
from skillsift.queries.language import Phrase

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

_MOST_OUTPUTS = 3


def _alike(wanted: Sequence[Concept], offered: Sequence[Concept]) -> Concept | None:
    things = [thing for thing in offered if thing.name not in ("file", "document", "text", "data")]
    return next((one for one in wanted if any(one.is_a(o.name) or o.is_a(one.name) for o in things)), None)


def direction(candidate: Candidate) -> int:
    """1 if the skill claims to go the step's way, -1 if it claims only the reverse, else 0."""
    wanted = candidate.brief.flow
    inputs = [thing for thing in wanted.inputs if thing not in wanted.outputs]
    outputs = [thing for thing in wanted.outputs if thing not in wanted.inputs]
    flows = candidate.claimed_flows
    if any(_alike(inputs, flow.inputs) and _alike(outputs, flow.outputs) for flow in flows):
        return 1
    one_way = [flow for flow in flows if _is_one_way(flow)]
    return -any(_alike(inputs, flow.outputs) and _alike(outputs, flow.inputs) for flow in one_way)


def _is_one_way(flow: Flow) -> bool:
    """In a list such as "PDF to Word, HEIC to JPG, EPUB to MOBI", we can't tell which side each is on."""
    return flow.directed and sum(thing.kind == "format" for thing in flow.outputs) <= _MOST_OUTPUTS


def backwards(candidate: Candidate) -> Objection | None:
    wanted = candidate.brief.flow
    converts = wanted.operation is not None and wanted.operation.is_a(
        "convert", "create", "extract", "translate"
    )
    between_formats = all(any(t.kind == "format" for t in side) for side in (wanted.inputs, wanted.outputs))
    if not wanted.directed or not (converts or between_formats) or direction(candidate) >= 0:
        return None
    return Objection(_BACKWARDS.format(input=wanted.inputs[0].phrase, output=wanted.outputs[0].phrase))


def wrong_end(candidate: Candidate) -> Objection | None:
    """A step that names one format has a direction too: a Word-to-Markdown converter makes no Word file."""
    wanted, claimed = candidate.brief.flow, candidate.claimed_flows
    named = next(filter(_is_conversion, claimed[:2]), None)  # its name, or else its opening sentence
    if named is None or wanted.operation is None:
        return None
    ends = {"input": named.inputs[0].phrase, "output": named.outputs[0].phrase}
    made = [thing for thing in wanted.outputs if thing.kind == "format"]
    taken = [thing for thing in wanted.inputs if thing.name in FILE_FORMATS]
    # What a sentence merely mentions could be on either side, so only a stated direction or making counts.
    making = [flow for flow in claimed if flow.directed or flow.operation and flow.operation.is_a("create")]
    gives = [thing for flow in making for thing in flow.outputs]
    takes = [thing for flow in claimed if flow.directed for thing in flow.inputs]
    if wanted.operation.is_a("create", "prepare") and _alike(made, named.inputs) and not _alike(made, gives):
        return Objection(_ONLY_TAKES.format(**ends))
    if wanted.operation.is_a("extract", "read") and _alike(taken, named.outputs) and not _alike(taken, takes):
        return Objection(_ONLY_MAKES.format(**ends))
    return None


def _is_conversion(flow: Flow) -> bool:
    return _is_one_way(flow) and flow.operation is not None and flow.operation.is_a("convert")


def other_format(candidate: Candidate) -> Objection | None:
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
    for named in candidate.name_flows:
        gives = [thing for thing in named.outputs if thing.name in FILE_FORMATS]
        asked = [thing for thing in flow.outputs if thing.name in FILE_FORMATS]
        if (
            named.directed
            and flow.directed
            and gives
            and asked
            and not any(_alike(asked, f.outputs) for f in candidate.claimed_flows)
        ):
            return Objection(_OTHER_OUTPUT.format(offered=gives[0].phrase, wanted=asked[0].phrase))
    return None
