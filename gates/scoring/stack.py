"""The smallest set of skills that covers the steps."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

EXACT_STEPS = 12

Cost = tuple[float, ...]


@dataclass(frozen=True)
class Option:
    identity: str
    merit: Mapping[int, float]
    """Its score for each step that it may cover."""
    installed: bool = False
    confirmed: bool = False


def cost(option: Option, steps: Collection[int]) -> Cost:
    """Costs add up across a stack, and earlier entries outrank later ones.

    Once the size is fixed, fewer steps covered in all means less overlap.
    """
    merits = [merit for step, merit in option.merit.items() if step in steps]
    unproven = option.installed and not option.confirmed
    return not option.installed, unproven, 1, len(merits), -sum(merits) / len(merits)


def cover(options: Sequence[Option], steps: Collection[int]) -> tuple[list[Option], bool]:
    """The cheapest options that cover each of the steps that any covers, and whether that is proven."""
    useful = [option for option in options if not option.merit.keys().isdisjoint(steps)]
    coverable = sorted({step for option in useful for step in option.merit if step in steps})
    if len(coverable) <= EXACT_STEPS:
        return _exact(useful, coverable), True
    return _greedy(useful, coverable), False


def _exact(options: Sequence[Option], steps: Sequence[int]) -> list[Option]:
    priced = [
        (sum(1 << bit for bit, step in enumerate(steps) if step in option.merit), cost(option, steps), option)
        for option in options
    ]
    best: dict[int, tuple[Cost, list[Option]]] = {0: ((0,) * 5, [])}
    everything = (1 << len(steps)) - 1
    for covered in range(everything):
        if covered not in best:
            continue
        spent, chosen = best[covered]
        first_open = ~covered & (covered + 1)
        for mask, price, option in priced:
            if mask & first_open:
                total = tuple(a + b for a, b in zip(spent, price, strict=True))
                if covered | mask not in best or total < best[covered | mask][0]:
                    best[covered | mask] = total, [*chosen, option]
    return best[everything][1]


def _greedy(options: Sequence[Option], steps: Sequence[int]) -> list[Option]:
    chosen: list[Option] = []
    open_steps = set(steps)
    while open_steps:
        useful = (option for option in options if open_steps & option.merit.keys())
        chosen.append(
            min(useful, key=lambda o: (not o.installed, -len(open_steps & o.merit.keys()), cost(o, steps)))
        )
        open_steps -= chosen[-1].merit.keys()
    for option in sorted(chosen, key=lambda option: option.installed):
        others = [other for other in chosen if other is not option]
        if all(any(step in other.merit for other in others) for step in steps):
            chosen = others
    return chosen
