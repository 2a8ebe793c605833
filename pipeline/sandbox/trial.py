"""Trying a skill that has passed its gates."""

from collections.abc import Callable, Mapping

from skillsift.gates.model.files import Bundle
from skillsift.gates.model.trial import Trial
from skillsift.gates.model.verdict import Subject
from skillsift.gates.trials import wording
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.recipe import TrialRecipe


def try_skill(
    workspace: Workspace,
    subject: Subject,
    bundles: Callable[[], Mapping[str, Bundle]],
    recipe: TrialRecipe | None,
) -> Trial:
    """`bundles` reads the vetted bytes by folder: "." and each required sibling. Thread-safe."""
    settings = workspace.settings
    has_model = bool(settings.llm.url and settings.llm.trials and not settings.offline)
    if subject.evidence.instructions_only and not has_model and not (recipe and recipe.command):
        return Trial(
            fingerprint=subject.evidence.fingerprint,
            siblings=subject.sibling_versions,
            result="not-run",
            reason=wording.ONLY_PROSE,
            on=workspace.clock().date(),
        )
    from skillsift.pipeline.sandbox.examiner import Examiner

    return Examiner(workspace, subject, bundles(), recipe, has_model).examine()
