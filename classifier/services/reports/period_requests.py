"""A small period is worked out within the request, and a large one by the worker.

A request for a large one is a chore named after the period, so everyone who asks shares one answer, and
erasure takes it away with the other chores.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.utils import timezone
from pydantic import TypeAdapter

from classifier.models import Chore
from classifier.services.jobs import chores
from classifier.services.reports.period import Figures, Period, work_out

QUICK_ROWS = 10_000
_FRESH, _KEPT = timedelta(minutes=5), timedelta(days=1)
_PREFIX, _ASKED = "p:", "asked"
_CODEC = TypeAdapter(Figures)


@dataclass(frozen=True)
class Answer:
    figures: Figures | None
    is_awaited: bool = False  # the worker has been asked for these figures, or for newer ones


def _name(period: Period) -> str:
    return f"{_PREFIX}{period.since.toordinal()}:{period.until.toordinal()}:{period.without_imports:d}"


def _as_json(name: str) -> Any:
    since, until, without_imports = map(int, name.removeprefix(_PREFIX).split(":"))
    period = Period(date.fromordinal(since), date.fromordinal(until), bool(without_imports))
    return _CODEC.dump_python(work_out(period), mode="json")


def ask(period: Period) -> Answer:
    if not any(
        rows.values("id")[QUICK_ROWS:].exists() for rows in (period.dated_leads(), period.label_events())
    ):
        return Answer(work_out(period))
    chore, _ = Chore.objects.get_or_create(name=_name(period))
    if chore.finished_at is None:
        return Answer(None, True)
    is_old = chore.finished_at < timezone.now() - _FRESH
    if is_old and chore.done_for:
        Chore.objects.filter(name=chore.name, finished_at=chore.finished_at).update(done_for="")
    return Answer(_CODEC.validate_python(chore.result), is_old)


def answer_those_waiting() -> bool:
    """A duty of the worker."""
    asked = Chore.objects.filter(name__startswith=_PREFIX)
    for name in list(asked.filter(done_for="").order_by("not_before").values_list("name", flat=True)):
        chores.do_if_due(name, _ASKED, partial(_as_json, name))
    return False


def forget_old_answers() -> None:
    Chore.objects.filter(name__startswith=_PREFIX, finished_at__lt=timezone.now() - _KEPT).delete()
