"""Raises an alert when a condition begins, and ends it when the condition is over."""

import time
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from classifier.models import Alert, AlertChannel
from classifier.services.alerts import conditions, sending

_SECONDS_BETWEEN_LOOKS = 10
_next_look = 0.0


def standing() -> QuerySet[Alert]:
    return Alert.objects.filter(ended_at=None)


def shown() -> QuerySet[Alert]:
    return standing().filter(dismissed_at=None).order_by("-id")


def dismiss(alert_id: int) -> None:
    shown().filter(pk=alert_id).update(dismissed_at=timezone.now())


def _raise(alert: Alert) -> None:
    # The error means that another worker has just raised it.
    with suppress(IntegrityError), transaction.atomic():
        alert.save()
        for channel in AlertChannel.objects.filter(is_on=True):
            channel.unsent.add(alert)


def look() -> None:
    """It writes nothing unless something has changed, so every worker may do it."""
    before = {(alert.kind, alert.subject): alert.pk for alert in standing()}
    for alert in conditions.holding({kind for kind, _ in before}):
        if before.pop((alert.kind, alert.subject), None) is None:
            _raise(alert)
    if before:
        standing().filter(pk__in=before.values()).update(ended_at=timezone.now())


def keep_watch() -> bool:
    """A duty of the worker."""
    global _next_look
    if time.monotonic() >= _next_look:
        look()
        _next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
    sending.send_due()
    return False


def catch_up() -> None:
    """Look now, and wait for what that sends."""
    look()
    sending.send_due(wait=True)
