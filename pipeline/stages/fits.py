"""How well each shortlisted document fits a step. An answer is kept until anything behind it changes."""

import hashlib
from collections.abc import Sequence

from pydantic import TypeAdapter

from skillsift.gates.model.fit import Fit
from skillsift.pipeline.llm.advisor import advisor_for
from skillsift.pipeline.versions import matcher_version
from skillsift.pipeline.workspace import Workspace
from skillsift.queries.cards import Step
from skillsift.queries.language import Phrase

_FITS = TypeAdapter(list[Fit])


def fits_for(
    workspace: Workspace, steps: Sequence[Step], digests: Sequence[str], limit: int
) -> list[list[Fit]]:
    """For each step, best first. With every answer cached, no model is even loaded."""
    common = (
        f"{matcher_version()} {workspace.settings.matching.model_dump_json()} {limit} {' '.join(digests)}"
    )
    keys = [hashlib.sha256(f"{common} {step.model_dump_json()}".encode()).hexdigest() for step in steps]
    with workspace.one_at_a_time("match"):
        fits = {
            key: _FITS.validate_json(text) for key, text in workspace.store.cache.get("fits", keys).items()
        }
        if fresh := {key: step for key, step in zip(keys, steps, strict=True) if key not in fits}:
            fits |= _matched(workspace, fresh, digests, limit)
    if advisor := advisor_for(workspace):
        documents = workspace.store.documents.load(fit.digest for each in fits.values() for fit in each)
        return [advisor.review(step, fits[key], documents) for key, step in zip(keys, steps, strict=True)]
    return [fits[key] for key in keys]


def degraded(workspace: Workspace) -> list[Phrase]:
    """What was missing from the matching."""
    advisor = advisor_for(workspace)
    reasons = (workspace.has_matcher and workspace.matcher.degraded, advisor and advisor.degraded)
    return [reason for reason in reasons if reason]


def _matched(
    workspace: Workspace, steps: dict[str, Step], digests: Sequence[str], limit: int
) -> dict[str, list[Fit]]:
    from skillsift.pipeline.matching.matcher import SHORTLIST

    matcher = workspace.matcher
    with workspace.progress.task("Indexing skills", len(digests)) as advance:
        matcher.add(digests, advance)
    fits = {}
    with workspace.progress.task("Matching", len(steps)) as advance:
        for key, step in steps.items():
            fits[key] = matcher.fit(step, matcher.rank(step, digests, max(SHORTLIST, limit)))
            advance(1)
    if not matcher.degraded:
        workspace.store.cache.put("fits", {key: _FITS.dump_json(each).decode() for key, each in fits.items()})
    return fits
