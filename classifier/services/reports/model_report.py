"""The model's report, worked out by the worker and kept for the page."""

from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from classifier.learning import live
from classifier.scoring.report import Report
from classifier.services.jobs import chores

_QUICK_LABELS = 200
_CODEC = TypeAdapter(Report)


class Latest(NamedTuple):
    report: Report | None
    made_at: datetime | None
    is_current: bool


def fresh() -> Report | None:
    from classifier.learning.evaluation import evaluate  # brings pandas, which a server rarely needs

    return evaluate()


def _as_json() -> Any:
    return asdict(report) if (report := fresh()) else None


def refresh_if_due() -> None:
    chores.do_if_due("report", live.status().stamp, _as_json)


def latest() -> Latest:
    now = live.status()
    if not now.model.can_score:
        return Latest(None, None, True)
    chore = chores.last("report")
    is_current = chore is not None and chore.done_for == repr(now.stamp)
    if not is_current and sum(now.own_labels) <= _QUICK_LABELS and not now.stale:
        chore, is_current = chores.do("report", now.stamp, _as_json), True
    if chore is None or chore.result is None:
        return Latest(None, None, False)
    return Latest(_CODEC.validate_python(chore.result), chore.finished_at, is_current)
