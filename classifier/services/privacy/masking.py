"""What an operator sees of other people's leads."""

from dataclasses import replace
from typing import Any

from classifier.evidence.batch import Facts
from classifier.evidence.contacts import mask_phone_field, mask_phones
from classifier.models import Lead
from classifier.services.checking.checks import Result
from classifier.services.checking.verdicts import Hit
from classifier.services.site.roles import sees_phones


def masked_facts(facts: Facts) -> Facts:
    return facts._replace(
        product=mask_phones(facts.product),
        details=facts.details and mask_phones(facts.details),
        phone=mask_phone_field(facts.phone),
        company=mask_phones(facts.company),
    )


def masked_hit(hit: Hit) -> Hit:
    mask = mask_phone_field if hit.kind == "phone" else mask_phones
    return replace(hit, value=mask(hit.value), reason=mask_phones(hit.reason))


def facts_for(user: Any, lead: Lead) -> Facts:
    return lead.facts if sees_phones(user, lead.submitted_by_id) else masked_facts(lead.facts)


def result_for(user: Any, lead: Lead, result: Result) -> Result:
    """A list entry is not the submitter's to see, since it may hold more numbers than the one that hit."""
    if not sees_phones(user, None):
        result = replace(result, hits=tuple(map(masked_hit, result.hits)))
    return (
        result
        if sees_phones(user, lead.submitted_by_id)
        else replace(result, facts=masked_facts(result.facts))
    )
