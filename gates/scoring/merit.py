"""The points that a skill's own files earn: safety, evidence and ease."""

from skillsift.gates.model.behaviour import PowerKind, Severity
from skillsift.gates.model.record import TrustRecord
from skillsift.gates.model.requirements import Dependency
from skillsift.gates.model.score import Part, ScoreLine
from skillsift.gates.model.substance import Substance
from skillsift.queries.language import Phrase

POWER_COSTS: dict[PowerKind, float] = {
    "uploads": 3,
    "system": 1.5,
    "automatic": 1.5,
    "secrets": 1,
    "outside-write": 1,
    "installs": 0.5,
    "network": 0.5,
}
FINDING_COSTS: dict[Severity, float] = {"info": 0, "low": 0.25, "medium": 1.5, "high": 3, "critical": 4}
_NEEDS_CONSENT = ("uploads", "outside-write", "system")

_ACCESS = Phrase(en="Access", zh="所需权限")
_FINDINGS = Phrase(en="Findings", zh="安全发现")
_CONSENT = Phrase(en="Asks first", zh="事先征求同意")
_FILES = Phrase(en="Shown in its files", zh="文件佐证")
_TRIAL = Phrase(en="Trial", zh="试跑")
_SET_UP = Phrase(en="Set-up", zh="准备工作")
_STEADY = Phrase(en="Steady output", zh="输出稳定")
_ERRORS = Phrase(en="Explains errors", zh="错误说明")


def line(part: Part, signal: Phrase, points: float | None, out_of: float, en: str, zh: str) -> ScoreLine:
    earned = None if points is None else max(points, 0)
    return ScoreLine(part=part, signal=signal, points=earned, out_of=out_of, reason=Phrase(en=en, zh=zh))


def merit_lines(record: TrustRecord, substance: Substance) -> list[ScoreLine]:
    return [
        _access(record),
        _findings(record),
        _consent(record, substance),
        _files(record, substance),
        _trial(record),
        _set_up(record),
        _steady(record, substance),
        _errors(record, substance),
    ]


def _access(record: TrustRecord) -> ScoreLine:
    powers = (*record.permissions, *record.external_actions)
    costly = {power.kind: power.text for power in powers if power.kind in POWER_COSTS}
    if not costly:
        return line("safety", _ACCESS, 8, 8, "it needs nothing beyond local files", "只需要访问本地文件")
    reason = Phrase.join(costly[kind] for kind in POWER_COSTS if kind in costly)
    return line("safety", _ACCESS, 8 - sum(POWER_COSTS[kind] for kind in costly), 8, reason.en, reason.zh)


def _findings(record: TrustRecord) -> ScoreLine:
    if record.installation_safety_check == "incomplete":
        return line("safety", _FINDINGS, None, 4, "not every file could be checked", "有些文件无法检查")
    # A rule counts once, so that a long skill does not lose for saying one thing twice.
    rules = {(each.rule, each.severity) for each in record.findings if FINDING_COSTS[each.severity]}
    if not rules:
        return line("safety", _FINDINGS, 4, 4, "nothing of concern was found", "未发现值得担心的内容")
    names = sorted({rule for rule, _ in rules})
    points = 4 - sum(FINDING_COSTS[severity] for _, severity in rules)
    return line("safety", _FINDINGS, points, 4, f"found: {', '.join(names)}", f"发现：{'、'.join(names)}")


def _consent(record: TrustRecord, substance: Substance) -> ScoreLine:
    if not any(power.kind in _NEEDS_CONSENT for power in (*record.permissions, *record.external_actions)):
        return line("safety", _CONSENT, 3, 3, "it does nothing that needs consent", "没有需要征求同意的操作")
    if substance.asks_first:
        return line("safety", _CONSENT, 3, 3, "it asks before it acts", "行动前会先征求同意")
    if substance.safe_modes:
        return line(
            "safety", _CONSENT, 1.5, 3, "it has a safe mode, but does not ask", "有安全模式，但不会先询问"
        )
    return line("safety", _CONSENT, 0, 3, "it acts without asking", "不经询问就会行动")


def _files(record: TrustRecord, substance: Substance) -> ScoreLine:
    points, shown = 5, [Phrase(en="its contents back its claim", zh="内容与其声明相符")]
    if substance.shows_examples:
        points += 2
        shown.append(Phrase(en="it has worked examples", zh="有完整示例"))
    if record.instructions_only:
        points += 2
        shown.append(Phrase(en="it has no code to test", zh="没有需要测试的代码"))
    elif substance.has_tests:
        points += 2
        shown.append(Phrase(en="it has tests", zh="自带测试"))
    reason = Phrase.join(shown)
    return line("evidence", _FILES, points, 9, reason.en, reason.zh)


def _trial(record: TrustRecord) -> ScoreLine:
    if record.safe_trial == "pass":
        return line("evidence", _TRIAL, 6, 6, "a safe trial passed", "安全试跑通过")
    if record.safe_trial == "fail":
        return line("evidence", _TRIAL, 0, 6, "its trial failed", "试跑未通过")
    if not record.instructions_only:
        return line("evidence", _TRIAL, None, 6, "it has not been tried", "尚未试跑")
    # With nothing to run, it neither wins nor loses against a rival's trial.
    read = line("evidence", _TRIAL, 4, 6, "instructions only, fully read", "仅含说明文字，已完整阅读")
    return read.model_copy(update={"span": (0, 6)})


def _set_up(record: TrustRecord) -> ScoreLine:
    costs = {each.name: cost for each in record.dependencies if (cost := _set_up_cost(each))}
    if not costs:
        return line("ease", _SET_UP, 6, 6, "nothing to set up", "无需额外准备")
    names = sorted(costs, key=lambda name: -costs[name])[:6]
    return line(
        "ease", _SET_UP, 6 - sum(costs.values()), 6, f"needs {', '.join(names)}", f"需要 {'、'.join(names)}"
    )


def _set_up_cost(dependency: Dependency) -> float:
    if not dependency.mandatory or dependency.status == "verified":
        return 0
    return 3 if dependency.paid else 1.5 if dependency.kind in ("key", "account", "mcp") else 0.5


def _steady(record: TrustRecord, substance: Substance) -> ScoreLine:
    if substance.shows_examples or substance.has_tests or record.safe_trial == "pass":
        return line(
            "ease",
            _STEADY,
            2,
            2,
            "examples, tests or a trial show its output",
            "有示例、测试或试跑可印证输出",
        )
    return line("ease", _STEADY, 1, 2, "nothing shows what its output looks like", "没有内容说明输出是什么样")


def _errors(record: TrustRecord, substance: Substance) -> ScoreLine:
    if substance.explains_errors:
        return line("ease", _ERRORS, 2, 2, "it says what to do when things go wrong", "说明了出错时怎么办")
    if record.instructions_only and not any(each.mandatory for each in record.dependencies):
        return line("ease", _ERRORS, 2, 2, "it runs nothing that could fail", "不运行任何可能出错的程序")
    return line("ease", _ERRORS, 0, 2, "it says nothing of errors", "没有说明如何处理错误")
