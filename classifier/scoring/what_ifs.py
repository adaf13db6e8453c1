"""What a lead would score if one of its flags were otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass

from classifier.evidence.batch import Facts
from classifier.evidence.flags import FLAGS, has_details
from classifier.evidence.kinds import REASONS
from classifier.scoring.model import Model


@dataclass(frozen=True)
class WhatIf:
    flag: str
    value: bool
    p_fake: float


def _as_it_would_be(facts: Facts, flag: str, value: bool, terms: Mapping[str, float]) -> Facts | None:
    """None if the score would depend on a text or a phone that the lead does not have."""
    changed: Facts = facts._replace(**{flag: value})
    match flag, value:
        case "has_details", False:
            return changed._replace(details=facts.details and "")
        case "has_details", True if not has_details(facts.details) and not REASONS.keys().isdisjoint(terms):
            return None
        case "phone_verified", True if not facts.phone and "phone_missing" in terms:
            return None
    return changed


def what_ifs(model: Model, facts: Facts, terms: Mapping[str, float]) -> tuple[WhatIf, ...]:
    """`terms` are the lead's own."""
    others = {
        (flag, value): other
        for flag in FLAGS
        for value in (True, False)
        if getattr(facts, flag) != value and (other := _as_it_would_be(facts, flag, value, terms))
    }
    chances = model.score(list(others.values())).p_fake.tolist()
    return tuple(WhatIf(*other, p_fake) for other, p_fake in zip(others, chances))
