"""Recurring work that one of any number of workers does, whenever what it depends on has changed."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from classifier.models import Chore

# Doing a chore twice is harmless, so a claim need only outlast the usual case.
_CLAIM = timedelta(seconds=60)


def do(name: str, basis: object, work: Callable[[], Any]) -> Chore:
    """Do it now, and keep what it returns. It then rests five times as long as it took."""
    started = timezone.now()
    result = work()
    now = timezone.now()
    fields = {
        "done_for": repr(basis),
        "result": result,
        "finished_at": now,
        "not_before": now + 5 * (now - started),
    }
    return Chore.objects.update_or_create(name=name, defaults=fields)[0]


def do_if_due(name: str, basis: object, work: Callable[[], Any]) -> None:
    chore, _ = Chore.objects.defer("result").get_or_create(name=name)
    now = timezone.now()
    unclaimed = Chore.objects.filter(name=name, not_before=chore.not_before)
    if (
        chore.done_for != repr(basis)
        and chore.not_before <= now
        and unclaimed.update(not_before=now + _CLAIM)
    ):
        do(name, basis, work)


def last(name: str) -> Chore | None:
    """The chore, if it has ever found anything."""
    return Chore.objects.filter(name=name, result__isnull=False).first()


def end_rests() -> None:
    """Make every chore whose basis has changed due now."""
    Chore.objects.filter(not_before__gt=timezone.now()).update(not_before=timezone.now())
