"""Whether a prompt asks for work on something of the user's, or only asks a question or makes a remark."""

from skillsift.gates.usage.words import BREAK, holds, spelling, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_ASKING = (
    "what|whats|who|whose|where|when|which|why|how|is|are|was|were|does|did|do|has|can|could|would|will"
    "|should|explain|define|describe"
)
_ASKING_ANYWHERE = "tell me|什么|啥|吗|哪|谁|怎么|怎样|如何|多少|是不是|要不要|为何|区别|解释|介绍"
_REQUEST = (
    "please|can you|could you|help|i need|we need|i want|we want|i d like|let s|should|can i|can we|how do we"
    "|帮|把|请|给|一下|我想|我要|想要|怎么办|看看|做个|写个|画个|加个|出个|弄个|搞个|咋"
)
_COMPLAINT = (
    "too|keeps|still|never|none|nobody|slow|wrong|broken|looks|reads|sounds|isn t|doesn t|won t"
    "|太|老是|总是|很乱|不够"
)
_OWN = "my|our|this|these|这|我的|我们|咱|刚才"
_PERSONAL = f"{_OWN}|i|we|can you|could you|我"
_ASIDE = (
    "later|never mind|myself|by hand|no rush|sorry|thanks|don t|not now|already|yesterday"
    "|自己|再说|先别|先不|不用|晚点|已经|谢谢"
)
_CODE_TALK = (
    "function|method|variable|constant|string|array|loop|dict|tuple|integer|boolean|field|parameter|argument"
    "|regex|algorithm|syntax|line|print|return|rename|函数|方法|变量|常量|字符串|数组|循环|字典|字段|参数"
    "|正则|算法|语法|打印|返回值"
)
_NARRATORS = ("i", "we", "he", "she", "they", "it", "that", "the", "you")
_LEADING = (BREAK, "and", "then", "now", "so", "also", "just", "ok", "okay", "hey")
_OBJECTS = frozenset(("a", "an", "the", "this", "these", "my", "our", "it", "me"))
_LIGHT_VERBS = ("get", "give", "turn", "use", "keep", "take", "let", "用", "做", "搞", "弄")


def manner_of(tokens: list[str], lexicon: "Mapping[str, str]") -> dict[str, float]:
    text, first = spelling(" ".join(tokens)), tokens[0] if tokens else ""
    openers = [token for before, token in zip([BREAK, *tokens], tokens, strict=False) if before in _LEADING]
    asks = first in _ASKING.split("|") or _any_of(text, _ASKING_ANYWHERE)
    kinds = {lexicon.get(stem(each), "").partition("\t")[0] for each in openers}
    commands = not kinds.isdisjoint(("action", "routine")) or any(each in _LIGHT_VERBS for each in openers)
    # In English any word may be a verb, when it opens the prompt and an object follows.
    commands |= lexicon.get(stem(first)) != "stop" and not _OBJECTS.isdisjoint(tokens[1:3])
    general = asks and not _any_of(text, _PERSONAL)
    request = (commands and not asks) or (not general and _any_of(text, f"{_REQUEST}|{_COMPLAINT}"))
    return {
        "question": asks,
        "general": general,
        "who": "who" in openers or "谁" in tokens,
        "request": request,
        "own": _any_of(text, _OWN),
        "code": _any_of(text, _CODE_TALK),
        "remark": first in _NARRATORS and not request,
        "aside": _any_of(text, _ASIDE),
    }


def _any_of(text: str, patterns: str) -> bool:
    return any(pattern in text and holds(text, pattern) for pattern in patterns.split("|"))
