"""Made-up leads that arrive one by one."""

from datetime import timedelta

from django.utils import timezone

from classifier.evidence.activity import WINDOWS, figures
from classifier.models import Lead
from classifier.services.checking import checks

PHONE = "13912345670"
LONG = {
    "en": "Our group is opening three new hotels this spring and wants a reliable partner who can deliver"
    " within two weeks, so please send your full catalogue with wholesale prices to our purchasing office",
    "zh": "我司今年春季将新开三家酒店，希望找到能两周内交货的可靠伙伴，请把完整目录和批发价格发给采购办公室",
}


def phone(number):
    return f"139{52340000 + 37 * number}"


def of(activity, subject):
    return [figures(activity)[f"{subject}_{window}"] for window in WINDOWS]


def arrive(product="pump", ago=None, **values):
    """Returns the stored lead."""
    posted_at = ago and timezone.now() - timedelta(**ago)
    check, _is_new = checks.submit(Lead(product=product, posted_at=posted_at, **values))
    lead = Lead.objects.get(pk=check.lead_id)
    assert checks.result_of(check).facts.activity == lead.activity
    return lead


def would_have(subject, product="pump", **values):
    return of(checks.score([Lead(product=product, **values)])[0].facts.activity, subject)
