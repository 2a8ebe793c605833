"""Which lines of a text are worth reading as statements, judged by the signals in the text as a whole."""

from collections import defaultdict
from functools import cache

from skillsift.gates.behaviour.rules import reach_in_prose, rules
from skillsift.gates.behaviour.signals import Survey

Needs = dict[str, list[tuple[str, ...]]]
"""The signals that each condition needs, rarest first, under the rarest."""

ALONE = {"concealment"}
"""Leads that no later block can refer back to."""
_EXCUSES = {"consents"}
"""The signals that conditions ask not to find nearby."""

# From less common to more. A signal that is not listed is rarer than all of these.
_COMMON = """
sweep home-config program-file publishes takes home vets clings safeguards scrambled guidance omits
takes-orders every-session executes evades personal doors wholesale tampers approvals complies hands-over
points-to acquits lifts defies valuables stakes discards totality hereabouts builds installs loads deletes
encrypts every-remote irreversible launches elsewhere loosens redirects traps covert planted-key concealment
unasked callout download token posts delete here host run launch send fetches write acts
"""


def leads(page: Survey, ruled_out: frozenset[str] = frozenset(), *, grave_only: bool = True) -> set[str]:
    """The rarest signal of each condition that a text could meet, however its signals are arranged.

    `ruled_out` holds the terms that are known to be false all through the text.
    """
    needs = _possible(page, _needs(ruled_out, grave_only=grave_only, local=False))
    return {lead for lead, choices in needs.items() if any(map(page.has_all, choices))}


def passages(page: Survey, ruled_out: frozenset[str]) -> list[int]:
    """The lines that show a condition about neighbours, where all its signals stand close together."""
    kept: set[int] = set()
    reach = reach_in_prose(computing="!about:computing" in ruled_out)
    for lead, possible in _possible(page, _needs(ruled_out, grave_only=True, local=True)).items():
        # What the whole page lacks is quicker to rule out once than around each line.
        choices = list(filter(page.has_all, possible))
        for line in page.lines([lead]) if choices else ():
            before = max(0, line - reach - 1)
            nearby = page.stretch(before, line + reach)
            if met := {name for needed in choices if nearby.has_all(needed) for name in needed}:
                kept.update(before + row for row in nearby.lines(met | _EXCUSES))
    return sorted(kept)


def _possible(page: Survey, needs: Needs) -> Needs:
    found = ((lead, list(filter(page.may_have, needs[lead]))) for lead in needs if lead in page.possible)
    return {lead: choices for lead, choices in found if choices and lead in page}


@cache
def _needs(ruled_out: frozenset[str], *, grave_only: bool, local: bool) -> Needs:
    needs: Needs = defaultdict(list)
    for needed, ways in _demands(grave_only=grave_only, local=local):
        if any(map(ruled_out.isdisjoint, ways)):
            needs[needed[0]].append(needed)
    return needs


@cache
def _demands(*, grave_only: bool, local: bool) -> list[tuple[tuple[str, ...], list[frozenset[str]]]]:
    """Each set of signals that is needed, with the terms of every condition that needs it."""
    ways: dict[tuple[str, ...], list[frozenset[str]]] = defaultdict(list)
    for rule in rules().values():
        if rule.severity == "critical" or rule.suspects or not grave_only:
            for one in (one for one in rule.conditions if one.is_local == local):
                ways[_rarest_first(one.needed)].append(frozenset(one.terms))
    return list(ways.items())


@cache
def _rarest_first(names: frozenset[str]) -> tuple[str, ...]:
    rank = {name: at for at, name in enumerate(_COMMON.split(), 1)}
    return tuple(sorted(names, key=lambda name: (rank.get(name, 0), name)))
