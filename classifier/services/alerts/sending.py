"""Tells each channel its alerts, at least once. Each has a thread, so a dead one delays nothing else."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from classifier.models import Alert, AlertChannel
from classifier.services.alerts import carriers, wording

_CLAIM = timedelta(seconds=4 * carriers.TIMEOUT_SECONDS)
_FIRST_RETRY, _LONGEST_RETRY, _TRIED_FOR = timedelta(seconds=30), timedelta(hours=1), timedelta(days=1)
_MOST_IN_A_MESSAGE = 5  # chats limit both the length and the number of messages


@dataclass(frozen=True)
class _Attempt:
    channel: AlertChannel
    alerts: Sequence[Alert]
    error: Future[str]


_threads = ThreadPoolExecutor(64)
_under_way: list[_Attempt] = []


def _paragraph(notice: wording.Notice) -> str:
    link = f"\n{settings.PUBLIC_URL}{notice.path}" if settings.PUBLIC_URL else ""
    return f"{notice.title} ({timezone.localtime(notice.raised_at):%Y-%m-%d %H:%M})\n{notice.sentence}{link}"


def _start(channel: AlertChannel, now: datetime) -> None:
    channel.unsent.remove(*channel.unsent.filter(raised_at__lt=now - _TRIED_FOR))
    if alerts := list(channel.unsent.order_by("id")[:_MOST_IN_A_MESSAGE]):
        with translation.override(channel.language):
            notices = [wording.notice(alert) for alert in alerts]
            title, body = f"leadcheck: {notices[0].title}", "\n\n".join(map(_paragraph, notices))
        _under_way.append(_Attempt(channel, alerts, _threads.submit(carriers.send, channel.url, title, body)))


def _record(channel: AlertChannel, error: str) -> None:
    now, row = timezone.now(), AlertChannel.objects.filter(pk=channel.pk)
    if error:
        rest = min(_FIRST_RETRY * 2 ** min(channel.failures, 10), _LONGEST_RETRY)
        row.update(failures=F("failures") + 1, last_error=error, not_before=now + rest)
    else:
        row.update(failures=0, last_error="", last_success_at=now, not_before=now)


def _collect(wait: bool) -> None:
    for attempt in [attempt for attempt in _under_way if wait or attempt.error.done()]:
        _under_way.remove(attempt)
        error = attempt.error.result()
        with transaction.atomic():
            if not error:
                attempt.channel.unsent.remove(*attempt.alerts)
            _record(attempt.channel, error)


def send_due(wait: bool = False) -> None:
    while True:
        _collect(wait)
        now = timezone.now()
        due = AlertChannel.objects.filter(is_on=True, not_before__lte=now)
        for channel in due.filter(unsent__isnull=False).distinct():
            if due.filter(pk=channel.pk).update(not_before=now + _CLAIM):
                _start(channel, now)
        if not (wait and _under_way):
            return


def send_test(channel: AlertChannel) -> str:
    """Returns what went wrong, or nothing."""
    with translation.override(channel.language):
        title, body = _("leadcheck: a test"), _("Alerts from leadcheck will arrive here.")
    error = carriers.send(channel.url, title, body)
    _record(channel, error)
    return error
