"""Keeping the verdicts of open leads, and so the queue, in step with the model."""

from django.db import connection, transaction
from django.db.models import QuerySet

from classifier.evidence.batch import Facts, Rows
from classifier.learning import live
from classifier.learning.learner import BACKLOG_BOUND
from classifier.models import Lead, QueueReason
from classifier.scoring.model import Scores
from classifier.services.checking import verdicts

_PAGE = 2000
# Less than the lists show; rewriting a million leads for it would be waste.
_NOTICEABLE = 0.0005
_UPDATE = f"""
    UPDATE classifier_lead SET verdict = %s, p_fake = %s, certainty = %s,
        queue_reason = CASE queue_reason WHEN '{QueueReason.DISPUTED}' THEN queue_reason ELSE %s END,
        random_share = %s
    WHERE id = %s AND revision = %s AND label IS NULL"""


def score_rows(
    rows: Rows, bound: int | None
) -> tuple[live.Live, Scores, list[float | None], list[verdicts.Decision]]:
    """Scores and verdicts without explanations, for many leads at once."""
    with live.current(bound) as now:
        scores = now.model.score(rows)
    chances = scores.p_fake.tolist() if now.model.can_score else [None] * len(rows)
    return now, scores, chances, verdicts.decide(now, rows, chances)


def _has_moved(old: verdicts.Standing, new: verdicts.Standing) -> bool:
    if old.verdict != new.verdict or (old.p_fake is None) != (new.p_fake is None):
        return True
    if old.queue_reason != QueueReason.DISPUTED and old[3:] != new[3:]:
        return True
    return abs((old.p_fake or 0) - (new.p_fake or 0)) > _NOTICEABLE


def rescore(leads: QuerySet[Lead]) -> None:
    """Of these leads, the open ones. Their checks stay as they were made."""
    width = len(Facts._fields)
    rows = (
        leads.filter(label=None)
        .order_by("id")
        .values_list(*Facts._fields, *verdicts.Standing._fields, "id", "revision")
    )
    page = list(rows[:_PAGE])
    while page:
        now, _, chances, decisions = score_rows([row[:width] for row in page], BACKLOG_BOUND)
        found = verdicts.standings(now, [row[-2] for row in page], [d.verdict for d in decisions], chances)
        moved = [
            (*new, *row[-2:])
            for row, new in zip(page, found)
            if _has_moved(verdicts.Standing(*row[width:-2]), new)
        ]
        if moved:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.executemany(_UPDATE, moved)
        page = list(rows.filter(id__gt=page[-1][-2])[:_PAGE]) if len(page) == _PAGE else []


def score_new_leads() -> None:
    rescore(Lead.objects.filter(verdict=None))
