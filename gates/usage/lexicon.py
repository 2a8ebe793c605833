"""The glossary and word lists, flattened into the plain table that `words.words_of` reads."""

from functools import cache
from pathlib import Path

from skillsift.gates.usage.words import LONGEST_WORDING, spelling, stem, tokens_of
from skillsift.queries.dictionary import own_words
from skillsift.queries.glossary import Concept, concept, glossary
from skillsift.queries.tokens import DATA, has_chinese, stopwords

_ROUTINE = Path(__file__).with_name("routine.txt")


@cache
def lexicon() -> dict[str, str]:
    """Later entries replace earlier ones."""
    entries = {word: f"common\t={word}" for word in _common()}
    entries |= {
        _key(word): f"routine\t={_key(word)}" for word in ("run", "open", "set", "put", "move", "show")
    }
    for meaning in reversed(glossary().by_name.values()):
        for wording in meaning.english:
            entries[_key(wording)] = _entry(wording, meaning, _key(wording))
    english = dict(entries)
    for word, translation in (each for each in own_words().items() if len(each[0]) > 1):
        kind, *keys = english.get(_key(translation), f"plain\t={_key(translation)}").split("\t")
        entries[_key(word)] = "\t".join(
            [kind, f"={spelling(word)}", *(key.replace("=", "~") for key in keys)]
        )
    for meaning in reversed(glossary().by_name.values()):
        for wording in meaning.chinese:
            in_english = _key(own_words().get(wording, meaning.name))
            if not has_chinese(wording):
                entries.setdefault(_key(wording), _entry(wording, meaning, _key(wording)))
            else:
                entries[_key(wording)] = _entry(wording, meaning, spelling(wording)) + f"\t~{in_english}"
    skipped = [word for word in stopwords() if word not in glossary().by_key or not has_chinese(word)]
    entries |= dict.fromkeys(map(_key, skipped), "stop")
    return {key: entry for key, entry in entries.items() if key and key.count(" ") < LONGEST_WORDING}


@cache
def simplifications() -> dict[str, str]:
    """Traditional characters to Simplified. The hook can't load a converter, so it gets a table."""
    from opencc import OpenCC

    rare = [each for each in map(chr, range(0x4E00, 0xA000)) if not each.encode("gb2312", "ignore")]
    pairs = zip(rare, OpenCC("t2s").convert("\n".join(rare)).split("\n"), strict=True)
    return {old: new for old, new in pairs if len(new) == 1 and new.encode("gb2312", "ignore")}


def simplified(text: str) -> str:
    """As a prompt will be read."""
    return text if text.isascii() else text.translate(str.maketrans(simplifications()))


def _entry(wording: str, meaning: Concept, own: str) -> str:
    # "Write up" and 撰写 say no more than "write".
    by_meaning = has_chinese(wording) or (meaning.kind == "action" and " " in wording)
    is_common = _key(meaning.name if by_meaning else wording) in _common()
    kind: str = "named" if meaning.is_named else meaning.kind
    kind = ("routine" if kind == "action" else "common") if is_common else kind
    broader = [f"^#{concept(name).name}" for name in meaning.lineage()[1:2]]
    parts = [
        f"^{part}" for part in own.split() if " " in own and not meaning.is_named and part not in stopwords()
    ]
    return "\t".join([kind, *parts, *broader, f"={own}", f"~#{meaning.name}"])


def _key(wording: str) -> str:
    return " ".join(map(stem, tokens_of(wording)))


@cache
def _common() -> frozenset[str]:
    lines = (
        line for file in (DATA / "everyday.txt", _ROUTINE) for line in file.read_text("utf-8").splitlines()
    )
    return frozenset(_key(word) for line in lines if not line.startswith("#") for word in line.split())
