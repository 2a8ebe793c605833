"""Each step's fitting skills, read in full, gated and tried."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.scoring.selection import NEAR_BEST
from skillsift.pipeline.stages.examine import Examined, examine
from skillsift.pipeline.stages.judge import judge
from skillsift.pipeline.stages.match import Matched
from skillsift.pipeline.stages.request import Request
from skillsift.pipeline.stages.trials import try_out
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.recipe import TrialRecipe


@dataclass(frozen=True)
class Finalist:
    matched: Matched
    examined: Examined
    record: TrustRecord


Finalists = list[list[Finalist]]
"""For each step."""


def finalists_of(workspace: Workspace, request: Request, matched: Sequence[Sequence[Matched]]) -> Finalists:
    fitting = [[each for each in step if each.fit.fits] for step in matched]
    candidates = list(dict.fromkeys(each.candidate for step in fitting for each in step))
    if not candidates:
        return [[] for _ in matched]
    examined = dict(zip(candidates, examine(workspace, candidates), strict=True))
    records = judge(workspace, list(examined.values()))
    steps = [
        [Finalist(each, examined[each.candidate], records[examined[each.candidate]]) for each in step]
        for step in fitting
    ]
    return _with_records(steps, _tried(workspace, request, steps)) if request.trial else steps


def with_later_trials(workspace: Workspace, steps: Finalists) -> Finalists:
    """Take in trials that other work has stored meanwhile, so that the order of work changes no label."""
    everyone = [each for step in steps for each in step]
    fingerprints = (each.record.file_fingerprint for each in everyone)
    stored = workspace.store.trials.of(filter(None, fingerprints))
    latest = {trial.of_version: trial for trial in stored if trial.result != "not-run" or trial.findings}
    stale = [
        e.examined
        for e in everyone
        if latest.get((e.record.file_fingerprint or "", e.record.sibling_versions))
        not in (None, e.record.trial)
    ]
    return _with_records(steps, judge(workspace, stale)) if stale else steps


def _tried(workspace: Workspace, request: Request, steps: Finalists) -> dict[Examined, TrustRecord]:
    """Only a skill that could be chosen is worth a trial."""
    contenders: dict[Examined, TrustRecord] = {}
    recipes: dict[Examined, TrialRecipe] = {}
    for step, finalists in zip(request.plan.steps, steps, strict=True):
        passing = [each for each in finalists if not each.record.objections]
        best = max((each.matched.fit.value for each in passing), default=0)
        near_best = {
            each.examined: each.record for each in passing if each.matched.fit.value >= best - NEAR_BEST
        }
        contenders |= near_best
        recipes |= dict.fromkeys(near_best, step.card.trial) if step.card.trial else {}
    return try_out(workspace, contenders, recipes)


def _with_records(steps: Finalists, records: dict[Examined, TrustRecord]) -> Finalists:
    return [
        [replace(each, record=records.get(each.examined, each.record)) for each in step] for step in steps
    ]
