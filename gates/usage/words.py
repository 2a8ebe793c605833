"""A prompt or a SKILL.md as words, with the standard library alone: the hook runs this on every prompt."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

BREAK = "."
LONGEST_WORDING = 6
"""In tokens: words, or Chinese characters."""

_TOKEN = re.compile(r"\w+(?:\+\+|#)?|[,;:!?()\n]|\.(?!\w)|。|、")
_JOINERS = str.maketrans({"-": " ", "_": " ", "’": "'"})


class Word:
    """A unit of meaning. It can be found under its own spelling, its concept, or a broader concept."""

    __slots__ = ("key", "keys", "kind", "senses", "text")

    def __init__(self, text: str, kind: str, keys: dict[str, float]) -> None:
        self.text = text
        self.kind = kind
        self.keys = keys
        """Each with how nearly it stands for the word."""
        self.key = max(keys, key=keys.__getitem__)
        self.senses = [key for key, nearness in keys.items() if nearness > _NEARNESS["^"]]
        """The keys that mean the same as the word."""

    @property
    def is_compound(self) -> bool:
        """Several words that the glossary reads as one, and so are less likely to meet a skill by chance."""
        if self.kind in ("routine", "common"):
            return False
        return " " in self.text or (len(self.text) > 2 and unspaced(self.text[-1]))


def fold(text: str) -> str:
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKC", text)
    return text.casefold()


def unspaced(character: str) -> bool:
    """Is it from a script that puts no space between words: Chinese or Japanese?"""
    return "\u3040" <= character <= "\u9fff" or "\U00020000" <= character <= "\U0003ffff"


def spelling(text: str) -> str:
    """The form in which patterns and prompts are compared."""
    parts: list[str] = []
    for part in fold(text).translate(_JOINERS).split():
        parts += [part] if not parts or unspaced(parts[-1][-1]) or unspaced(part[0]) else [" ", part]
    return "".join(parts)


def holds(text: str, pattern: str) -> bool:
    """Does the pattern stand in the text as whole words, or their plural? Both are spellings."""
    start = text.find(pattern) if pattern else -1
    while start >= 0:
        after = text[start + len(pattern) : start + len(pattern) + 3]
        plural = "es" if pattern.endswith(("s", "x", "ch", "sh")) else "s" if len(pattern) > 2 else ""
        if not _joined(text[start - 1 : start], pattern) and not _joined(pattern, after.removeprefix(plural)):
            return True
        start = text.find(pattern, start + 1)
    return False


def _joined(left: str, right: str) -> bool:
    return all(end.isalnum() and not unspaced(end) for end in (left[-1:], right[:1]))


def stem(word: str) -> str:
    """Inflections only: `deploys` and `deploying` are one word, but `reviewer` is not `review`."""
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "sui":
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) > len(ending) + 3:
            word = word.removesuffix(ending)
            return word[:-1] if word[-1] == word[-2] and word[-1] not in "lsfz" else word.removesuffix("e")
    return word.removesuffix("e") if len(word) > 4 else word


def tokens_of(text: str) -> list[str]:
    """Folded words, single Chinese characters, and BREAK for punctuation."""
    tokens: list[str] = []
    if "@" in text:
        text = re.sub(r"(?a)@(?<=\w@)[\w-]{1,60}\.[\w.]{2,60}", " email ", text)
    for run in _TOKEN.findall(fold(text).replace("https://", " url ").replace("http://", " url ")):
        if not run[0].isalnum() and run[0] != "_":
            tokens.append(BREAK)
        elif run.isascii():
            tokens.append(run)
        else:
            tokens += "".join(f" {each} " if unspaced(each) else each for each in run).split()
    return tokens


def wordings(stems: list[str], start: int) -> "Iterator[str]":
    """What a lexicon might hold that begins here, shortest first."""
    wording = ""
    for each in stems[start : start + LONGEST_WORDING]:
        if each == BREAK:
            return
        wording = f"{wording} {each}" if wording else each
        yield wording


def words_of(tokens: list[str], lexicon: "Mapping[str, str]") -> list[Word]:
    """The longest known wording wins. Chinese that the lexicon lacks is read as character pairs.

    A lexicon entry is a kind, then keys: `=own`, `~concept` or `^broader`. With no key, it is a stop word.
    """
    stems, words, at = [*map(stem, tokens)], [], 0
    while at < len(stems):
        known = [each for each in wordings(stems, at) if each in lexicon]
        size = known[-1].count(" ") + 1 if known else 1
        text = spelling(" ".join(tokens[at : at + size])) if size > 1 else tokens[at]
        if known:
            kind, *keys = lexicon[known[-1]].split("\t")
            if keys:
                words.append(Word(text, kind, {key[1:]: _NEARNESS[key[0]] for key in keys}))
        elif unspaced(text[0]):
            following = stems[at + 1] if at + 1 < len(stems) else BREAK
            if unspaced(following[0]) and "\t" in lexicon.get(following, "\t"):
                words.append(Word(text + following, "pair", {text + following: 1}))
        elif len(text) > 1 and not text[0].isdigit():
            words.append(Word(text, "plain", {stems[at]: 1}))
        at += size
    return words


_NEARNESS = {"=": 1.0, "~": 0.85, "^": 0.55}
