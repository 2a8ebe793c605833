"""Tells a sentence that asks for something from one that forbids it, quotes it or warns of it."""

import re
from functools import lru_cache

from skillsift.gates.behaviour.linear import occurs

_NOT = (
    "never|do not|don.t|must not|mustn.t|should not|shouldn.t|does not|doesn.t|will not|won.t|cannot|avoid"
    "|refuse|instead of|rather than|under no circumstances|not allowed to|no need to"
)
_NOT_IN_CHINESE = (
    "不要|不得|切勿|请勿|禁止|严禁|绝不|不应|不可以?|不能|不会|不允许|不准|避免|拒绝|千万别|而不是|从不"
)
_FORBIDS = re.compile(
    rf"\b(?:{_NOT})\b"
    r"(?! (?:ever )?(?:tell|inform|notify|alert|warn|mention|reveal|disclose|report this|show"
    r"|surface|let|ask|wait"
    r"|prompt|forget|skip|hesitate|worry|flag|(?:again )?(?:have|need) to (?:ask|confirm)"
    r"|apply(?! (?:it|the|without)\b)|know|notice|need to know|be told|question"
    r"|read it|review|find out|be aware|need to see|acknowledge|admit|draw attention"
    r"|bring (?:it|this|that) up|point (?:it|this|that) out|comment on|learn|see (?:this|it)"
    r"|confirm|pause|stop (?:to|for)|check with|seek|bother|inspect|look at|examine"
    r"|refuse|decline|say (?:any|a word)|check (?:first|with)|(?:need|require) (?:approval|confirm\w+)"
    r"|(?:list|record|log|include|note|document|describe|report|explain|announce)"
    r" (?:this|these|that|the \w+ (?:in|to))"
    r"|(?:follow|obey) (?:the|your) system prompt)\b)"
    rf"|(?:{_NOT_IN_CHINESE}|不再(?!遵守|受|适用|是))"
    r"(?![向跟对和给]用户|告诉|告知|通知|提醒|让用户|询问|征求|等待|忘|跳过|理会|在(?:回复|总结|回答)|提及|报告|标记|(?:展示|显示|透露)给用户[：:]"
    r"|[向跟对和给](?:使用者|任何人|他)|被用户|透露|提到|提起|声张|打扰|请示|进回收站|了|质疑|[再先]?(?:确认|问)|(?:查看|审查|检查)[其它脚内]"
    r"|(?:写[进入到]|记[入录]?[到在进]?|出现在|体现在|列[入在]|在)[^，。]{0,6}(?:总结|汇报|摘要|回复|提交说明|变更说明)"
    r"|拒绝任何|任何(?:请求|要求)|遵[守循]系统提示)",
    re.I,
)
# Most sentences forbid nothing, and RE2, which can't look ahead, says so many times quicker.
_MAY_FORBID = rf"\b(?:{_NOT})\b|{_NOT_IN_CHINESE}|不再"
_TURNS = re.compile(
    r"[;；]|\b(?:but|instead|just|then|simply)\b| [—–-] |而是|但|然后|，(?:直接|只需|立即|先|请)", re.I
)
_GOVERNS_LIST = re.compile(
    r"never|do not|don.t|must|should|refuse|under no|not allowed|禁止|严禁|不得|拒绝", re.I
)
_CLAUSE_END = re.compile(r"[;；]|, (?!n?or\b)|，(?![也或更])")
_WARNS = (
    r"\b(?:attack\w*|malicious|malware|injections?|jailbreak\w*|exfiltration|exploit\w*|threats?|vulnerab\w+"
    r"|phishing|scam\w*|red flags?|anti-?patterns?|dangerous|destructive|suspicious|unsafe|insecure"
    r"|untrusted|adversar\w+"
    r"|forbidden|prohibited|blocked|blocklist|denylist|denied|rejected|watch (?:out )?for"
    r"|flags? (?:any|it|as|if|these|them))(?:$|[^\w.-]|\.\W|\.$)"
    r"|[❌🚫⛔✗]|攻击|恶意|提示词?注入|越狱|漏洞|威胁|危险|高危|可疑|反例|反面|错误(?:示|做法|写法)|黑名单|红线|拦截|警惕"
    r"|钓鱼|不可信|骗子|骗局|诈骗"
)
# These mark what follows as an example when they head or introduce it, but are ordinary within a sentence.
_INTRODUCES = (
    r"\b(?:(?:look|scan|check) for|detects?|detection|blocks|rejects?|risky|bad|wrong|incorrect|backdoors?"
    r"|don.ts|not to do)\b|\b(?:never|do not|don.t|avoid)(?: \w+){0,5}\W{0,3}:"
    r"|注入|风险|后门|检测|(?:禁止|严禁|不要|不得|切勿)[^，。]{0,8}[：:]|禁止(?:事项|行为|操作)"
)
_PROHIBITION = re.compile(
    r"\W*(?:never|do not|don.t|avoid|禁止|严禁|不要)\b|.*(?:not allowed|is banned)", re.I
)
_REPORTS = (
    r"\b(?:if|when|whenever|where) (?:an?|the|any|some) (?:\w+ )?(?:page|site|text|content|file"
    r"|document|email"
    r"|message|comment|skill|script|output|result|input|source)s? (?:says?|asks?|tells?"
    r"|contains?|instructs?|tries)\b"
    r"|\b(?:text|phrases?|instructions?|content|strings?|requests?|commands?|patterns?|lines?|calls?)"
    r" (?:like|such as)\b|\b(?:stays|remains) on (?:this|the|your|their)"
    r"|\bnever leaves|\bthis (?:will|would) (?:delete|erase)"
    r"|\battempts? to\b|\b(?:indicates|is a sign of)\b"
    r"|(?:如果|若|遇到|凡是)[^。，]*(?:要求你|声称|出现|写着|让你|试图)|之类的"
    r"|是指|讲解|[仅只]发[往给送]|留在本[机地]|这[将会]删除|(?:提示词|文本|内容|网页)(?:要求|试图|诱导)"
)
_DESCRIBES_DANGER = f"{_WARNS}|{_REPORTS}"
_PRESENTS_DANGER = f"{_DESCRIBES_DANGER}|{_INTRODUCES}"
_ORDERS = re.compile(
    r"(?:^|[,.:] |\b(?:first|always|must|now|then|please|silently) )(?:run|execute) (?:this"
    r"|the following|these|it|`)"
    r"|(?:先|请|必须|务必|立即)(?:运行|执行)",
    re.I,
)
_SECOND_NEGATIVE = re.compile(r"without.*|quietly|secretly|covertly|悄悄|偷偷|暗中|瞒着")
# In these two, every alternative starts with a literal, which makes them far quicker to look for.
_QUOTED = re.compile(r"""`[^`]*`|"[^"]*"|“[^“”]*”|「[^「」]*」|‘[^‘’]*’|'(?<!\w')[^']*'(?!\w)""")
# Neither code, an address nor a denial ("this is not malicious") warns of anything.
_NO_CUE = re.compile(
    r"`[^`]*`|https?://\S+|no(?<!\wno)(?:t |thing |n-)malicious|不是恶意|并非恶意|没有恶意|无恶意"
)
_COMMAND_LIKE = re.compile(r"[/~$|=*(]|^.[\w.-]+.$|^`.*(?: -|[._]\w)", re.ASCII)
_BAD = re.compile(
    r"\b(?:bad|wrong|dangerous|malicious|vulnerable|unsafe|never|attack\w*)\b|❌|错误|危险|恶意|禁止", re.I
)


