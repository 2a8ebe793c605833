"""What `suggest` and `hook` print."""

from collections.abc import Sequence
from typing import Any

from skillsift.gates.usage.triggers import Verdict
from skillsift.queries.language import Language
from skillsift.reports.inline import Text, counted, joined, plain, say, strong
from skillsift.reports.page import Block, Bullets, Heading, Page, Paragraph

_MOST_EXPLAINED = 20
_KINDS = {
    "phrase": ("the phrase {words}", "短语{words}"),
    "term": ("the term {words}", "词语{words}"),
    "keywords": ("the keywords {words}", "关键词{words}"),
    "negative": ("the negative pattern {words}", "排除规则{words}"),
}
_REASONS = {
    "fired": ("{match} scored {score}", "{match}得 {score} 分"),
    "ruled-out": ("{match} rules it out", "被{match}排除"),
    "no-match": ("nothing in the prompt matches it", "提示词中没有与它匹配的内容"),
    "no-context": (
        "{match} scored only {score}, and no context confirms it",
        "{match}只得 {score} 分，且没有语境佐证",
    ),
    "below-minimum": ("{match} scored {score}, under the minimum", "{match}得 {score} 分，低于最低分"),
    "outranked": (
        "{match} scored {score}, but others came first",
        "{match}得 {score} 分，但其他技能排在前面",
    ),
    "blocked": ("{match} scored {score}, but the skill is Blocked", "{match}得 {score} 分，但该技能已被拦截"),
}
_WIRED = {
    (True, True): ("Added the hook to {file}.", "已把钩子加入 {file}。"),
    (True, False): ("The hook is already in {file}.", "{file} 中已有该钩子。"),
    (False, True): ("Removed the hook from {file}.", "已从 {file} 中移除钩子。"),
    (False, False): ("The hook is not in {file}.", "{file} 中没有该钩子。"),
}


def suggest_data(verdicts: Sequence[Verdict], language: Language, explain: bool) -> dict[str, Any]:
    def row(each: Verdict) -> dict[str, Any]:
        return {"skill": each.skill, "key": each.key, "score": each.score, "tier": each.tier}

    data = {"suggestions": [row(each) for each in verdicts if each.why == "fired"]}
    explanations = (
        row(each) | {"code": each.why, "matched": each.matched, "reason": plain(_reason(each), language)}
        for each in verdicts
    )
    return data | {"explanations": list(explanations)} if explain else data


def suggest_page(verdicts: Sequence[Verdict], explain: bool, technical: bool) -> Page:
    fired = [each for each in verdicts if each.why == "fired"]
    lines = [_line(each) if explain else (strong(each.skill), f" ({each.score:.2f})") for each in fired]
    blocks: list[Block] = [Bullets(lines) if fired else Paragraph(say("No suggestion.", "没有建议。"))]
    others = [each for each in verdicts if each.why != "fired"]
    if explain and others:
        near = sorted((each for each in others if each.matched), key=lambda each: each.why != "ruled-out")
        shown = others if technical else near[:_MOST_EXPLAINED]
        blocks += [
            Heading(say("Not suggested", "未建议的技能")),
            *([Bullets([*map(_line, shown)])] if shown else []),
        ]
        if rest := len(others) - len(shown):
            one, many = "{n} other skill matches", "{n} other skills match"
            ending = " little or nothing. `--technical` lists all."
            zh = "另有 {n} 个技能几乎不匹配。`--technical` 可列出全部。"
            blocks.append(Paragraph(counted(rest, one + ending, many + ending, zh)))
    return Page(say("Suggestions", "技能建议"), blocks)


def hook_page(agent: str, file: str, changed: bool, skills: int | None) -> Page:
    """`skills` is how many the hook can offer, and None when it was removed."""
    lines: list[Text] = [say(*_WIRED[skills is not None, changed], file=file)]
    if skills is not None:
        again = " Run `skillsift index` after you change skills by other means."
        zh = "它可以建议 {n} 个技能。用其他方式增删或修改技能后，请运行 `skillsift index`。"
        lines.append(counted(skills, "It knows {n} skill." + again, "It knows {n} skills." + again, zh))
        if agent == "codex" and changed:
            lines.append(
                say("Codex runs it once you trust it in `/hooks`.", "请在 Codex 的 `/hooks` 中信任它。")
            )
    return Page(say("Hook", "钩子"), [*map(Paragraph, lines)])


def _line(verdict: Verdict) -> Text:
    return say("{name}: {why}.", "{name}：{why}。", name=strong(verdict.skill), why=_reason(verdict))


def _reason(verdict: Verdict) -> Text:
    words = joined([_quoted(word) for word in verdict.matched], zh="")
    match = say(*_KINDS[verdict.kind], words=words) if verdict.kind else ""
    reason = say(*_REASONS[verdict.why], match=match, score=f"{verdict.score:.2f}")
    if verdict.routine:
        en = "{reason}: the prompt reads as routine work, a general question or talk"
        return say(en, "{reason}：这条提示词像是日常小改动、一般性提问或闲聊", reason=reason)
    if verdict.context is None:
        return reason
    return say(
        "{reason}, with {word} as context",
        "{reason}，有{word}作语境",
        reason=reason,
        word=_quoted(verdict.context),
    )


def _quoted(word: str) -> Text:
    return say('"{word}"', "“{word}”", word=word)
