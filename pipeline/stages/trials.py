"""A trial for each skill that passed every gate and has no recent one."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.trial import Trial
from skillsift.gates.model.verdict import Subject
from skillsift.gates.trust import trust_record
from skillsift.pipeline.errors import UnreachableError
from skillsift.pipeline.stages.examine import Examined
from skillsift.pipeline.stages.judge import policy_for
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.recipe import TrialRecipe

_STANDS_FOR = {"pass": timedelta(days=30), "fail": timedelta(days=1), "not-run": timedelta(0)}


def try_out(
    workspace: Workspace,
    records: Mapping[Examined, TrustRecord],
    recipes: Mapping[Examined, TrialRecipe] = {},
) -> dict[Examined, TrustRecord]:
    """The records again, judged with what the trials showed."""
    today = workspace.clock().date()

    def is_due(each: Examined, record: TrustRecord) -> bool:
        last = record.trial
        if record.objections or (last and last.method == "attested"):
            return False
        return not last or each in recipes or today - last.on >= _STANDS_FOR[last.result]

    due = {each: each.subject for each, record in records.items() if each.subject and is_due(each, record)}
    trials: list[Trial] = []
    with (
        workspace.progress.task("Trying skills in the sandbox", len(due)) as advance,
        ThreadPoolExecutor(workspace.settings.workers) as pool,
    ):
        for trial in pool.map(lambda each: _trial(workspace, each, due[each], recipes.get(each)), due):
            trials += [trial] if trial else []
            advance(1)
    policy = policy_for(workspace, list(due.values()))
    policy = policy.model_copy(update={"trials": (*policy.trials, *trials)})
    return dict(records) | {
        each: trust_record(subject, policy).model_copy(update={"local_status": records[each].local_status})
        for each, subject in due.items()
    }


def _trial(
    workspace: Workspace, each: Examined, subject: Subject, recipe: TrialRecipe | None
) -> Trial | None:
    """The same bytes are tried once in a run, however many steps or copies ask."""
    from skillsift.pipeline.sandbox.trial import try_skill

    def run() -> Trial | None:
        try:
            trial = try_skill(workspace, subject, each.bundles, recipe)
        except (UnreachableError, OSError) as error:
            workspace.progress.warn(f"{subject.name} could not be tried: {error}")
            return None
        if trial.result != "not-run" or trial.findings:
            workspace.store.trials.add(trial)
        return trial

    how = (recipe and recipe.model_dump_json(), workspace.settings.trial.install_packages)
    return workspace.once(("trial", subject.version, how), run)
