"""Whether a prompt asks for work on something of the user's, or only asks a question or makes a remark."""

from skillsift.gates.usage.words import BREAK, holds, spelling, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_QUESTION_OPENERS = "what whats who whose where when which why is are was were does did has explain define"
_CURIOSITY = (
    "difference between|stand for|mean|meaning|what is|what s a|what s an|what are|how many|how long|how old"
    "|how does|how come|in general|history of|什么意思|啥意思|是什么|是啥|什么是|区别|原理|为什么|为啥|是谁"
    "|哪年|干嘛|叫什么|叫啥|多少|哪个|哪些|解释|怎么读|怎么说|怎么念|优缺点|缺点"
)
_REQUEST = (
    "please|can you|could you|help|i need|we need|i want|we want|i d like|let s|should|can i|can we"
    "|how do we|帮|把|请|给|一下|我想|我要|想要|怎么办|看看|做个|写个|画个|加个|出个|弄个|搞个|咋"
)
_OWN = "my|our|this|these|这|我的|我们|咱|刚才"
_COMPLAINT = "too|keeps|still|never|none|nobody|slow|wrong|broken|looks|reads|sounds|isn t|doesn t|won t|太|老是|总是|很乱|不够"
_NOT_NOW = "later|never mind|myself|by hand|自己|no rush|sorry|thanks|don t|not now|already|yesterday|再说|先别|先不|不用|别|晚点|已经|谢谢"
_CODE_TALK = (
    "function|method|variable|constant|string|array|loop|dict|tuple|integer|boolean|field|parameter|argument"
    "|regex|algorithm|syntax|line|print|return|rename|函数|方法|变量|常量|字符串|数组|循环|字典|字段|参数|正则"
    "|算法|语法|打印|返回值"
)
_NARRATORS = ("i", "we", "he", "she", "they", "it", "that", "the", "a", "you")
_LEADING = ("and", "then", "now", "so", "also", "just", "ok", "okay", "hey")
_VERBS = ("action", "routine")
_OBJECTS = frozenset(("a", "an", "the", "this", "these", "my", "our", "it", "me"))
_LIGHT_VERBS = ("get", "give", "turn", "use", "keep", "take", "let", "用", "做", "搞", "弄")


def manner_of(tokens: list[str], lexicon: "Mapping[str, str]") -> dict[str, float]:
    text = spelling(" ".join(tokens))
    pairs = zip([BREAK, *tokens], tokens, strict=False)
    openers = [token for before, token in pairs if before == BREAK or before in _LEADING]
    asks = bool(tokens) and tokens[0] in _QUESTION_OPENERS.split()
    commands = any(each in _LIGHT_VERBS or lexicon.get(stem(each), "").startswith(_VERBS) for each in openers)
    # Any word may be a verb in English, when it opens the prompt and an object follows.
    commands |= (
        len(tokens) > 2 and lexicon.get(stem(tokens[0])) != "stop" and not _OBJECTS.isdisjoint(tokens[1:3])
    )
    request = (commands and not asks) or _any_of(text, f"{_REQUEST}|{_COMPLAINT}")
    return {
        "question": asks,
        "curiosity": _any_of(text, _CURIOSITY),
        "request": request,
        "own": _any_of(text, _OWN),
        "code": _any_of(text, _CODE_TALK),
        "who": "who" in openers or "谁" in tokens,
        "remark": bool(tokens) and tokens[0] in _NARRATORS and not request,
        "aside": _any_of(text, _NOT_NOW),
    }


def _any_of(text: str, patterns: str) -> bool:
    return any(pattern in text and holds(text, pattern) for pattern in patterns.split("|"))
