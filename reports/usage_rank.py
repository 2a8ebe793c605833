"""What `rank` prints."""

from collections.abc import Sequence
from typing import Any

from skillsift.gates.usage.ranking import Factors, Ranking, confidence
from skillsift.gates.usage.refit import ENOUGH_OUTCOMES, Refit
from skillsift.queries.language import Language
from skillsift.reports.inline import Text, joined, say, strong
from skillsift.reports.page import Block, Bullets, Page, Paragraph, Table

_ALTERNATIVES = 3
_FACTORS = (say("Match", "匹配"), say("Success", "成功"), say("Efficiency", "效率"), say("Context", "场景"))


def rounded(values: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 4) for name, value in values.items()}


def rank_data(rankings: Sequence[Ranking], weights: Factors, language: Language) -> dict[str, Any]:
    names = [each.contender.skill for each in rankings]
    return {
        "weights": rounded(weights._asdict()),
        "rankings": [
            {
                "skill": each.contender.skill,
                "key": each.contender.key,
                "rank": place,
                "score": round(each.score, 4),
                "factors": rounded(each.factors._asdict() | {"pairing": each.pairing}),
                "runs": each.contender.history.runs,
                "explanation": each.explanation.say(language),
            }
            for place, each in enumerate(rankings, 1)
        ],
        "recommendation": {
            "primary": names[0] if names else None,
            "alternatives": names[1 : 1 + _ALTERNATIVES],
            "confidence": round(confidence(list(rankings)), 4),
        },
    }


def rank_page(rankings: Sequence[Ranking], weights: Factors, technical: bool) -> Page:
    title = say("Ranking", "技能排序")
    if not rankings:
        nothing = say(
            "No skill here fits this task. `skillsift vet` looks for one.",
            "这里没有适合该任务的技能。可用 `skillsift vet` 查找。",
        )
        return Page(title, [Paragraph(nothing)])
    answer = say(
        "Use {name}. Confidence: {confidence}.",
        "建议使用 {name}。置信度：{confidence}。",
        name=strong(rankings[0].contender.skill),
        confidence=f"{confidence(list(rankings)):.2f}",
    )
    columns: list[Text] = ["#", say("Skill", "技能"), say("Score", "得分"), *_FACTORS, say("Runs", "次数")]
    rows: list[list[Text]] = [
        [
            place,
            each.contender.skill,
            f"{each.score:.3f}",
            *(f"{v:.2f}" for v in each.factors),
            each.contender.history.runs,
        ]
        for place, each in enumerate(rankings, 1)
    ]
    reasons = [
        say(
            "{name}: {why}.",
            "{name}：{why}。",
            name=joined([each.contender.skill, (each.contender.key or "") if technical else ""], " ", " "),
            why=each.explanation,
        )
        for each in rankings
    ]
    return Page(title, [Paragraph(answer), Table(columns, rows), Bullets(reasons), _weights(weights)])


def refit_data(result: Refit) -> dict[str, Any]:
    before, after = (None if value is None else round(value, 4) for value in (result.before, result.after))
    return {"outcomes": result.outcomes, "kept": result.kept, "before": before, "after": after}


def refit_sentence(result: Refit) -> Text:
    if result.before is None or result.after is None:
        return say(
            "The weights are unchanged. A refit needs {enough} outcomes with a known match, and both "
            "successes and failures among the older and the newer ones. There are {n}.",
            "权重未变。重新拟合需要 {enough} 条已知匹配度的结果，"
            "且较早和较新的结果中都要有成功与失败。现有 {n} 条。",
            enough=ENOUGH_OUTCOMES,
            n=result.outcomes,
        )
    return say(
        "{verdict} On the outcomes held aside, the new ones put a success above a failure {after} "
        "of the time, and the old ones {before}.",
        "{verdict}在留出的结果上，新权重把成功排在失败之前的比例为 {after}，原权重为 {before}。",
        verdict=say("The new weights are kept.", "已采用新权重。")
        if result.kept
        else say("The weights are unchanged.", "权重未变。"),
        after=f"{result.after:.0%}",
        before=f"{result.before:.0%}",
    )


def weights_page(weights: Factors, remark: Text) -> Page:
    return Page(say("Ranking weights", "排序权重"), [Paragraph(remark), _weights(weights)])


def _weights(weights: Factors) -> Block:
    parts = [(name, f" {weight:.2f}") for name, weight in zip(_FACTORS, weights, strict=True)]
    return Paragraph(say("Weights: {parts}.", "权重：{parts}。", parts=joined(parts)))
