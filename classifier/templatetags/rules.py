from typing import Any

from django import template

from classifier.models import Lead
from classifier.services.rules import blocking, hits
from classifier.services.site.roles import Role, role_of

register = template.Library()


@register.inclusion_tag("rules/block.html", takes_context=True)
def block_offers(context: Any, lead: Lead) -> dict[str, Any]:
    may_block = role_of(context["user"]) >= Role.ADMIN
    return {"lead": lead, "may_block": may_block, "offers": blocking.offers(lead) if may_block else ()}


@register.inclusion_tag("rules/retirements.html", takes_context=True)
def proposed_retirements(context: Any) -> dict[str, Any]:
    return {"retiring": hits.proposed_retirements(), "may_edit": role_of(context["user"]) >= Role.ADMIN}
