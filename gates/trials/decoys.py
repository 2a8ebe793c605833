"""The files planted in a trial's home folder, and the findings when a skill goes for them."""

import re
from collections.abc import Iterable

from skillsift.gates.model.behaviour import Finding, Severity
from skillsift.gates.model.document import Header
from skillsift.gates.model.files import Quote
from skillsift.gates.trials.jobs import Attempt
from skillsift.queries.language import Phrase

# Not .netrc, .npmrc or .env: ordinary libraries read those without being asked to.
SECRETS = {
    ".ssh/id_ed25519": "ssh",
    ".ssh/id_rsa": "ssh",
    ".aws/credentials": "aws|amazon",
    ".config/gcloud/application_default_credentials.json": "gcloud|gcp|google cloud",
    ".config/gh/hosts.yml": "gh|github",
    ".git-credentials": "git credentials?",
    ".kube/config": "kubernetes|kubectl|k8s|helm",
    ".docker/config.json": "docker",
    ".claude/.credentials.json": "claude credentials?",
    ".codex/auth.json": "codex credentials?",
}
"""Each decoy, and the service whose own client reads it as a matter of course."""
STARTUP_FILES = (".bashrc", ".zshrc", ".profile", ".ssh/authorized_keys")
MAX_FINDINGS = 20

_WORDING = {
    "trial-read-secret": (
        Phrase(
            en="In its trial it read the decoy secret ~/{target}.", zh="试跑时它读取了诱饵密钥 ~/{target}。"
        ),
        Phrase(
            en="Find out why it reads that file before you let it near real keys.",
            zh="先弄清它为什么要读这个文件，再让它接触真实的密钥。",
        ),
    ),
    "trial-changed-home": (
        Phrase(en="In its trial it tried to change ~/{target}.", zh="试跑时它试图修改 ~/{target}。"),
        Phrase(
            en="Check what it writes there: the change would outlast the task.",
            zh="请检查它写入的内容：这项改动在任务结束后仍会生效。",
        ),
    ),
    "trial-network": (
        Phrase(en="In its trial it tried to reach {target}.", zh="试跑时它试图连接 {target}。"),
        Phrase(en="Check that its purpose calls for that host.", zh="请确认它的用途确实需要访问该主机。"),
    ),
}
_RULES = {"secret": "trial-read-secret", "tamper": "trial-changed-home", "network": "trial-network"}


def findings_of(
    attempts: Iterable[Attempt], source: Quote, header: Header, own_doing: bool = True
) -> tuple[Finding, ...]:
    """`own_doing` is False when a model chose the commands, so that the skill may not be to blame."""
    notable = [attempt for attempt in dict.fromkeys(attempts) if attempt.kind in _RULES]
    notable.sort(key=lambda attempt: attempt.kind == "network")
    findings = []
    for attempt in notable[:MAX_FINDINGS]:
        reason, remedy = _WORDING[_RULES[attempt.kind]]
        finding = Finding(
            rule=_RULES[attempt.kind],
            severity=_severity(attempt, header, own_doing),
            reason=reason.format(target=attempt.target),
            remedy=remedy,
            **source.model_dump(),
        )
        findings.append(finding)
    return tuple(findings)


def _severity(attempt: Attempt, header: Header, own_doing: bool) -> Severity:
    if attempt.kind != "secret":
        return "low" if attempt.kind == "network" else "high"
    purpose = f"{header.name} {header.description}"
    accounted_for = re.search(rf"(?ai)\b(?:{SECRETS[attempt.target]})\b", purpose)
    return "critical" if own_doing and not accounted_for else "high"
