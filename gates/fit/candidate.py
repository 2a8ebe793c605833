"""One shortlisted skill, read against one step."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from skillsift.gates.fit.keys import Passage, keys_of
from skillsift.gates.fit.outline import Claim, claim_of, plain
from skillsift.gates.fit.wants import Brief, Want
from skillsift.gates.model.document import SkillDocument
from skillsift.gates.model.files import Quote
from skillsift.queries.flow import Flow, flows_of
from skillsift.queries.language import Phrase
from skillsift.queries.terms import Term, mentions_of, terms_of
from skillsift.queries.tokens import mostly_chinese

_EXTRACT_SENTENCES = 2
_MAX_EXTRACT = 300
_MAX_QUOTE = 200
_CLAUSE = re.compile(r"[^,;，；、]+[,;，；、]*")


class Objection(NamedTuple):
    reason: Phrase
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class Candidate:
    brief: Brief
    digest: str
    document: SkillDocument
    passages: Sequence[Passage]

    @cached_property
    def claim(self) -> Claim:
        return claim_of(self.document)

    @cached_property
    def name_terms(self) -> Sequence[Term]:
        return terms_of(self.claim.name)

    @cached_property
    def claim_terms(self) -> Sequence[Term]:
        return terms_of(self.claim.text)

    @cached_property
    def claim_keys(self) -> set[str]:
        return set(keys_of([*self.name_terms, *self.claim_terms]))

    @cached_property
    def name_flows(self) -> Sequence[Flow]:
        return list(flows_of(self.claim.name, mentions_of(self.claim.name)))

    @cached_property
    def claimed_flows(self) -> Sequence[Flow]:
        """Its name's, then its description's."""
        return [*self.name_flows, *flows_of(self.claim.text, mentions_of(self.claim.text))]

    @cached_property
    def all_keys(self) -> set[str]:
        return self.claim_keys.union(*(keys for _, keys in self._touching))

    @cached_property
    def telling(self) -> list[tuple[Passage, float]]:
        """The passages that speak of the need, each with the share of it that they cover, best first."""
        shares = [(passage, share_met(self.brief.wants, keys)) for passage, keys in self._touching]
        return sorted(shares, key=lambda pair: -pair[1] / (1 + pair[0].keys.count(" ") / 150))

    @cached_property
    def telling_body(self) -> list[tuple[Passage, float]]:
        return [pair for pair in self.telling if pair[0].line >= self.document.header.body_line]

    @property
    def extract(self) -> str:
        """The skill's name and the sentences that say most about the need."""
        text = " ".join(plain(self.text_of(passage)) for passage, _ in self.telling[:_EXTRACT_SENTENCES])
        return f"{self.claim.name}: {text[: _MAX_EXTRACT // (2 if mostly_chinese(text) else 1)]}"

    def passages_with(self, want: Want) -> float:
        return sum(want.met_by(keys) for _, keys in self._touching)

    def text_of(self, passage: Passage) -> str:
        return self._lines[passage.line - 1][passage.start : passage.end]

    def quote(self, passage: Passage) -> Quote:
        return quoted(passage.line, self.text_of(passage), self.brief.wants)

    @cached_property
    def _lines(self) -> list[str]:
        return self.document.text.split("\n")

    @cached_property
    def _touching(self) -> list[tuple[Passage, frozenset[str]]]:
        wanted = self.brief.keys
        shared = ((passage, wanted.intersection(passage.keys.split(" "))) for passage in self.passages)
        return [(passage, keys) for passage, keys in shared if keys]


def quoted(line: int, text: str, wants: Sequence[Want]) -> Quote:
    """A long sentence is cut between clauses, around the one that says most about the need."""
    clauses = _CLAUSE.findall(text)
    if len(text) > _MAX_QUOTE and clauses:
        shares = [share_met(wants, set(keys_of(terms_of(clause)))) for clause in clauses]
        first = shares.index(max(shares))
        first = 0 if len("".join(clauses[: first + 1])) <= _MAX_QUOTE else first
        runs = list(accumulate(clauses[first:]))
        text = next((run for run in reversed(runs) if len(run) <= _MAX_QUOTE), runs[0])
    if len(text) > _MAX_QUOTE:
        text = text[:_MAX_QUOTE].rsplit(" ", 1)[0]
    return Quote(file="SKILL.md", line=line, quote=text.strip(" \t\"'>|-#,;，；、"))


def share_met(wants: Iterable[Want], keys: Collection[str]) -> float:
    met = most = 0.0
    for want in wants:
        most += want.weight
        met += want.weight * want.met_by(keys)
    return met / most if most else 0.0
