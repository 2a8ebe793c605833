"""What the use-time commands share: reading weights and lists from flags, and printing."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from skillsift.pipeline.cli.console import emit
from skillsift.pipeline.cli.options import Shared
from skillsift.pipeline.errors import InputError

if TYPE_CHECKING:
    from skillsift.queries.language import Language
    from skillsift.reports.page import Page


def split(values: Sequence[str] | None) -> tuple[str, ...]:
    """A repeatable flag may also hold a list with commas."""
    return tuple(part.strip() for value in values or () for part in value.split(",") if part.strip())


def named_weights(values: Sequence[str] | None, names: Collection[str]) -> dict[str, float]:
    from skillsift.pipeline.usage.settings import Weight
    from skillsift.pipeline.userfiles import validated

    given = {
        name.strip().lower(): weight for name, _, weight in (part.partition("=") for part in split(values))
    }
    if given.keys() - set(names):
        raise InputError(f"--weights takes NAME=NUMBER, where NAME is one of: {', '.join(names)}.")
    return validated(dict[str, Weight], given, "--weights")


def refuse_sarif(shared: Shared) -> None:
    if shared.format == "sarif":
        raise InputError(
            "SARIF holds findings, and this command has none. Choose text, json, markdown or html."
        )


def show(shared: Shared, language: "Language", data: Mapping[str, Any], page: "Page") -> None:
    from skillsift.reports.data import as_json
    from skillsift.reports.page import draw

    emit(as_json(data) if shared.format == "json" else draw(page, shared.format, shared.view(language)))
