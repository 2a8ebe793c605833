"""How strongly a prompt's words, taken together, call for a skill whose triggers were derived."""

import re
from math import exp, log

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
_THINGS = ("named", "format", "artefact", "topic")
_SHORT = 8
"""Words that carry meaning. Among more than this, a few would match any skill by chance."""
_DENIED = 2.0

# Fitted by benchmarks/suggest_fit.py.
WEIGHTS = {
    "bias": -6.24,
    "first": 3.86,
    "second": 6.11,
    "rest": 7.23,
    "title": 2.94,
    "wanted": 2.63,
    "owned": 2.05,
    "named": -1.41,
    "compound": 3.59,
    "job": 1.76,
    "covered": 0.37,
    "strangers": -0.8,
    "length": 0.28,
    "question": -0.81,
    "general": -1.26,
    "who": -3.62,
    "request": -0.88,
    "own": 0.68,
    "code": -3.33,
    "remark": -1.63,
    "aside": -3.58,
}


class Passage:
    __slots__ = ("manner", "words")

    def __init__(self, text: str, lexicon: "Mapping[str, str]") -> None:
        tokens = tokens_of(text)
        self.words = list({word.text: word for word in words_of(tokens, lexicon)}.values())
        self.manner = manner_of(tokens, lexicon)


class Reading:
    """A prompt, read once for all skills."""

    __slots__ = ("passages", "rarity", "spelling")

    def __init__(self, text: str, lexicon: "Mapping[str, str]") -> None:
        self.spelling = spelling(text)
        self.passages = [Passage(each, lexicon) for each in asking_parts(text)]
        self.rarity: Mapping[str, float] = {}
        """Of each key among the installed skills. The index fills it in."""

    @property
    def words(self) -> list[Word]:
        return [word for passage in self.passages for word in passage.words]

    @property
    def is_general(self) -> bool:
        return all(passage.manner["general"] for passage in self.passages)

    def worth(self, word: Word, key: str) -> float:
        rarity = self.rarity.get(key, 1)
        if not word.text.isascii():
            # Any Chinese word is rare among English skills, so it is only as rare as its meaning.
            rarity = min(
                rarity, *(self.rarity.get(each, 1) for each, near in word.keys.items() if near > 0.6)
            )
        return _TELLING[word.kind] * word.keys[key] * rarity


def asking_parts(text: str) -> list[str]:
    """A short prompt whole. Of a long one, the first two sentences and the last, where people ask."""
    prose = " \n".join(text.split("```")[::2]).strip()
    if len(prose.encode(errors="replace")) <= 100:
        return [prose]
    sentences = [each[:300] for each in re.split(r"[.!?]\s|[\n。]", prose) if len(each.strip()) > 3]
    return sentences[:2] + sentences[2:][-1:]


def keyword_match(prompt: Reading, triggers: "Triggers") -> tuple[float, list[str]]:
    """A weight from 0 to 1, and the words that earned it."""
    best: tuple[float, list[str]] = (0, [])
    for passage in prompt.passages:
        signals, words = signals_of(prompt, passage, triggers)
        if words:
            evidence = sum(weight * signals[name] for name, weight in WEIGHTS.items())
            evidence -= _DENIED * _denied(prompt, passage, triggers) + log(len(prompt.passages))
            best = max(best, (round(1 / (1 + exp(-evidence)), 2), words))
    return best


def signals_of(prompt: Reading, passage: Passage, triggers: "Triggers") -> tuple[dict[str, float], list[str]]:
    keywords, manner = triggers["keywords"], passage.manner
    hits: dict[str, tuple[float, float, Word]] = {}
    missed = 0.0
    for word in passage.words:
        found = [(prompt.worth(word, key) * keywords[key], key) for key in word.keys if key in keywords]
        value, key = max(found, default=(0, ""))
        own = max(word.keys, key=word.keys.__getitem__)
        # Two words that reach the skill only through one concept are one piece of evidence.
        sense = own if own in keywords else key
        if value <= 0:
            missed += _TELLING[word.kind]
        elif value > hits.get(sense, (0,))[0]:
            hits[sense] = (value, keywords[key], word)
    if not hits:
        return {}, []
    best = sorted(hits.values(), key=lambda hit: -hit[0])
    first, second, *rest = [hit[0] for hit in best] + [0]
    dilution = min(_SHORT / len(passage.words), 1)
    said = {key for word in passage.words for key in word.keys}
    title = [not said.isdisjoint(keys) for keys in triggers["title"]]
    covered = sum(_TELLING[word.kind] * min(strength / CLAIM, 1) for _, strength, word in best)
    signals = {
        "bias": 1,
        "first": first,
        "second": second * dilution,
        "rest": min(sum(rest), 0.7) * dilution**2,
        "title": sum(title) / len(title) if title else 0,
        "wanted": first * manner["request"],
        "owned": first * manner["own"],
        "named": max(
            (v for v, strength, word in best if word.kind == "named" and strength >= CLAIM), default=0
        ),
        "compound": max((value for value, _, word in best if word.is_compound), default=0),
        "job": manner["request"] * _most_central(best, _ACTIONS, CLAIM) * _most_central(best, _THINGS, 0.75),
        "covered": covered / sum(_TELLING[word.kind] for word in passage.words),
        "strangers": missed**0.5,
        "length": min(len(passage.words), _SHORT) ** 0.5,
    }
    return signals | manner, [word.text for _, _, word in best[:5]]


def _most_central(hits: list[tuple[float, float, Word]], kinds: tuple[str, ...], at_least: float) -> float:
    return max(
        (strength for _, strength, word in hits if word.kind in kinds and strength >= at_least), default=0
    )


def _denied(prompt: Reading, passage: Passage, triggers: "Triggers") -> float:
    """The most telling word that the skill uses only to say what it is not for."""
    keys = [(word, key) for word in passage.words for key in word.keys]
    return max(0, *(-triggers["keywords"].get(key, 0) * prompt.worth(word, key) for word, key in keys))
