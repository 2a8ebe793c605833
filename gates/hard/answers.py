"""A gate's possible answers, worded once and filled in for each skill."""

from collections.abc import Iterable
from dataclasses import dataclass

from skillsift.gates.model.files import Quote
from skillsift.gates.model.verdict import GateResult, Outcome
from skillsift.queries.language import Phrase

MAX_QUOTES = 4


@dataclass(frozen=True, slots=True)
class Answer:
    result: Outcome
    code: str
    reason: tuple[str, str]
    """In English and in Chinese, with `{name}` fields."""
    remedy: tuple[str, str] | None = None

    def given(self, evidence: Iterable[Quote | None] = (), **values: object) -> GateResult:
        def filled(wording: tuple[str, str]) -> Phrase:
            return Phrase(en=wording[0], zh=wording[1]).format(**values)

        return GateResult(
            result=self.result,
            code=self.code,
            reason=filled(self.reason),
            remedy=filled(self.remedy) if self.remedy else None,
            evidence=tuple(dict.fromkeys(quote for quote in evidence if quote and quote.quote))[:MAX_QUOTES],
        )
