"""Steps and their queries, kept from one run to the next where they are slow to work out."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from pydantic import TypeAdapter

from skillsift.pipeline.store.cache import Cache
from skillsift.pipeline.versions import matcher_version
from skillsift.queries.cards import Query, Step, StepCard
from skillsift.queries.families import queries_for
from skillsift.queries.needs import plan_step
from skillsift.queries.tokens import has_chinese

T = TypeVar("T")


def step_for(cache: Cache | None, need: str, card: StepCard | None) -> Step:
    asked = f"step {card.model_dump_json() if card else ''} {need}"
    return _kept(cache, asked, Step, lambda: plan_step(need, card))


def queries_of(cache: Cache | None, step: Step) -> list[Query]:
    return _kept(cache, f"queries {step.model_dump_json()}", list[Query], lambda: list(queries_for(step)))


def _kept(cache: Cache | None, asked: str, kind: type[T], make: Callable[[], T]) -> T:
    """Only Chinese is worth keeping: reading it loads a segmenter and a dictionary, for half a second."""
    if cache is None or not has_chinese(asked):
        return make()
    key, adapter = hashlib.sha256(f"{matcher_version()} {asked}".encode()).hexdigest(), TypeAdapter(kind)
    if stored := cache.get("plan", [key]):
        return adapter.validate_json(stored[key])
    made = make()
    cache.put("plan", {key: adapter.dump_json(made).decode()})
    return made
