"""The words that carry a text's meaning, each with its English, so that either language meets the other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillsift.queries.dictionary import chinese_for, english_for, own_words
from skillsift.queries.glossary import Concept, Piece, glossary
from skillsift.queries.language import Language
from skillsift.queries.tokens import WORD, has_chinese, normalise, singular, stem, stopwords

_LONGEST_WORD = 40


class Term(NamedTuple):
    text: str
    start: int
    end: int
    english: str
    """Empty for a Chinese word that no dictionary has."""
    concept: Concept | None
    opens_sentence: bool = False

    @property
    def stems(self) -> tuple[str, ...]:
        words = WORD.findall(self.english)
        return tuple(stem(word) for word in words if len(words) == 1 or word.lower() not in stopwords())

    def say(self, language: Language) -> str:
        if (
            has_chinese(self.text) == (language == "zh")
            or self.concept
            and self.concept.say(language) == self.text
        ):
            return self.text
        if language == "en":
            return self.english or self.text
        return self.concept.say("zh") if self.concept else chinese_for(singular(self.text)) or self.text


def terms_of(text: str) -> list[Term]:
    """Positions refer to the normalised text."""
    text = normalise(text)
    chinese = has_chinese(text)
    pieces = list(_pieces(text)) if chinese else [Piece(m[0], *m.span()) for m in WORD.finditer(text)]
    known, skipped = glossary(), stopwords()
    terms, index = [], 0
    while index < len(pieces):
        concept, after = known.longest(pieces, index, chinese)
        if chinese and (longer := _own_word_end(pieces, index)) > after:
            concept, after = None, longer
        start, end = pieces[index].start, pieces[after - 1].end
        word, index = text[start:end], after
        if concept is None and (word.lower() in skipped or word.isdigit() or len(word) > _LONGEST_WORD):
            continue
        opens = not chinese and (start < 2 or text[start - 2] in ".!?:")
        terms.append(Term(word, start, end, _english(word, concept) if chinese else word, concept, opens))
    return terms


def _english(word: str, concept: Concept | None) -> str:
    if not has_chinese(word):
        return word
    return own_words().get(word, concept.name) if concept else english_for(word) or ""


def _own_word_end(pieces: Sequence[Piece], first: int) -> int:
    for after in range(min(first + 3, len(pieces)), first + 1, -1):
        word = "".join(piece.text for piece in pieces[first:after])
        if word in own_words() or (word in stopwords() and not word.isascii()):
            return after
    return first + 1


def _pieces(text: str) -> Iterator[Piece]:
    import rjieba

    for run in WORD.finditer(text):
        if not has_chinese(run[0]):
            yield Piece(run[0], *run.span())
            continue
        at = run.start()
        for cut in rjieba.cut(run[0], False):
            for word in _known_parts(cut):
                yield Piece(word, at, at + len(word))
                at += len(word)


def _known_parts(word: str) -> Iterator[str]:
    """The segmenter's compounds, split until a dictionary knows each part."""
    while word:
        size = next((n for n in range(len(word), 1, -1) if _is_known(word[:n], len(word))), 1)
        yield word[:size]
        word = word[size:]


def _is_known(word: str, whole: int) -> bool:
    if _is_ours(word):
        return True
    # 数据分析师 is better read as two of our own words than as one of the dictionary's.
    if len(word) == whole > 3 and (_is_ours(word[:2]) or _is_ours(word[-2:])):
        return False
    return english_for(word) is not None


def _is_ours(word: str) -> bool:
    return word in glossary().by_key or word in own_words() or word in stopwords()


def in_english(text: str) -> str:
    """`text` with its Chinese put into English word by word, which is enough for an English encoder."""
    text = normalise(text)
    if not has_chinese(text):
        return text
    words, at = [], 0
    for term in [*terms_of(text), Term("", len(text), len(text), "", None)]:
        between = WORD.sub(lambda word: " " if has_chinese(word[0]) else word[0], text[at : term.start])
        words += [between.translate(_PUNCTUATION), term.english]
        at = term.end
    return " ".join(" ".join(words).split())


_PUNCTUATION = str.maketrans("。、「」『』《》【】“”", ".,          ")
