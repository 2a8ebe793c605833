"""The rubric applied to each step's finalists."""

from collections.abc import Sequence
from dataclasses import dataclass

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.run import Match
from skillsift.gates.model.standing import Standing
from skillsift.gates.scoring.rubric import Rival, order_rivals, score_rivals
from skillsift.pipeline.adoption.standing import look_up_standing
from skillsift.pipeline.places.candidate import Candidate
from skillsift.pipeline.stages.examine import Examined
from skillsift.pipeline.stages.match import Matched
from skillsift.pipeline.workspace import Workspace


@dataclass(frozen=True)
class Finalist:
    matched: Matched
    examined: Examined
    record: TrustRecord


def score(
    workspace: Workspace, steps: Sequence[Sequence[Finalist]], network: bool
) -> tuple[list[tuple[Match, ...]], list[TrustRecord]]:
    """Each step's matches, best first, and one record for each finalist."""
    # The likeliest winners go first, since look-ups are rationed.
    everyone = sorted(
        (each for step in steps for each in step),
        key=lambda e: (bool(e.record.objections), -e.matched.fit.value),
    )
    candidates = list(dict.fromkeys(each.matched.candidate for each in everyone))
    copies = [each.matched.candidate for each in everyone if each.matched.is_copy]
    standings = look_up_standing(workspace, candidates, network, copies)
    records: dict[str, TrustRecord] = {}
    for index, step in enumerate(steps):
        for each in step:
            record = records.get(each.record.identity, each.record)
            records[record.identity] = record.model_copy(
                update={
                    "covered_steps": (*record.covered_steps, index),
                    "community": standings[each.matched.candidate].community,
                    "copies": each.matched.copies,
                    "evidence": tuple(dict.fromkeys((*record.evidence, *_match(each).evidence))),
                }
            )
    return [_ranked(workspace, step, standings) for step in steps], list(records.values())


def _ranked(
    workspace: Workspace, step: Sequence[Finalist], standings: dict[Candidate, Standing]
) -> tuple[Match, ...]:
    passing = [
        (each, each.examined.subject) for each in step if each.examined.subject and not each.record.objections
    ]
    rivals = [
        Rival(
            fit=each.matched.fit.value,
            record=each.record,
            substance=subject.evidence.substance,
            standing=standings[each.matched.candidate],
        )
        for each, subject in passing
    ]
    scores = score_rivals(rivals, workspace.clock().date())
    scored = [
        _match(passing[i][0]).model_copy(update={"score": scores[i]}) for i in order_rivals(rivals, scores)
    ]
    return (*scored, *(_match(each) for each in step if each.record.objections))


def _match(finalist: Finalist) -> Match:
    return finalist.matched.as_match(finalist.record.identity, verified=True)
