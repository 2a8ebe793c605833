"""A goal split into steps, and the helpers that those steps call for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skillsift.queries.cards import Step, StepCard
from skillsift.queries.glossary import Concept
from skillsift.queries.language import Phrase
from skillsift.queries.needs import MAX_CHARACTERS, plan_step, read_flow, wording_of
from skillsift.queries.terms import Term, terms_of
from skillsift.queries.tokens import has_chinese, normalise

_SEQUENCE = (
    r"\b(?:and |, ?)?(?:then|after that|afterwards|finally|lastly)\b,?|\b(?:next|also),"
    r"|然后再?|接着|随后|最后再?(?!一)|接下来|(?<=[，,])\s*(?:再|之后再?|顺便|另外|还要|还得|同时)"
)
_BREAK = re.compile(
    rf"(?P<hard>{_SEQUENCE}|[;；\n]|->|→|(?:^|\s)\d{{1,2}}[.)、]\s)"
    r"|(?P<soft>[.!?](?:\s|$)|[。！？]|,? and |, | plus |[，、]|,(?!\d)|并且|(?<![合兼吞])并(?![行发成列])|以及)",
    re.IGNORECASE,
)
_OPENER = re.compile(
    r"^(?:[-*•\s,，]+|(?:and|first(?:ly)?|please|also|help me|i(?: would|'d) like to|(?:i|we) (?:want|need|have) to)\b"
    r"|首先|先|请|帮我|我想要?|我要|我需要|再)+",
    re.IGNORECASE,
)
_PLAIN_VERB = re.compile(
    r"(?i)(?:turn|get|put|give|take|do|keep|tell|show|ship|push|open|log|map|drop|move)\b"
)
_PRONOUN = re.compile(
    r"(?i)\b(?:it|them|that|those|the results?)\b(?= (?:to|into|as|on|in|for|with|up|out)\b|$)"
)
_CHINESE_FRAME = re.compile(r"[把将给用从对按]|根据|基于|做|出[个一份]|配[个一上几张]")


def split_goal(text: str) -> list[str]:
    """The steps of a goal, in order, each worded so that it can stand alone."""
    steps: list[str] = []
    text = text.strip()[:MAX_CHARACTERS]
    start, forced, joint = 0, False, ""
    for mark in [*_BREAK.finditer(text), None]:
        clause = text[start : mark.start() if mark else None]
        bare = _OPENER.sub("", clause).strip(" ,.，。")
        if bare and (not steps or forced or _is_new_step(steps[-1], bare, joint)):
            steps.append(bare)
        elif bare:
            steps[-1] += joint + clause.rstrip(" ,.，。")
        if mark:
            forced = mark.lastgroup == "hard" or (forced and not bare)
            start, joint = mark.end(), mark[0]
    return list(dict.fromkeys(_with_objects(steps)))


def _is_new_step(before: str, clause: str, joint: str) -> bool:
    """Only a second thing to do opens a step: "tables and charts" and "read and edit PDFs" are one each."""
    earlier, terms = terms_of(before), terms_of(clause)
    has_action = any(map(_is_action, earlier)) or _opens_with_verb(before, earlier)
    shares_object = joint.strip() in ("and", "、", "并") and all(map(_is_action, earlier))
    return has_action and not shares_object and _opens_with_verb(clause, terms)


def _opens_with_verb(clause: str, terms: Sequence[Term]) -> bool:
    if has_chinese(clause):
        return bool(_CHINESE_FRAME.match(clause)) or (len(terms) > 1 and any(map(_is_action, terms[:3])))
    first = terms[0] if terms else None
    is_verb = first is not None and first.start == 0 and _is_action(first) and " " in clause
    return bool(_PLAIN_VERB.match(clause)) or (is_verb and not clause.split()[0].endswith(("ion", "ed")))


def _is_action(term: Term) -> bool:
    return term.concept is not None and term.concept.kind == "action"


def _with_objects(steps: Sequence[str]) -> list[str]:
    """Name what "it" stands for, since each step is searched for alone."""
    whole: list[str] = []
    latest: Concept | None = None
    for step in steps:
        flow, concepts = read_flow(normalise(step))
        if latest and has_chinese(step):
            if all(concept.kind in ("action", "quality") for concept in concepts) and len(step) < 9:
                step = f"把{latest.say('zh')}{re.sub('^[把将](?:它们?|其)', '', step)}"
        elif latest:
            step = _PRONOUN.sub(f"the {latest.name}", step, count=1)
        whole.append(step)
        things = [thing for thing in (*flow.outputs, *flow.inputs) if thing.kind in ("format", "artefact")]
        latest = things[0] if things else latest
    return whole


@dataclass(frozen=True, slots=True)
class _Helper:
    need: Phrase
    called_for: Callable[[set[str]], bool]
    already: frozenset[str]


_PROSE = {
    "article",
    "newsletter",
    "copywriting",
    "press release",
    "cover letter",
    "tweet",
    "social media",
    "story",
}
_CLAIMS = {"article", "news", "report", "paper", "press release", "market research"}
_PERSONAL = {
    "personal data",
    "medical",
    "customer",
    "contract",
    "resume",
    "lawsuit",
    "HR",
    "contact",
    "invoice",
}

_HELPERS = (
    _Helper(
        Phrase(en="rewrite text so that it sounds natural, not machine written", zh="润色文字，去掉AI味"),
        lambda about: "write" in about and bool(about & _PROSE),
        frozenset({"humanize", "polish", "natural"}),
    ),
    _Helper(
        Phrase(en="fact-check the claims in a draft against sources", zh="对文稿做事实核查，核实信息来源"),
        lambda about: (
            bool(about & {"research", "news", "citation"} and about & _CLAIMS)
            and bool(about & {"write", "create", "summarize"})
        ),
        frozenset({"fact check"}),
    ),
    _Helper(
        Phrase(en="redact personal data from documents", zh="给文档里的个人信息脱敏"),
        lambda about: bool(about & _PERSONAL and about & {"publish", "upload", "share"}),
        frozenset({"redact", "privacy"}),
    ),
)


def helper_steps(steps: Sequence[Step]) -> list[Step]:
    """Steps that would help but are not required: tone, fact checks and privacy."""
    about = [{name for found in read_flow(wording_of(step))[1] for name in found.lineage()} for step in steps]
    everything = set().union(*about)
    helpers = []
    for helper in _HELPERS:
        caller = next((s for s, names in zip(steps, about, strict=True) if helper.called_for(names)), None)
        if caller and not everything & helper.already:
            helpers.append(plan_step(helper.need.say(caller.language), StepCard(required=False)))
    return helpers
