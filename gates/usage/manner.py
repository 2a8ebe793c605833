"""Whether a prompt asks for work on something of the user's, or only asks a question or makes a remark."""

from skillsift.gates.usage.words import BREAK, holds, spelling, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_QUESTION_OPENERS = "what whats who whose where when which why is are was were does did has explain define"
_CURIOSITY = (
    "difference between|stand for|mean|meaning|what is|what s a|what s an|what are|how many|how long|how old"
    "|how does|how come|in general|history of|什么意思|啥意思|是什么|是啥|什么是|区别|原理|为什么|为啥|是谁"
    "|哪年|干嘛|叫什么|叫啥|多少|几个|解释|怎么读|怎么说|怎么念|优缺点|缺点"
)
_REQUEST = (
    "please|can you|could you|help|i need|we need|i want|we want|i d like|let s|should|can i|can we|give me"
    "|how do we|帮|把|请|给|一下|我想|我要|想要|怎么办|看看|做个|写个|画个|加个|出个|弄个|搞个|咋"
)
_OWN = "my|our|we|this|these|here|me|us|这|我|咱|刚才"
_LEADING = ("and", "then", "now", "so", "also", "just", "ok", "okay", "hey")


def manner_of(tokens: list[str], lexicon: "Mapping[str, str]") -> dict[str, float]:
    text = spelling(" ".join(tokens))
    openers = [
        token
        for before, token in zip([BREAK, *tokens], tokens, strict=False)
        if before == BREAK or before in _LEADING
    ]
    commands = any(lexicon.get(stem(each), "").startswith(("action", "routine")) for each in openers)
    asks = bool(tokens) and tokens[0] in _QUESTION_OPENERS.split()
    return {
        "question": asks,
        "curiosity": _any_of(text, _CURIOSITY),
        "request": (commands and not asks) or _any_of(text, _REQUEST),
        "own": _any_of(text, _OWN),
    }


def _any_of(text: str, patterns: str) -> bool:
    return any(pattern in text and holds(text, pattern) for pattern in patterns.split("|"))
