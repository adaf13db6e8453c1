"""Posting the feed to each webhook, in order and at least once, from any number of workers."""

import logging
import secrets
import threading
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Exists, F, Min, OuterRef
from django.utils import timezone

from classifier.models import Event, Webhook
from classifier.models.webhooks import new_secret
from classifier.services.feed import events, posting

logger = logging.getLogger("leadcheck.webhooks")
# A message stays under the 100 kB that web frameworks commonly accept.
EVENTS_PER_MESSAGE = 50
_LONGEST_WAIT_SECONDS = 300
_OLD_SECRET_LASTS = timedelta(hours=24)
_NO_MESSAGE = {"message_id": "", "message_cursor": None}


def _new_message_id() -> str:
    return f"msg_{secrets.token_hex(16)}"


def _body(kind: str, at: datetime, found: Sequence[Event]) -> bytes:
    from pydantic_core import to_json  # slow to import, and most commands never need it

    return to_json(
        {"type": kind, "timestamp": at, "data": {"decisions": list(map(events.as_decision, found))}}
    )


def _lease() -> datetime:
    """Outlasts an attempt, so that only a dead worker loses it."""
    return timezone.now() + timedelta(seconds=1.5 * posting.TIMEOUT_SECONDS)


def _note_failure(hook: Webhook, error: posting.NotDelivered) -> None:
    logger.warning("webhook %d: %s", hook.pk, error)
    now = timezone.now()
    Webhook.objects.filter(pk=hook.pk, holder=hook.holder).update(
        failures=hook.failures + 1,
        failing_since=hook.failing_since or now,
        last_error=str(error),
        last_error_at=now,
        holder="",
        not_before=now + timedelta(seconds=min(2**hook.failures, _LONGEST_WAIT_SECONDS)),
    )


def _send_next(hook: Webhook) -> bool:
    """False if nothing is left. Each write names what was read, since an admin may replay meanwhile."""
    found = events.decisions_after(events.last_cursor(hook.cursor), EVENTS_PER_MESSAGE)
    if hook.message_cursor is not None:
        found = [event for event in found if (event.cursor or 0) <= hook.message_cursor]
    as_read = Webhook.objects.filter(pk=hook.pk, holder=hook.holder, cursor=hook.cursor)
    if not found:
        return bool(hook.message_id and as_read.update(**_NO_MESSAGE))
    message_id, last = hook.message_id or _new_message_id(), found[-1]
    if as_read.update(message_id=message_id, message_cursor=last.cursor, not_before=_lease()):
        posting.post(hook, message_id, _body("decisions", last.created_at, found))
        as_read.filter(message_id=message_id).update(
            cursor=last.cursor, last_success_at=timezone.now(), failures=0, failing_since=None, **_NO_MESSAGE
        )
    return True


def _deliver(hook_id: int, holder: str) -> None:
    held = Webhook.objects.filter(pk=hook_id, holder=holder)
    try:
        while hook := held.filter(is_on=True).first():
            try:
                if not _send_next(hook):
                    break
            except posting.NotDelivered as error:
                _note_failure(hook, error)
        held.update(holder="", not_before=timezone.now())
    except Exception:
        logger.exception("webhook %d failed, and will be tried again", hook_id)
    finally:
        connection.close()


def start_due() -> list[threading.Thread]:
    """Each webhook that has events to send gets a thread, so that a dead receiver delays no other."""
    has_more = Exists(Event.objects.filter(cursor__gt=OuterRef("cursor"))) | Exists(
        Event.objects.filter(cursor=None)
    )
    due = Webhook.objects.filter(is_on=True, not_before__lte=timezone.now())
    threads = []
    for hook_id in list(due.filter(has_more).order_by("id").values_list("id", flat=True)):
        if due.filter(pk=hook_id).update(holder=(holder := secrets.token_hex(16)), not_before=_lease()):
            threads.append(threading.Thread(target=_deliver, args=(hook_id, holder), daemon=True))
            threads[-1].start()
    return threads


def add(hook: Webhook) -> None:
    """It starts with the next event. What came before is for `replay`."""
    events.number_all()
    hook.cursor = events.last_cursor()
    hook.save()


def end_wait(hook: Webhook) -> None:
    """Something has been mended, so do not sit out the backoff."""
    Webhook.objects.filter(pk=hook.pk, holder="").update(not_before=timezone.now())


def send_test(hook: Webhook) -> None:
    """Raises `NotDelivered`. It holds no event, and leaves the webhook's record alone."""
    posting.post(hook, _new_message_id(), _body("test", timezone.now(), []))
    end_wait(hook)


def replay(hook: Webhook, since: datetime) -> None:
    """Send everything from that moment again. It only goes back, so nothing that waits is skipped."""
    events.number_all()
    if first := Event.objects.filter(created_at__gte=since).aggregate(first=Min("cursor"))["first"]:
        past_it = Webhook.objects.filter(pk=hook.pk, cursor__gte=first)
        past_it.update(cursor=events.last_cursor(first - 1), **_NO_MESSAGE)
    end_wait(hook)
    hook.refresh_from_db()


def change_secret(hook: Webhook, at_once: bool) -> None:
    until = None if at_once else timezone.now() + _OLD_SECRET_LASTS
    Webhook.objects.filter(pk=hook.pk).update(
        old_secret="" if at_once else F("secret"), old_secret_until=until, secret=new_secret()
    )
