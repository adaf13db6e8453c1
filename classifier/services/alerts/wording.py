"""An alert in words, the same on the overview and in a chat. It names no buyer and quotes no lead."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from classifier.models import Alert, Campaign

Kind = Alert.Kind
_SENTENCES = {
    Kind.CAMPAIGN: _("%(count)s leads that arrived together await one decision at the review desk."),
    Kind.WRONGLY_PASSED: _(
        "In the random sample, people labelled %(count)s of the latest %(total)s passed leads fake."
        " The limit is %(share)s."
    ),
    Kind.WRONGLY_REJECTED: _(
        "In the random sample, people labelled %(count)s of the latest %(total)s rejected leads real."
        " The limit is %(share)s."
    ),
    Kind.SHARE_REJECTED: _(
        "%(count)s of the latest %(total)s leads were rejected, against %(share)s before."
    ),
    Kind.WAITING: _("Leads that have waited more than %(hours)s h for a review: at least %(count)s."),
    Kind.WEBHOOK: _("Webhook %(subject)s has failed %(count)s times in a row. Its events are kept for it."),
}


@dataclass(frozen=True)
class Notice:
    alert_id: int
    raised_at: datetime
    title: str
    sentence: str
    path: str  # where to deal with it
    is_for_admins: bool  # whether that page is


def _path(alert: Alert) -> str:
    match alert.kind:
        case Kind.CAMPAIGN:
            return Campaign(pk=alert.subject).get_absolute_url()
        case Kind.WEBHOOK:
            return reverse("admin:classifier_webhook_change", args=[alert.subject])
        case Kind.WAITING:
            return reverse("review")
        case Kind.SHARE_REJECTED:
            return reverse("leads")
    return reverse("leads", query={"show": "overturned_random"})


def notice(alert: Alert) -> Notice:
    figures = {
        "subject": alert.subject,
        "count": f"{alert.count:,}",
        "total": f"{alert.total:,}",
        "share": f"{alert.norm:.1%}",
        "hours": f"{alert.norm:g}",
    }
    title, sentence = str(alert.get_kind_display()), _SENTENCES[Kind(alert.kind)] % figures
    return Notice(alert.pk, alert.raised_at, title, sentence, _path(alert), alert.kind == Kind.WEBHOOK)
