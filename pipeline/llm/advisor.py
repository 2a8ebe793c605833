"""A language model's help with steps, queries and fit. A run goes on without it, and no gate hears of it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from skillsift.gates.model.document import SkillDocument
from skillsift.gates.model.fit import Fit
from skillsift.pipeline.llm import prompts
from skillsift.pipeline.llm.review import revised
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.cards import Query, Step
from skillsift.queries.language import Language, Phrase

if TYPE_CHECKING:
    from skillsift.pipeline.llm.endpoint import Endpoint, Shape

MAX_QUERY_CHARACTERS = 60
MAX_MALFORMED = 3

_WENT_ON = Phrase(
    en="{cause} The run went on without its help.", zh="{cause}本次运行在没有它协助的情况下继续。"
)


def advisor_for(workspace: Workspace) -> "Advisor | None":
    if not workspace.settings.llm.url or workspace.settings.offline:
        return None
    from skillsift.pipeline.llm.endpoint import endpoint_for

    return Advisor(endpoint_for(workspace))


class Advisor:
    """No method raises: after a failure each gives what a run with no model would have had."""

    def __init__(self, endpoint: "Endpoint") -> None:
        self._endpoint = endpoint
        self._patience = MAX_MALFORMED
        self.degraded: Phrase | None = None

    def split_goal(self, text: str) -> list[str] | None:
        """None when the model gave no steps, or steps that are about something else."""
        from skillsift.queries.terms import terms_of

        if len(text) > prompts.MAX_NEED_CHARACTERS or not (
            answer := self._ask(prompts.SPLIT, text, prompts.Steps)
        ):
            return None
        steps = _tidy(answer.steps)
        asked = {stem for term in terms_of(text) for stem in term.stems}
        said = [{stem for term in terms_of(step) for stem in term.stems} for step in steps]
        faithful = all(stems & asked for stems in said) and 2 * len(asked & set().union(*said)) > len(asked)
        return steps if faithful else None

    def extra_queries(self, step: Step) -> list[Query]:
        from skillsift.queries.tokens import has_chinese

        answer = self._ask(prompts.QUERIES, prompts.need_of(step), prompts.Queries)
        if answer is None:
            return []
        written: dict[Language, list[str]] = {"en": answer.english, "zh": answer.chinese}
        return [
            Query(family="synonym", language=language, text=text)
            for language, texts in written.items()
            for text in _tidy(texts)
            if len(text) <= MAX_QUERY_CHARACTERS and has_chinese(text) == (language == "zh")
        ]

    def review(self, step: Step, fits: Sequence[Fit], documents: Mapping[str, SkillDocument]) -> list[Fit]:
        """`fits` in the same order, with the best few judged again. `documents` are by digest."""
        settings = self._endpoint.settings
        best = sorted(fits, key=lambda fit: (not fit.fits, -fit.value))[: settings.finalists]
        judged = {}
        for fit in (fit for fit in best if fit.digest in documents):
            document = documents[fit.digest]
            material = (
                f"{prompts.marked(document.text, settings.skill_characters)}\n\n{prompts.need_of(step)}"
            )
            if answer := self._ask(prompts.REVIEW, material, prompts.Review):
                judged[fit.digest] = revised(fit, answer, document)
        return [judged.get(fit.digest, fit) for fit in fits]

    def _ask(self, instructions: str, material: str, shape: "type[Shape]") -> "Shape | None":
        from skillsift.pipeline.llm.endpoint import EndpointError, MalformedError

        if self._patience <= 0:
            return None
        try:
            return self._endpoint.ask(instructions, material, shape)
        except EndpointError as error:
            # A server that is down would cost a time-out for every call still to come.
            self._patience -= 1 if isinstance(error, MalformedError) else MAX_MALFORMED
            self.degraded = _WENT_ON.format(cause=error.reason)
            return None


def _tidy(texts: Sequence[str]) -> list[str]:
    lines = ("".join(filter(str.isprintable, " ".join(text.split()))) for text in texts)
    return list(dict.fromkeys(filter(None, lines)))
