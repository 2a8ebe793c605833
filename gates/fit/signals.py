"""What can be measured of a candidate's fit. `weighing` turns these into a verdict."""

from skillsift.gates.fit.candidate import Candidate, share_met
from skillsift.gates.fit.direction import direction
from skillsift.gates.fit.keys import keys_of
from skillsift.gates.fit.wants import Want
from skillsift.queries.terms import Term
from skillsift.queries.weights import weight_of

Signals = dict[str, float]


def word_signals(candidate: Candidate) -> Signals:
    wants = candidate.brief.wants
    body = [share for _, share in candidate.telling_body]
    return {
        "claimed": share_met(wants, candidate.claim_keys),
        "action_claimed": share_met([want for want in wants if want.is_action], candidate.claim_keys),
        "object_claimed": share_met([want for want in wants if want.is_object], candidate.claim_keys),
        "mentioned": share_met(wants, candidate.all_keys),
        "one_passage": max((share for _, share in candidate.telling), default=0.0),
        "borne_out": sum(body[:5]) / 5,
        "name_asked_for": _name_asked_for(candidate),
        "other_product": float(other_product(candidate) is not None),
        "name_absent": float(bool(absent_names(candidate))),
        "name_unclaimed": float(any(w.named and w.met_by(candidate.claim_keys) < 0.7 for w in wants)),
        "direction": float(direction(candidate)),
        # A few words are easily all met by chance.
        "brevity": 1 / max(1, len(wants)),
        # So are the plain dictionary words that Chinese is put into.
        "chinese": float(candidate.brief.step.language == "zh"),
    }


def _name_asked_for(candidate: Candidate) -> float:
    """How much of the skill's name the need speaks of. The rest is a speciality that nobody asked for."""
    weights = [(weight_of(term), _is_asked_for(term, candidate)) for term in candidate.name_terms]
    return sum(weight for weight, asked in weights if asked) / (sum(weight for weight, _ in weights) or 1)


def _is_asked_for(term: Term, candidate: Candidate) -> bool:
    return not candidate.brief.keys.isdisjoint(keys_of([term]))


def other_product(candidate: Candidate) -> Term | None:
    """A product in the skill's name that the need does not mention."""
    named = [term for term in candidate.name_terms if term.concept and term.concept.is_named]
    asked = {name for concept in candidate.brief.concepts if concept.is_named for name in concept.lineage()}
    return next(
        (term for term in named if term.concept and not asked.intersection(term.concept.lineage())), None
    )


def absent_names(candidate: Candidate) -> list[Want]:
    return [want for want in candidate.brief.wants if want.named and want.met_by(candidate.all_keys) < 0.7]
