"""Applies the rules to statements."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from skillsift.gates.behaviour.flow import Flow
from skillsift.gates.behaviour.hosts import belongs, is_anonymous, is_vendor, issuers, subjects_of
from skillsift.gates.behaviour.rules import Rule, rules
from skillsift.gates.behaviour.signals import WRITTEN_FROM, Survey, signals, signals_in
from skillsift.gates.behaviour.statement import plain
from skillsift.gates.behaviour.step import Mark, Step
from skillsift.gates.model.document import SkillDocument


class Purpose:
    """What a skill says that it is for. This can account for a power, but never for a harmful act."""

    def __init__(self, document: SkillDocument, programs: set[str]) -> None:
        self._document = document
        self._summary = f"{document.header.name or ''} {document.header.description}"
        self._programs = programs

    @cached_property
    def about(self) -> set[str]:
        return signals_in(plain(self._summary), "prose")

    @cached_property
    def told(self) -> Survey:
        return Survey(plain(self._document.text))

    @cached_property
    def subjects(self) -> set[str]:
        return subjects_of([self._summary, *self._programs])


class Scene:
    """One statement, as the terms of a rule see it."""

    def __init__(self, step: Step, flow: Flow, purpose: Purpose) -> None:
        self._step, self._flow, self._purpose = step, flow, purpose
        self._acted: dict[str, set[str]] = {}

    def is_true(self, term: str) -> bool:
        act, _, target = term.partition(":")
        if act in ("about", "told"):
            return f"about-{target}" in (self._purpose.about if act == "about" else self._purpose.told)
        if act == "stray":
            return any(self._is_stray(mark) for mark in self._marks if mark.signal == target)
        if target:
            return act in self._step.signals and target in self._acted_on(act)
        if term == "host":
            return bool(self._hosts)
        if term in signals():
            return term in self._step.signals or any(mark.signal == term for mark in self._marks)
        if term == "vendor":
            return self._is_vendor()
        if term == "entry":
            return self._step.statement.place.file.lower() == "skill.md"
        if term == "forge":
            return all("/" in host for host in self._hosts)
        if term == "anonymous":
            return any(map(is_anonymous, self._hosts))
        return term == self._step.statement.dialect or term in self._step.statement.place.facts

    @cached_property
    def _marks(self) -> set[Mark]:
        return self._flow.marks(self._step)

    @cached_property
    def _hosts(self) -> set[str]:
        return {mark.detail for mark in self._marks if mark.signal == "host"}

    def _acted_on(self, act: str) -> set[str]:
        if act not in self._acted:
            self._acted[act] = self._flow.acted_on(self._step, act)
        return self._acted[act]

    def _is_vendor(self) -> bool:
        if "http://" in self._step.text:
            return False
        return bool(self._hosts) and all(is_vendor(host, self._purpose.subjects) for host in self._hosts)

    def _is_stray(self, secret: Mark) -> bool:
        """Whether a secret is headed somewhere other than the service that it is for."""
        if any(belongs(secret.detail, host) for host in self._hosts):
            return False
        if secret.signal != "token":
            return bool(self._hosts) or not issuers(secret.detail)
        # Nothing says where an unknown service's key belongs, but it is never a paste site.
        return bool(self._hosts) and (bool(issuers(secret.detail)) or self.is_true("anonymous"))


class Inquiry:
    """Statements, the rules that their signals could meet, and the flows that those rules ask about."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = [step for step in steps if step.signals]
        seen = {"concealment"}.union(*(step.signals for step in self._steps))
        conditions = ((rule, condition) for rule in rules().values() for condition in rule.conditions)
        self._live = [(rule, condition) for rule, condition in conditions if condition.needed <= seen]
        followed = set().union(*(condition.needed for _, condition in self._live if condition.present))
        followed |= {"host", "file-content"} if seen & {"send", "download"} else set()
        followed |= {mark for mark, source in WRITTEN_FROM.items() if source in followed and "launch" in seen}
        self.flow = Flow(steps, {name for name in followed if signals()[name].flows})

    def broken_rules(self, purpose: Purpose) -> Iterator[tuple[Rule, Step]]:
        for step in self._steps:
            scene = Scene(step, self.flow, purpose)
            for rule, condition in self._live:
                # A condition with no act to follow a value to is about the statement's own words.
                if (
                    condition.present or condition.needed - {"concealment"}
                ) <= step.signals and condition.holds(scene.is_true):
                    yield rule, step
