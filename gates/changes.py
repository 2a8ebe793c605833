"""What changed for a watch. Skills are followed by key and compared by fingerprint."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from skillsift.gates.diffs import changed_files, diff_between
from skillsift.gates.model.change import Baseline, Change, Seen
from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.run import Run
from skillsift.gates.model.verdict import LABEL_NAMES, LABELS
from skillsift.gates.scoring.selection import objection
from skillsift.queries.language import Phrase

_NEW = Phrase(en="A new candidate, labelled {label}.", zh="新出现的候选技能，标签为“{label}”。")
_CONTENT = Phrase(
    en="Its files, or a required skill's, changed, and it was vetted again.",
    zh="它或它所依赖技能的文件有变动，已重新审查。",
)
_LABEL = Phrase(en="Its label went from {before} to {after}.", zh="它的标签从“{before}”变为“{after}”。")
_REPLACED = Phrase(en="It replaces {old} for “{need}”.", zh="它取代 {old} 来完成“{need}”。")
_NOW_SERVED = Phrase(
    en="It now serves “{need}”, which had no skill.", zh="原本没有技能可用的“{need}”现在由它完成。"
)
_UNSERVED = Phrase(
    en="It is no longer recommended, and nothing serves “{need}”.",
    zh="不再推荐它，“{need}”目前没有技能可用。",
)


@dataclass(frozen=True)
class Sight:
    """What tonight's run could see of a watch's skills."""

    records: Sequence[TrustRecord]
    places: Mapping[str, str]
    gone: Mapping[str, Phrase]
    """Keys that are known to be gone, and how that is known."""
    unreachable: Collection[str]
    """Keys that an outage hid. What was known of them stands."""
    texts: Mapping[str, str]
    """By digest, for old files and new."""


def compare(watch: str, before: Baseline | None, run: Run, sight: Sight) -> tuple[list[Change], Baseline]:
    """The changes, and what to remember for next time. A first run has nothing to differ from."""
    old = before or Baseline()
    kept = {key: seen for key, seen in old.skills.items() if key not in sight.gone}
    skills = kept | {record.key: _seen(record, sight.places.get(record.key)) for record in sight.records}
    primaries = primaries_of(run)
    primaries |= {
        need: key for need, key in old.primaries.items() if need in primaries and key in sight.unreachable
    }
    after = Baseline(skills=skills, primaries=primaries)
    if before is None:
        return [], after
    return list(_Comparison(watch, before, after, sight).changes()), after


def primaries_of(run: Run) -> dict[str, str | None]:
    keys = {record.identity: record.key for record in run.records}
    chosen = [each for each in (run.stack.skills if run.stack else ()) if each.role != "alternative"]
    by_step = {index: keys[each.identity] for each in chosen for index in each.steps}
    return {step.need: by_step.get(index) for index, step in enumerate(run.steps)}


@dataclass(frozen=True)
class _Comparison:
    watch: str
    before: Baseline
    after: Baseline
    sight: Sight

    def changes(self) -> Iterator[Change]:
        recommended = set(self.before.primaries.values())
        for key, why in self.sight.gone.items():
            yield self._change("gone", self.before.skills[key], True, why)
        for record in self.sight.records:
            now, then = self.after.skills[record.key], self.before.skills.get(record.key)
            if then is None:
                yield self._change("new", now, False, _NEW.format(label=LABEL_NAMES[record.label]))
                continue
            if None not in (then.fingerprint, now.fingerprint) and then.files != now.files:
                yield self._content(record, then, now, record.key in recommended)
            if then.label != now.label:
                fell = LABELS.index(now.label) > LABELS.index(then.label)
                reasons = [] if record.installable else [objection(record)[0]]
                detail = Phrase.join(
                    [_LABEL.format(before=LABEL_NAMES[then.label], after=LABEL_NAMES[now.label]), *reasons],
                    " ",
                    "",
                )
                yield self._change("label", now, fell, detail, before=then.label, after=now.label)
        for need, primary in self.after.primaries.items():
            if self.before.primaries.get(need, primary) != primary:
                yield self._stack(need, self.before.primaries[need], primary)

    def _content(self, record: TrustRecord, then: Seen, now: Seen, recommended: bool) -> Change:
        return self._change(
            "content",
            now,
            recommended,
            _CONTENT,
            before=then.fingerprint,
            after=now.fingerprint,
            files=changed_files(then.files, now.files),
            diff=diff_between(then.files, now.files, self.sight.texts) if recommended else None,
            new_powers=[power.text for power in record.permissions if power.kind not in then.powers],
            new_hosts=[host for host in now.hosts if host not in then.hosts],
            new_dependencies=[name for name in now.dependencies if name not in then.dependencies],
        )

    def _stack(self, need: str, old_key: str | None, new_key: str | None) -> Change:
        old, new = self.before.skills.get(old_key or ""), self.after.skills.get(new_key or "")
        wording = _REPLACED if old and new else _NOW_SERVED if new else _UNSERVED
        skill = new or old
        assert skill, "a recommendation that differs has a skill on one side at least"
        detail = wording.format(old=old and old.name, need=need)
        identities = {"before": old and old.origin.identity, "after": new and new.origin.identity}
        return self._change("stack", skill, True, detail, **identities)

    def _change(self, kind: str, skill: Seen, attention: bool, detail: Phrase, **more: Any) -> Change:
        about = {"identity": skill.origin.identity, "key": skill.origin.key, "name": skill.name}
        return Change.model_validate(
            {"kind": kind, "watch": self.watch, "attention": attention, "detail": detail} | about | more
        )


def _seen(record: TrustRecord, place: str | None) -> Seen:
    reaching = (
        power for power in record.permissions if power.kind in ("network", "uploads", "outside-write")
    )
    return Seen(
        origin=record.origin,
        name=record.name,
        label=record.label,
        fingerprint=record.file_fingerprint,
        files={file.path: (file.mode, file.digest) for file in record.all_files.values()},
        powers=tuple(power.kind for power in record.permissions),
        hosts=tuple(sorted({target for power in reaching for target in power.targets})),
        dependencies=tuple(sorted({need.name for need in record.dependencies})),
        place=place,
    )
