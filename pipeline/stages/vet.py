"""`vet`: search, read, match, gate, try, score and select."""

from collections.abc import Sequence
from dataclasses import replace

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.run import Run
from skillsift.gates.scoring.selection import NEAR_BEST, select
from skillsift.gates.trust import unread_record
from skillsift.pipeline.places.candidate import Candidate
from skillsift.pipeline.stages.examine import Examined, examine
from skillsift.pipeline.stages.gather import gather, may_ask_services, with_coverage
from skillsift.pipeline.stages.judge import judge, try_out
from skillsift.pipeline.stages.locate import Found
from skillsift.pipeline.stages.match import Matched, match, set_aside
from skillsift.pipeline.stages.outcome import Outcome
from skillsift.pipeline.stages.request import Request
from skillsift.pipeline.stages.score import Finalist, score
from skillsift.pipeline.workspace import Workspace

FINALISTS = 8
"""For each step, the fitting skills that are read in full."""


def vet(workspace: Workspace, request: Request) -> Outcome:
    outcome = assess(workspace, request, find(workspace, request))
    if not outcome.examined:
        return outcome
    return replace(outcome, run=workspace.store.runs.save(outcome.run, request.plan.about))


def find(workspace: Workspace, request: Request) -> Found:
    def covered(local: Found) -> list[int]:
        """The steps that an installed, Confirmed skill serves."""
        installed = [] if request.alternatives else [each for each in local.candidates if each.installed]
        finalists = _finalists(workspace, request, match(workspace, request.plan.steps, installed, FINALISTS))
        return [
            index for index, step in enumerate(finalists) if any(f.record.label == "Confirmed" for f in step)
        ]

    return gather(workspace, request, covered)


def assess(workspace: Workspace, request: Request, found: Found) -> Outcome:
    """The run for these candidates, not yet stored."""
    plan, started = request.plan, workspace.clock()
    network = may_ask_services(request, found)
    matched = match(workspace, plan.steps, found.candidates, FINALISTS, network)
    finalists = _finalists(workspace, request, matched)
    matches, records = score(workspace, finalists, network)
    steps = [
        step.model_copy(update={"matches": matches[index], "set_aside": set_aside(matched[index])})
        for index, step in enumerate(plan.results())
    ]
    stack, steps = select(steps, records, request.alternatives, request.incumbents)
    run = Run(
        command="vet",
        started=started,
        language=plan.language,
        use=workspace.settings.use,
        goal=plan.goal,
        steps=tuple(steps),
        records=(*records, *map(unread_record, found.lost)),
        stack=stack,
    )
    return with_coverage(workspace, request, found, run)


def _finalists(
    workspace: Workspace, request: Request, matched: Sequence[Sequence[Matched]]
) -> list[list[Finalist]]:
    fitting = [[each for each in step if each.fit.fits] for step in matched]
    candidates = list(dict.fromkeys(each.candidate for step in fitting for each in step))
    if not candidates:
        return [[] for _ in matched]
    examined = dict(zip(candidates, examine(workspace, candidates), strict=True))
    records = judge(workspace, list(examined.values()))
    if request.trial:
        records |= _tried(workspace, request, fitting, examined, records)
    return [
        [Finalist(each, examined[each.candidate], records[examined[each.candidate]]) for each in step]
        for step in fitting
    ]


def _tried(
    workspace: Workspace,
    request: Request,
    fitting: Sequence[Sequence[Matched]],
    examined: dict[Candidate, Examined],
    records: dict[Examined, TrustRecord],
) -> dict[Examined, TrustRecord]:
    """Only a skill that could be chosen is worth a trial."""
    contenders, recipes = [], {}
    for step, matched in zip(request.plan.steps, fitting, strict=True):
        passing = {
            examined[m.candidate]: m.fit.value
            for m in matched
            if not records[examined[m.candidate]].objections
        }
        near_best = [each for each, fit in passing.items() if fit >= max(passing.values()) - NEAR_BEST]
        contenders += near_best
        recipes |= dict.fromkeys(near_best, step.card.trial) if step.card.trial else {}
    return try_out(workspace, {each: records[each] for each in contenders}, recipes)
