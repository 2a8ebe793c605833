"""A stand-in for a model: texts are near when they share words, and it knows one synonym."""

import re
import zlib

import numpy as np

from skillsift.pipeline.matching.encoder import Reading, unit
from skillsift.queries.tokens import stopwords

SIZE = 512


def word_rows(text):
    words = [word for word in re.findall(r"\w+", text.lower()) if word not in stopwords()] or [""]
    rows = np.full((len(words), SIZE), 0.002, dtype=np.float32)
    rows[range(len(words)), [zlib.crc32(w.replace("vita", "resume").encode()) % SIZE for w in words]] = 1
    return unit(rows)


class WordEncoder:
    version = "words"

    def __init__(self, *_, **__):
        self.seen = []

    def read(self, texts):
        self.seen += texts
        return [Reading(unit(rows.sum(axis=0)), rows) for rows in map(word_rows, texts)]

    def encode(self, texts, **_):
        """As the multilingual extra's library is called."""
        return [reading.whole for reading in self.read(texts)]
