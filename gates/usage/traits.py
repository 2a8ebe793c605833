"""A skill's category, tools and pairings, as its frontmatter declares them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from skillsift.gates.model.document import Header

Strength = Literal["required", "recommended", "optional"]

_STRENGTHS: dict[str, Strength] = {name: name for name in get_args(Strength)}


@dataclass(frozen=True)
class Traits:
    category: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    pairs: Mapping[str, Strength] = field(default_factory=dict)

    def holds(self, domain: str) -> bool:
        """`data-analysis` holds `data`, but `database` doesn't."""
        wanted = _spaced(domain)
        return bool(wanted.strip()) and any(wanted in _spaced(each) for each in self.category)


def traits_of(header: Header) -> Traits:
    """Keys under `metadata` win over the same keys at the top."""
    metadata = _table(header.fields.get("metadata"))
    fields = header.fields | _table(metadata.get("openclaw")) | metadata
    return Traits(
        category=_names(fields.get("category") or fields.get("categories")),
        tools=_names(fields.get("tools")) + _names(_table(fields.get("requires")).get("bins")),
        pairs=_pairs(fields.get("pairs-with") or fields.get("pairs")),
    )


def _spaced(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+", text.casefold())))


def _table(value: object) -> dict[str, object]:
    entries = value.items() if isinstance(value, dict) else ()
    return {str(key).lower().replace("_", "-"): each for key, each in entries}


def _names(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else re.split("[,，]", value) if isinstance(value, str) else []
    return tuple(item.strip() for item in items if isinstance(item, str) and item.strip())


def _pairs(value: object) -> dict[str, Strength]:
    """A mapping of names to strengths, a list of `{skill, strength}`, or bare names: recommended."""
    declared: dict[object, object] = dict(value) if isinstance(value, dict) else dict.fromkeys(_names(value))
    for entry in map(_table, value if isinstance(value, list) else []):
        if isinstance(entry.get("skill"), str):
            declared[entry["skill"]] = entry.get("strength")
    return {str(name): _STRENGTHS.get(str(how).lower(), "recommended") for name, how in declared.items()}
