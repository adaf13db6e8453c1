"""Reason codes: why a lead did not pass, in words that are fit for its buyer.

A code names a kind of cause, never the rule, the value or the word behind it. Sites depend on the codes,
so none is renamed or given another meaning.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from django.utils import translation
from django.utils.translation import gettext_noop

from classifier.evidence.batch import Facts
from classifier.evidence.flags import FLAGS
from classifier.models import LabelAction
from classifier.services.rules.hits import Hit

MOST = 3
# In log-odds: a term that does less than this is no reason to give.
_FAINTEST = 0.3
_LANGUAGES = {"en": "en", "zh": "zh-hans"}

SENTENCES = {
    "in_review": gettext_noop("We are looking at your request, and will answer soon."),
    "not_accepted": gettext_noop("We could not accept this request."),
    "edited": gettext_noop("Your request has changed, so we are looking at it again."),
    "unknown_product": gettext_noop("We did not recognise the product. Please give its usual name."),
    "no_details": gettext_noop(
        "Please say more about what you need, such as the specification and delivery."
    ),
    "phone_unverified": gettext_noop("Please verify your phone number."),
    "not_member": gettext_noop("Requests from members are confirmed more quickly."),
    "quantity": gettext_noop("Please check the quantity."),
    "contact": gettext_noop("We could not confirm your contact or account details."),
    "content": gettext_noop("We could not confirm from the text that this is a request to buy."),
    "advert": gettext_noop("This reads as an offer to sell. Only requests to buy are published."),
    "repeated": gettext_noop("This looks like a request that we have already received."),
    "not_allowed": gettext_noop("The request seems to hold something that this site does not allow."),
}
# By the code of a hit, the reason of a label, or a term of the score. A site's own rule has none: any
# word about it would tell a fraudster what to change.
_OF_HITS = {
    "flood": "repeated",
    "copied_text": "repeated",
    "campaign": "repeated",
    "advert": "advert",
    "advance_fee": "not_allowed",
    "phishing": "not_allowed",
    "test_post": "content",
    "off_topic": "content",
}
_OF_LABELS: dict[str, str] = {
    LabelAction.Reason.ADVERT: "advert",
    LabelAction.Reason.PRICE_FISHING: "content",
    LabelAction.Reason.DUPLICATE: "repeated",
    LabelAction.Reason.UNREACHABLE: "contact",
    LabelAction.Reason.TEST: "content",
    LabelAction.Reason.PROHIBITED: "not_allowed",
}
_OF_TERMS = {
    "in_lexicon": "unknown_product",
    "phone_verified": "phone_unverified",
    "has_details": "no_details",
    "is_member": "not_member",
    "quantity": "quantity",
    "phone": "contact",
    "company": "contact",
    "text_contacts": "contact",
    "words": "content",
    "spelling": "content",
}
_OTHERWISE = {"review": "in_review", "fake": "not_accepted"}


@dataclass(frozen=True)
class Reason:
    code: str
    en: str
    zh: str


@cache
def _reason(code: str) -> Reason:
    sentences = {}
    for name, language in _LANGUAGES.items():
        with translation.override(language):
            sentences[name] = translation.gettext(SENTENCES[code])
    return Reason(code, **sentences)


def codes(verdict: str, hold: str, hits: Iterable[Hit], terms: Mapping[str, float], facts: Facts) -> str:
    """What speaks against a lead, strongest first, as it is stored."""
    if verdict == "real":
        return ""
    if hold in SENTENCES:
        return hold
    found = [_OF_HITS.get(hit.code) for hit in hits]
    if all(found):  # where the site's own rule has decided, mending the rest would not help the buyer
        against = [
            term
            for term in _OF_TERMS
            if terms.get(term, 0) >= _FAINTEST and (term not in FLAGS or getattr(facts, term) is False)
        ]
        found += [_OF_TERMS[term] for term in sorted(against, key=terms.__getitem__, reverse=True)]
    return " ".join(list(dict.fromkeys(filter(None, found)))[:MOST])


def of_verdict(verdict: str | None, stored: str | None) -> Sequence[Reason]:
    """A lead that did not pass always has one, and any other has none."""
    if verdict not in _OTHERWISE:
        return ()
    return [_reason(code) for code in (stored or _OTHERWISE[verdict]).split()]


def of_label(label: str, action: LabelAction | None) -> Sequence[Reason]:
    return of_verdict(label, _OF_LABELS.get(action.reason) if action else None)
