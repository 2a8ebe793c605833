"""What a watch remembers between runs, and what it reports."""

from typing import Literal

from skillsift.gates.model.origin import Origin
from skillsift.gates.model.run import Run
from skillsift.gates.model.verdict import Label
from skillsift.queries.language import Phrase, Value


class Seen(Value):
    """One skill, as a watch last saw it."""

    origin: Origin
    name: str
    label: Label
    fingerprint: str | None
    files: dict[str, tuple[str, str]] = {}
    """Each path's mode and digest."""
    powers: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    dependencies: tuple[str, ...] = ()
    place: str | None = None
    """The `from` entry that held it; None if a source found it."""


class Baseline(Value):
    skills: dict[str, Seen] = {}
    """By key."""
    primaries: dict[str, str | None] = {}
    """For each need, the key of the skill that was recommended."""


class Change(Value):
    kind: Literal["new", "gone", "content", "label", "stack"]
    identity: str
    key: str
    name: str
    watch: str
    attention: bool
    detail: Phrase
    before: str | None = None
    after: str | None = None
    """Fingerprints for `content`, labels for `label`, and identities for `stack`."""
    files: tuple[str, ...] = ()
    diff: str | None = None
    new_powers: tuple[Phrase, ...] = ()
    new_hosts: tuple[str, ...] = ()
    new_dependencies: tuple[str, ...] = ()


class Watched(Value):
    """One watch's part in a batch."""

    name: str
    report: str
    """The file name of its report, less the suffix."""
    run: Run
    is_first: bool
    changes: tuple[Change, ...] = ()
    last_known: tuple[str, ...] = ()
    """The names of recommended skills that an outage hid."""
    notices: tuple[Phrase, ...] = ()
    """What needs attention though nothing changed: an outage, or a waiver about to lapse."""
