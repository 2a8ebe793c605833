"""Weighing the model's opinion of a fit. It counts only when its quote is really in the skill."""

import re

from skillsift.gates.model.document import SkillDocument
from skillsift.gates.model.files import Quote
from skillsift.gates.model.fit import Fit
from skillsift.pipeline.llm.prompts import Review, Shortfall
from skillsift.queries.language import Phrase

MIN_QUOTE_BYTES = 16

_REASONS: dict[Shortfall, Phrase] = {
    "none": Phrase(en="The language model found that it does this job.", zh="语言模型认为它能完成这项任务。"),
    "input": Phrase(
        en="The language model found that it takes another input.", zh="语言模型认为它接受的输入不符。"
    ),
    "operation": Phrase(
        en="The language model found that it does another job.", zh="语言模型认为它做的是另一件事。"
    ),
    "output": Phrase(
        en="The language model found that it gives another result.", zh="语言模型认为它给出的结果不符。"
    ),
    "constraint": Phrase(
        en="The language model found that it breaks one of your constraints.",
        zh="语言模型认为它不满足你的某项限制。",
    ),
}


def revised(fit: Fit, review: Review, document: SkillDocument) -> Fit:
    """The value is never raised, so that a skill which talks the model round still can't outrank another."""
    fits = review.shortfall == "none"
    quote = _located(review.quote, document)
    if quote is None or fits == fit.fits:
        return fit
    return fit.model_copy(update={"fits": fits, "reason": _REASONS[review.shortfall], "quotes": (quote,)})


def _located(quoted: str, document: SkillDocument) -> Quote | None:
    words = quoted.strip().partition("\n")[0].split()
    if len("".join(words).encode()) < MIN_QUOTE_BYTES:
        return None
    pattern = re.compile(r"\s+".join(map(re.escape, words)))
    for number, line in enumerate(document.text.split("\n"), 1):
        # A title alone proves nothing.
        if number != document.header.lines.get("name") and (found := pattern.search(line)):
            return Quote.of("SKILL.md", number, found[0])
    return None
