"""A goal split into steps, and the helpers that those steps call for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skillsift.queries.cards import Step, StepCard
from skillsift.queries.language import Phrase
from skillsift.queries.needs import MAX_CHARACTERS, plan_step, read_flow, wording_of
from skillsift.queries.terms import Term, terms_of
from skillsift.queries.tokens import WORD, has_chinese, normalise
from skillsift.queries.weights import weight_of

_SEQUENCE = (
    r"\b(?:and |, ?)?(?:then|after that|afterwards|finally|lastly)\b,?|\b(?:next|also),"
    r"|然[后後]再?|接[着著]|[随隨][后後]|最[后後]再?(?![一的])|接下[来來]"
    r"|(?<=[，,])\s*(?:再|之[后後]再?|[顺順]便|另外|[还還][要得])"
)
_BREAK = re.compile(
    rf"(?P<hard>{_SEQUENCE}|[;；\n]|(?<!\S)\d{{1,2}}(?:[.)]\s|、))"
    r"|(?P<soft>[.!?](?:\s|$)|[。！？]|,? and |, | plus | ?(?:->|→)|[，、]|,(?!\d)"
    r"|[并並]且|(?<![合兼吞])[并並](?![行发發列])|以及)",
    re.IGNORECASE,
)
_OPENER = re.compile(
    r"^(?:[-*•\s,，]"
    r"|(?:and|first(?:ly)?|please|also|help me|i(?: would|'d) like to"
    r"|(?:i|we) (?:want|need|have) to)\b|首先|先|[请請](?![求假])|[帮幫]我|我想要?|我要|我需要|再)+",
    re.IGNORECASE,
)
_ENGLISH_VERB = re.compile(
    r"(?i)(?:turn|get|put|give|take|do|tell|show|see|ship|push|open|log|move|set)\b"
    r"|(?!(?:in|on|at|of|for|from|with|without|to|into|by|as|if|but|so|when|where|while|because|since|all|both"
    r"|which|that|like|about|is|are|has|have|not|only|just|keep|especially|\w+ing)\b)"
    r"[a-z-]+ (?:the|an?|it|them|me|us|my|our|each|every|these|those|this)\b"
)
_CHINESE_VERB = re.compile(r"[把将给帮用从按做定补列出配建记查]|根据|基于|在.{1,12}[上里中]")
_CHINESE_ASIDE = re.compile(r"要|不|别|最好|尽量|其中|包括|比如|保留|保持|注意|因为|但|如果|必须")
_PRONOUN = re.compile(r"(?i)\b(?:it|them|each one|the results?)\b(?! (?:is|was|can|will|has|are)\b)")
_CHANGES_SUBJECT = (
    "convert",
    "write",
    "design",
    "extract",
    "transcribe",
    "fetch",
    "save",
    "organize",
    "search",
)


def split_goal(text: str) -> list[str]:
    """The steps of a goal, in order, each worded so that it can stand alone."""
    steps: list[str] = []
    text = text.strip()[:MAX_CHARACTERS]
    start, forced, joint = 0, False, ""
    for mark in [*_BREAK.finditer(text), None]:
        clause = text[start : mark.start() if mark else None]
        bare = _OPENER.sub("", clause).strip(" ,.，。")
        if bare and (not steps or forced or _is_new_step(normalise(steps[-1]), normalise(bare), joint)):
            steps.append(bare)
        elif bare:
            steps[-1] += joint + clause.rstrip(" ,.，。")
        if mark:
            forced = mark.lastgroup == "hard" or (forced and not bare)
            start, joint = mark.end(), mark[0]
    return list(dict.fromkeys(_with_objects(steps)))


def _is_new_step(before: str, clause: str, joint: str) -> bool:
    """Only a second thing to do opens a step: "tables and charts" and "read and edit PDFs" are one each."""
    earlier = terms_of(before)
    if not any(map(_is_action, earlier)) and not _opens_with_verb(before, joint):
        return False
    only_verbs = joint != "，" and all(map(_is_action, earlier)) and len(WORD.findall(before)) <= len(earlier)
    return not only_verbs and _opens_with_verb(clause, joint)


def _opens_with_verb(clause: str, joint: str) -> bool:
    terms = terms_of(clause)
    if has_chinese(clause):
        # 、 mostly lists nouns, so there the verb has to come first.
        leading = terms[: 1 if joint == "、" else 5]
        acts = _CHINESE_VERB.match(clause) or (len(clause) > 2 and any(map(_is_action, leading)))
        return bool(acts) and not _CHINESE_ASIDE.match(clause)
    is_verb = bool(terms) and terms[0].start == 0 and _is_action(terms[0]) and " " in clause
    is_noun = is_verb and clause.split()[0].endswith(("ion", "ed", "ing", "ment", "sis", "s"))
    return bool(_ENGLISH_VERB.match(clause)) or (is_verb and not is_noun)


def _is_action(term: Term) -> bool:
    return term.concept is not None and term.concept.kind == "action"


def _is_thing(term: Term) -> bool:
    """A WeChat article is one; WeChat alone is a place."""
    return term.concept is not None and (not term.concept.is_named or term.text.endswith("article"))


def _with_objects(steps: Sequence[str]) -> list[str]:
    """Name what "it" stands for, since each step is searched for alone."""
    whole: list[str] = []
    subject = ""
    for step in steps:
        flow, terms = read_flow(normalise(step))[0], terms_of(step)
        if subject and not has_chinese(step):
            whole.append(_PRONOUN.sub(f"the {subject}", step, count=1))
        elif subject and terms and all(_is_action(term) or weight_of(term) < 1 for term in terms):
            whole.append(f"把{subject}{re.sub('^[把将將](?:它[们們]?|其)', '', step)}")
        else:
            whole.append(step)
        changes = flow.operation is not None and flow.operation.is_a(*_CHANGES_SUBJECT)
        things = (*flow.outputs[:1], *flow.inputs) if changes or not subject else ()
        named = (term.text for thing in things for term in terms if term.concept is thing and _is_thing(term))
        subject = next(named, subject)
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
