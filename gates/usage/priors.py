"""What is known of words beforehand, as benchmarks/suggest_fit.py and suggest_spread.py wrote it."""

from functools import cache
from pathlib import Path

LEANINGS = Path(__file__).with_name("leanings.tsv")
SPREAD = Path(__file__).with_name("spread.tsv")

Table = dict[str, tuple[float, ...]]


@cache
def priors() -> Table:
    return joined(table_in(LEANINGS), table_in(SPREAD))


def joined(leanings: Table, spread: Table) -> Table:
    return {cue: leanings.get(cue, (0, 0)) + spread.get(cue, (0, 0)) for cue in leanings | spread}


@cache
def table_in(file: Path) -> Table:
    """The first line names the columns."""
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines()[1:])
    return {cue: tuple(map(float, values)) for cue, *values in rows}
