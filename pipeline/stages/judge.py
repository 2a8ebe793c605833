"""Trust records for examined skills: gates first, then a trial for those that pass."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.trial import Trial
from skillsift.gates.model.verdict import Policy, Subject, Waiver
from skillsift.gates.trust import trust_record, unread_record
from skillsift.pipeline.environment import target_environment
from skillsift.pipeline.errors import UnreachableError
from skillsift.pipeline.stages.examine import Examined
from skillsift.pipeline.stages.presence import with_local_status
from skillsift.pipeline.waiverfile import read_waivers
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.recipe import TrialRecipe

_TRIAL_STANDS = {"pass": timedelta(days=30), "fail": timedelta(days=1)}


def judge(workspace: Workspace, examined: Sequence[Examined]) -> dict[Examined, TrustRecord]:
    policy = policy_for(workspace, [each.subject for each in examined if each.subject])
    records = {
        each: trust_record(each.subject, policy) if each.subject else unread_record(each.origin, each.problem)
        for each in examined
    }
    return with_local_status(workspace, records)


def policy_for(workspace: Workspace, subjects: Sequence[Subject]) -> Policy:
    evidence = [each.evidence for subject in subjects for each in (subject, *subject.siblings)]
    settings = workspace.settings
    return Policy(
        today=workspace.clock().date(),
        use=settings.use,
        environment=target_environment(settings, [need for each in evidence for need in each.requirements]),
        waivers=_waivers(workspace, subjects),
        trials=workspace.store.trials.of(each.fingerprint for each in evidence),
    )


def _waivers(workspace: Workspace, subjects: Sequence[Subject]) -> tuple[Waiver, ...]:
    path = workspace.settings.waivers.absolute()
    waivers = read_waivers(path)
    for origin in (subject.origin for subject in subjects if waivers):
        folder = origin.location if origin.kind == "local" else origin.checkout
        if folder and path.is_relative_to(folder):
            workspace.progress.warn(f"{path} is ignored: a skill's own waivers count for nothing.")
            return ()
    return waivers


def try_out(
    workspace: Workspace,
    records: Mapping[Examined, TrustRecord],
    recipes: Mapping[Examined, TrialRecipe] = {},
) -> dict[Examined, TrustRecord]:
    """The records again, after a trial of each skill that passed every gate and has no recent one."""
    from concurrent.futures import ThreadPoolExecutor

    today = workspace.clock().date()

    def is_due(each: Examined) -> bool:
        last = records[each].trial
        if records[each].objections or (last and last.method == "attested"):
            return False
        return (
            not last
            or last.result == "not-run"
            or each in recipes
            or today - last.on >= _TRIAL_STANDS[last.result]
        )

    due = {each.subject.evidence.fingerprint: each for each in records if each.subject and is_due(each)}
    trials: list[Trial] = []
    with (
        workspace.progress.task("Trying skills in the sandbox", len(due)) as advance,
        ThreadPoolExecutor(workspace.settings.workers) as pool,
    ):
        for trial in pool.map(lambda each: _trial(workspace, each, recipes.get(each)), due.values()):
            trials += [trial] if trial else []
            if trial and (trial.result != "not-run" or trial.findings):
                workspace.store.trials.add(trial)
            advance(1)
    tried = {
        each: each.subject for each in records if each.subject and each.subject.evidence.fingerprint in due
    }
    policy = policy_for(workspace, list(tried.values()))
    policy = policy.model_copy(update={"trials": (*policy.trials, *trials)})
    return dict(records) | {
        each: trust_record(subject, policy).model_copy(update={"local_status": records[each].local_status})
        for each, subject in tried.items()
    }


def _trial(workspace: Workspace, each: Examined, recipe: TrialRecipe | None) -> Trial | None:
    from skillsift.pipeline.sandbox.trial import try_skill

    assert each.subject
    try:
        return try_skill(workspace, each.subject, each.bundles(), recipe)
    except (UnreachableError, OSError) as error:
        workspace.progress.warn(f"{each.subject.name} could not be tried: {error}")
        return None
