from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier import display
from classifier.bayes.metrics import Rate
from classifier.display import phrases
from classifier.learning import live
from classifier.models import Lead, Verdict
from classifier.services.privacy import masking
from classifier.services.site import roles

register = template.Library()
register.filter("percent", display.percent)
register.filter("observed_percent", display.observed_percent)
register.filter("shortened", display.shortened)
register.filter("flag_value", phrases.flag_value)
_SYMBOLS = {"real": "✓", "fake": "✕", "review": "?"}


@register.filter
def signed(number: float) -> str:
    return f"{number:+.2f}".replace("-", "−")


@register.filter
def significant(number: float | None, digits: int = 3) -> str:
    return "–" if number is None else f"{float(number):.{digits}g}"


@register.filter
def with_interval(rate: Rate | None) -> str:
    if rate is None:
        return "–"
    return f"{display.observed_percent(rate.value)} ({rate.low:.1%}–{rate.high:.1%})"


@register.filter
def verdict_name(verdict: str | None) -> str:
    return f"{_SYMBOLS[verdict]} {Verdict(verdict).label}" if verdict else _("No label")


@register.filter
def cell(value: Any) -> str:
    """Any field of a lead."""
    if isinstance(value, datetime):
        return f"{timezone.localtime(value):%Y-%m-%d %H:%M}"
    if isinstance(value, bool):
        return phrases.flag_value(value)
    return f"{value:,.15g}" if isinstance(value, float) else "–" if value in (None, "") else str(value)


@register.filter
def seen_by(lead: Lead, user: Any) -> Any:
    return masking.facts_for(user, lead)


@register.filter
def note_seen_by(note: str, user: Any) -> str:
    return masking.text_for(user, note)


@register.filter
def id_seen_by(lead: Lead, user: Any) -> str:
    return masking.text_for(user, lead.external_id or "", lead.submitted_by_id)


@register.filter
def can_review(user: Any) -> bool:
    return bool(user) and roles.role_of(user) >= roles.Role.REVIEWER


@register.simple_tag
def model_status() -> live.Live:
    return live.status()
