"""Signals to a value. The weights are fitted by benchmarks/matching_tune.py, on the tuning needs only."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

Mode = Literal["words", "default", "multilingual"]

WEIGHTS = Path(__file__).with_name("weights.toml")


@dataclass(frozen=True, slots=True)
class Scale:
    order: Mapping[str, float]
    """Which of a step's candidates is the better one."""
    enough: Mapping[str, float]
    """Whether a candidate serves the step at all: it does when the sum is above zero."""


@cache
def scale_for(mode: Mode) -> Scale:
    return Scale(**tomllib.loads(WEIGHTS.read_text(encoding="utf-8"))[mode])


def weighed(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weight * (1.0 if name == "bias" else signals[name]) for name, weight in weights.items())


def squashed(score: float) -> float:
    """Into 0 to 1. It is left straight in between, so that a tenth means as much at 0.8 as at 0.4."""
    if score > 0.9:
        return 0.9 + 0.1 * math.tanh((score - 0.9) / 0.2)
    return score if score > 0.1 else 0.1 * math.exp(max(-30.0, (score - 0.1) / 0.1))
