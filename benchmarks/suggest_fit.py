"""Fit the keyword weights of gates/usage/keywords.py on the tuning prompts, by logistic regression."""

import argparse
import random
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from suggest_prompts import Prompt, entries_of, folders_of, index_of, prompts_of

from skillsift.gates.usage.keywords import signals_of
from skillsift.gates.usage.triggers import NEEDS_CONTEXT_BELOW
from skillsift.pipeline.usage.indexing import Entry

Array = NDArray[np.float64]

TUNING = ("tuning", "tuning-2")
NOISE = 0.015
"""The share of needless suggestions that the threshold is set for. Unseen prompts draw more."""
RIDGE = 0.1
WRONG_SKILL = 0.1
"""A second suggestion beside the right one is a far smaller fault than one where none is needed."""
FEW = 6


class Case(NamedTuple):
    needed: bool
    signals: list[dict[str, float]]
    right: list[bool]
    weight: float


def cases_of(entries: list[Entry], prompts: list[Prompt], weight: float = 1) -> list[Case]:
    index, cases = index_of(entries), []
    for prompt in prompts:
        reading = index.read(prompt.text)
        found = {each.key: signals_of(reading, reading.passages[0], each.triggers) for each in entries}
        near = {key: signals for key, (signals, words) in found.items() if words}
        cases.append(
            Case(bool(prompt.skills), [*near.values()], [key in prompt.skills for key in near], weight)
        )
    return cases


def among_few(entries: list[Entry], prompts: list[Prompt]) -> list[Case]:
    """The same prompts with a handful of skills installed, where rarity tells little."""
    shuffled, cases = random.Random(0).sample(entries, len(entries)), []
    for start in range(0, len(shuffled), FEW):
        few = shuffled[start : start + FEW]
        keys = {each.key for each in few}
        cases += cases_of(few, [each for each in prompts if not each.skills or each.skills & keys], 0.3)
    return cases


def fit(cases: list[Case]) -> dict[str, float]:
    names = list(next(case.signals[0] for case in cases if case.signals))
    x = np.array([[row[name] for name in names] for case in cases for row in case.signals], dtype=float)
    y = np.array([right for case in cases for right in case.right], dtype=float)
    counts = np.array(
        [c.weight * (WRONG_SKILL if c.needed and not ok else 1) for c in cases for ok in c.right]
    )
    weights: Array = np.zeros(len(names))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (counts * p * (1 - p))) @ x + RIDGE * np.eye(len(names))
        weights -= np.linalg.solve(curvature, x.T @ (counts * (p - y)) + RIDGE * weights)
    return dict(zip(names, map(float, weights), strict=True))


def evidence(case: Case, weights: dict[str, float]) -> list[tuple[float, bool]]:
    sums = (sum(weight * row[name] for name, weight in weights.items()) for row in case.signals)
    return sorted(zip(sums, case.right, strict=True), reverse=True)[:3]


def threshold(cases: list[Case], weights: dict[str, float]) -> float:
    tops = [max(evidence(case, weights), default=(-99, False))[0] for case in cases if not case.needed]
    return float(np.quantile(tops, 1 - NOISE))


def recall(cases: list[Case], weights: dict[str, float], above: float) -> float:
    needed = [evidence(case, weights) for case in cases if case.needed]
    return sum(any(right and value > above for value, right in top) for top in needed) / len(needed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of OWNER/NAME checkouts")
    corpus = parser.parse_args().corpus
    sets = {
        name: (entries_of(folders_of(name, corpus)), prompts_of(name) + prompts_of("tuning-routine"))
        for name in TUNING
    }
    whole = {name: cases_of(*each) for name, each in sets.items()}
    few = {name: among_few(*each) for name, each in sets.items()}
    for name, other in (TUNING, TUNING[::-1]):
        weights = fit(whole[other] + few[other])
        found = recall(whole[name], weights, threshold(whole[name], weights))
        print(f"fitted on {other}: {found:.1%} found in {name} at {NOISE:.1%} noise")
    cases, few_cases = ([case for name in TUNING for case in each[name]] for each in (whole, few))
    weights = fit(cases + few_cases)
    cut = threshold(cases, weights)
    found, found_among_few = recall(cases, weights, cut), recall(few_cases, weights, cut)
    print(f"fitted on both: {found:.1%} found, and {found_among_few:.1%} with {FEW} skills installed")
    weights["bias"] += log(NEEDS_CONTEXT_BELOW / (1 - NEEDS_CONTEXT_BELOW)) - cut
    print("WEIGHTS =", {name: round(weight, 2) for name, weight in weights.items()})


if __name__ == "__main__":
    main()
