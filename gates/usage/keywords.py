"""How strongly a prompt's words, taken together, call for a skill whose triggers were derived."""

from skillsift.gates.usage.manner import manner_of
from skillsift.gates.usage.words import Word, spelling, tokens_of, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from skillsift.gates.usage.triggers import Triggers

NAME, CLAIM = 1.0, 0.6
"""A keyword's strength when it is in the name, and at least when it is in the description."""

_TELLING = {"named": 1.0, "format": 0.9, "artefact": 0.85, "topic": 0.85, "plain": 0.8, "action": 0.7}
_TELLING |= {"quality": 0.5, "pair": 0.45, "common": 0.35, "routine": 0.3}
_ACTIONS = ("action", "routine")

# Fitted by benchmarks/suggest_fit.py.
WEIGHTS = {
    "bias": -5.0,
    "first": 5.0,
    "second": 5.0,
}


class Reading:
    """A prompt, read once for all skills."""

    __slots__ = ("manner", "rarity", "spelling", "words")

    def __init__(self, text: str, lexicon: "Mapping[str, str]") -> None:
        tokens = tokens_of(text)
        self.spelling = spelling(text)
        self.words = list({word.text: word for word in words_of(tokens, lexicon)}.values())
        self.manner = manner_of(tokens, lexicon)
        self.rarity: Mapping[str, float] = {}
        """Of each key among the installed skills. The index fills it in."""

    def worth(self, word: Word, key: str) -> float:
        return _TELLING[word.kind] * word.keys[key] * self.rarity.get(key, 1)


def keyword_match(prompt: Reading, triggers: "Triggers") -> tuple[float, list[str]]:
    """A weight from 0 to 1, and the words that earned it."""
    signals, words = signals_of(prompt, triggers)
    if not words:
        return 0, []
    evidence = sum(weight * signals[name] for name, weight in WEIGHTS.items())
    return round(1 / (1 + 2.718281828 ** -max(evidence, -20)), 2), words


def signals_of(prompt: Reading, triggers: "Triggers") -> tuple[dict[str, float], list[str]]:
    keywords = triggers["keywords"]
    hits: dict[str, tuple[float, float, Word]] = {}
    missed = denied = 0.0
    for word in prompt.words:
        found = [(prompt.worth(word, key) * keywords[key], key) for key in word.keys if key in keywords]
        value, key = max(found, default=(0, ""))
        if value > 0:
            # Two wordings of one concept are one piece of evidence.
            sense = next((each for each in word.keys if each[0] == "#"), key)
            if value > hits.get(sense, (0,))[0]:
                hits[sense] = (value, keywords[key], word)
        else:
            denied -= value
            missed += _TELLING[word.kind]
    best = sorted(hits.values(), key=lambda hit: -hit[0])
    claimed = [hit for hit in best if hit[1] >= CLAIM]
    values = [hit[0] for hit in best] + [0, 0, 0]
    total = sum(_TELLING[word.kind] for word in prompt.words) or 1
    said = {key for word in prompt.words for key in word.keys}
    title = [any(key in said for key in keys) for keys in triggers["title"]]
    signals = {
        "bias": 1,
        "first": values[0],
        "second": values[1],
        "third": values[2],
        "rest": min(sum(values[3:]), 0.5),
        "title": sum(title) / len(title) if title else 0,
        "named": max((value for value, _, word in claimed if word.kind == "named"), default=0),
        "action": max((strength for _, strength, word in best if word.kind in _ACTIONS), default=0),
        "covered": sum(_TELLING[word.kind] * min(strength / CLAIM, 1) for _, strength, word in best) / total,
        "missed": missed / total,
        "strangers": min(missed, 8) ** 0.5,
        "denied": min(denied, 1),
        "alone": len(best) == 1,
    }
    return signals | prompt.manner, [word.text for _, _, word in best[:5]] if best else []
