"""What operators, and API tokens that may only score, see of other people's data."""

import re
from dataclasses import dataclass, replace
from typing import Any

from classifier.evidence.batch import Facts
from classifier.evidence.folding import fold
from classifier.evidence.kinds.base import Condition, Precedent
from classifier.evidence.masks import MASK, mask_phone_field, mask_phones
from classifier.evidence.phrases import Sought
from classifier.fields import Field, Type
from classifier.models import Lead, Settings
from classifier.models.site_fields import site_fields
from classifier.scoring.explanation import Word
from classifier.services.checking.checks import Result
from classifier.services.privacy.values import TEXTS, Values, is_phone, long_quantity
from classifier.services.rules.hits import Hit
from classifier.services.rules.readings import SITE_FIELD
from classifier.services.site.roles import sees_phones

_LETTERS = re.compile(r"[^\W\d]+")


@dataclass(frozen=True)
class Masker:
    region: str
    site_fields: dict[str, Field]  # by key

    @classmethod
    def load(cls) -> "Masker":
        return cls(Settings.load().phone_region, {field.key: field for field in site_fields()})

    def text(self, text: str, is_phone_field: bool = False) -> str:
        return (mask_phone_field if is_phone_field else mask_phones)(text, self.region)

    def site_value(self, key: str, value: str) -> str:
        """A personal value keeps nothing to guess from, not even its length, but for an address's domain."""
        field = self.site_fields.get(key)
        if not value or (field and not field.personal):
            return self.text(value)
        _name, at, domain = value.rpartition("@")
        return MASK * 6 + (at + self.text(domain) if at and field and field.type == Type.EMAIL else "")

    def values(self, values: Values) -> dict[str, Any]:
        """Any of a lead's columns, by name, with those that may hold a contact masked."""
        masked: dict[str, Any] = {
            name: self.text(values[name], is_phone(name)) for name in TEXTS if values.get(name)
        }
        if (digits := long_quantity(values)) and (shown := self.text(digits)) != digits:
            masked["quantity"] = None
            if "quantity_text" in values:
                masked["quantity_text"] = shown
        if own := values.get("fields"):
            return {**values, **masked, "fields": {key: self.site_value(key, own[key]) for key in own}}
        return {**values, **masked}

    def facts(self, facts: Facts) -> Facts:
        return Facts(**self.values(facts._asdict()))

    def _condition(self, condition: Condition) -> Condition:
        if not isinstance(value := condition.value, str):
            return condition
        key = next((key for key, field in self.site_fields.items() if field.name == condition.field), None)
        return replace(condition, value=self.site_value(key, value) if key else self.text(value))

    def precedent(self, precedent: Precedent) -> Precedent:
        """A reason may quote the value of a site field."""
        return replace(precedent, conditions=tuple(map(self._condition, precedent.conditions)))

    def hit(self, hit: Hit) -> Hit:
        if hit.kind.startswith(SITE_FIELD):
            value = self.site_value(hit.kind.removeprefix(SITE_FIELD), hit.value)
        elif hit.kind == "messenger":  # alone, an id does not read as a contact
            value = MASK * 6
        else:
            value = self.text(hit.value, is_phone_field=hit.kind == "phone")
        return replace(hit, value=value, reason=self.text(hit.reason), name=self.text(hit.name))


def masker_for(user: Any, submitter_id: int | None = None) -> Masker | None:
    """None if the user sees everything of a lead from that submitter. A command has no user."""
    if user is None or sees_phones(user, submitter_id):
        return None
    if not hasattr(user, "masker"):  # a user is loaded afresh for each request
        user.masker = Masker.load()
    masker: Masker = user.masker
    return masker


def facts_for(user: Any, lead: Lead) -> Facts:
    masker = masker_for(user, lead.submitted_by_id)
    return masker.facts(lead.facts) if masker else lead.facts


def value_for(user: Any, lead: Lead, field: Field, value: Any) -> Any:
    """For a value of the lead that is not among its facts, such as the quantity as it was typed."""
    if not (masker := masker_for(user, lead.submitted_by_id)) or not isinstance(value, str):
        return value
    return masker.site_value(field.key, value) if field.key else masker.text(value, field.type == Type.PHONE)


def text_for(user: Any, text: str, submitter_id: int | None = None) -> str:
    masker = masker_for(user, submitter_id)
    return masker.text(text) if masker else text


def hit_for(user: Any, hit: Hit) -> Hit:
    """A rule is the site's, and so is masked even for the lead's submitter."""
    masker = masker_for(user)
    return masker.hit(hit) if masker else hit


def _visible_words(words: tuple[Word, ...], whole: Facts, masked: Facts) -> tuple[Word, ...]:
    """Without those that would spell out a hidden address."""
    typed, shown = (f"{facts.product} {facts.details or ''}" for facts in (whole, masked))
    hidden = fold("".join(was if was != now else " " for was, now in zip(typed, shown)))
    return tuple(word for word in words if not any(part in hidden for part in _LETTERS.findall(word.text)))


def _visible_hit(hit: Hit, whole: Facts, masked: Facts) -> Hit:
    """A rule's phrase may have hit within a hidden address, which it would then spell out."""
    if hit.kind != "phrase":
        return hit
    sought = Sought([hit.value])
    is_there, is_shown = (
        any(sought.spans_in(f"{facts.product}\n{facts.details or ''}\n{facts.company}"))
        for facts in (whole, masked)
    )
    return replace(hit, value=MASK * 6) if is_there and not is_shown else hit


def result_for(user: Any, lead: Lead, result: Result) -> Result:
    result = replace(result, hits=tuple(hit_for(user, hit) for hit in result.hits))
    if not (masker := masker_for(user, lead.submitted_by_id)):
        return result
    facts = masker.facts(result.facts)
    words = _visible_words(result.explanation.words, result.facts, facts)
    precedents = {term: masker.precedent(one) for term, one in (result.explanation.precedents or {}).items()}
    explanation = replace(result.explanation, words=words, precedents=precedents)
    hits = tuple(_visible_hit(hit, result.facts, facts) for hit in result.hits)
    return replace(result, facts=facts, explanation=explanation, hits=hits)


def without_reasons(result: Result) -> Result:
    """For an API token that may only score: it learns that a rule decided, but not why the rule is there."""
    if not result.hits:
        return result
    return replace(result, hits=tuple(replace(hit, reason="", name="") for hit in result.hits))