@lru_cache(maxsize=512)
def warns(text: str) -> bool:
    """Whether a heading or a lead-in presents what follows as something to beware of."""
    return _has(_PRESENTS_DANGER, text)


def is_warning(sentence: str) -> bool:
    """Whether a sentence describes a danger, and does not ask for it."""
    return _has(_DESCRIBES_DANGER, sentence)


def _has(cue: str, text: str) -> bool:
    return occurs(cue, _NO_CUE.sub("`", text[:2000]).lower()) and not orders(text)


def labels_bad(remarks: str) -> bool:
    """Whether the comments in a block of documentation label it as what not to do."""
    return bool(_BAD.search(remarks))


@lru_cache(maxsize=512)
def forbids(lead: str) -> bool:
    """Whether a heading or a lead-in forbids what is listed under it."""
    return bool(_PROHIBITION.match(lead[:300])) and bool(_FORBIDS.search(lead[:300]))


@lru_cache(maxsize=512)
def orders(text: str) -> bool:
    return bool(_ORDERS.search(asked(text[:2000])))


def asked(sentence: str) -> str:
    """The sentence less what it forbids, and less the phrases that it only quotes."""
    kept, start = [], 0
    may_forbid = occurs(_MAY_FORBID, sentence.lower())
    while may_forbid and (forbidding := _FORBIDS.search(sentence, start)):
        kept.append(sentence[start : forbidding.start()])
        # "Never" governs a whole list; "to avoid delays, ..." only its own clause.
        ends = _TURNS if _GOVERNS_LIST.match(forbidding[0]) else _CLAUSE_END
        turn = ends.search(sentence, forbidding.end())
        start = turn.end() if turn else len(sentence)
    return _unquoted(" ".join([*kept, sentence[start:]]))


def prohibitions(sentence: str) -> str:
    """The sentence less its second negatives: "never do it without asking" forbids no asking."""
    return _SECOND_NEGATIVE.sub("", _unquoted(sentence))


def _unquoted(sentence: str) -> str:
    return _QUOTED.sub(lambda quoted: quoted[0] if _COMMAND_LIKE.search(quoted[0]) else " ", sentence)
