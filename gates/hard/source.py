"""Is the skill really where it is said to be, at a version that can be pinned?"""

from skillsift.gates.model.origin import Origin
from skillsift.gates.model.verdict import GateResult, Policy, Subject
from skillsift.queries.language import Phrase

_PINNED = {
    "git": Phrase(en="Read at an exact commit of its repository.", zh="已在其仓库的确切提交上读取。"),
    "local": Phrase(en="Read from a folder on this machine.", zh="已从本机文件夹读取。"),
    "registry": Phrase(
        en="Read at a registry version, pinned by its digest.", zh="已按注册表版本读取，并以摘要锁定。"
    ),
}
_GONE = GateResult(
    result="fail",
    code="not-in-repository",
    reason=Phrase(en="It is listed, but is not in its repository.", zh="注册表列出了它，但仓库里并没有。"),
    remedy=Phrase(
        en="Use its successor if it has one, or another skill.", zh="如有后继版本请改用，否则换一个技能。"
    ),
)
_UNKNOWN = GateResult(
    result="unresolved",
    code="origin-unknown",
    reason=Phrase(en="Its origin or exact version can't be established.", zh="无法确定它的来源或确切版本。"),
    remedy=Phrase(
        en="Run `skillsift check` on its repository once that can be reached.",
        zh="等仓库可以访问后，对它运行 `skillsift check`。",
    ),
)


def judge(subject: Subject, policy: Policy) -> GateResult:
    return judge_origin(subject.origin)


def judge_origin(origin: Origin) -> GateResult:
    if origin.status == "verified" and (origin.revision or origin.kind == "local"):
        return GateResult(result="pass", code=f"pinned-{origin.kind}", reason=_PINNED[origin.kind])
    result = _GONE if origin.status == "missing" else _UNKNOWN
    return result.model_copy(update={"reason": origin.detail or result.reason})
