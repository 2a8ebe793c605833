"""Whether an RE2 pattern matches, asked in the cheapest way."""

from collections.abc import Callable
from functools import cache
from typing import cast

import re2

Tester = Callable[[bytes], object]


@cache
def tester(pattern: str) -> Tester:
    """A set of one says whether it matches without working out where, which is most of the cost."""
    alone = re2.Set.SearchSet()
    alone.Add(pattern)
    alone.Compile()
    return cast(Tester, alone.Match)


def occurs(pattern: str, text: str) -> bool:
    return bool(tester(pattern)(text.encode(errors="replace")))
