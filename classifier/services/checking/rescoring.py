"""Whatever a verdict depends on, a change to it brings the open leads, and so the queue, up to date.

A change to the lead itself marks it, by a trigger. Everything else is in `basis`.
"""

from collections.abc import Sequence
from operator import attrgetter

from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from classifier.evidence.batch import Batched, Facts, Rows
from classifier.learning import live
from classifier.learning.learner import BACKLOG_BOUND
from classifier.models import Lead, LexiconTerm, QueueReason, Rule, sql
from classifier.scoring.model import Scores
from classifier.services.checking import verdicts
from classifier.services.jobs import chores
from classifier.services.rules import hits

# Less than the lists show; rewriting a million leads for it would be waste.
_NOTICEABLE = 0.0005
_UPDATE = f"""
    UPDATE classifier_lead SET verdict = %s, p_fake = %s, certainty = %s,
        queue_reason = CASE queue_reason WHEN '{QueueReason.DISPUTED}' THEN queue_reason ELSE %s END,
        random_share = %s, needs_scoring = FALSE
    WHERE id = %s AND revision = %s AND label IS NULL"""


def score_rows(
    rows: Rows, bound: int | None, external_ids: Sequence[str | None] = ()
) -> tuple[live.Live, Scores, list[float | None], list[verdicts.Decision]]:
    """Scores and verdicts without explanations, for many leads at once."""
    with live.current(bound) as now:
        rows = rows if isinstance(rows, Batched) else Batched(rows, now.model.region)
        scores = now.model.score(rows)
    chances = scores.p_fake.tolist() if now.model.can_score else [None] * len(rows)
    return now, scores, chances, verdicts.decide(now, rows, chances, external_ids or [None] * len(rows))


def _has_moved(old: verdicts.Standing, new: verdicts.Standing) -> bool:
    if old.verdict != new.verdict or (old.p_fake is None) != (new.p_fake is None):
        return True
    is_queued_alike = (old.queue_reason, old.random_share) == (new.queue_reason, new.random_share)
    if old.queue_reason != QueueReason.DISPUTED and not is_queued_alike:
        return True
    return abs((old.p_fake or 0) - (new.p_fake or 0)) > _NOTICEABLE


def rescore(leads: QuerySet[Lead]) -> None:
    """Of these leads, the open ones. Their checks stay as they were made."""
    names = ("id", "external_id", "revision", "needs_scoring", *Facts._fields, *verdicts.Standing._fields)
    facts_of, standing_of = attrgetter(*Facts._fields), attrgetter(*verdicts.Standing._fields)
    for page in sql.pages(leads.filter(label=None).values_list(*names, named=True)):
        now, _, chances, decisions = score_rows(
            list(map(facts_of, page)), BACKLOG_BOUND, [lead.external_id for lead in page]
        )
        found = verdicts.standings(now, [lead.id for lead in page], [d.verdict for d in decisions], chances)
        moved = [
            (*new, lead.id, lead.revision)
            for lead, new in zip(page, found)
            if lead.needs_scoring or _has_moved(verdicts.Standing(*standing_of(lead)), new)
        ]
        hits.record({lead.id: decision.hits for lead, decision in zip(page, decisions)})
        if moved:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.executemany(_UPDATE, moved)


def score_new_leads() -> None:
    """And those that have changed since they were scored."""
    rescore(Lead.objects.filter(needs_scoring=True))


def basis() -> object:
    now = live.status(None)
    expired = Rule.objects.filter(expires_at__lte=timezone.now()).aggregate(last=Max("expires_at"))
    stamps = now.state.settings_stamp, now.state.rules_stamp, now.state.campaigns_stamp
    return now.stamp, *stamps, now.fairness, expired["last"]


def _derive_in_lexicon() -> bool | None:
    """Returns True, which the chore keeps, once there has been a lexicon to follow.

    A labelled lead keeps the value that it had, if it had one. Terms are often taken from the real leads,
    so deriving theirs again would teach the model that no real lead is ever outside the lexicon.
    """
    if not (LexiconTerm.objects.exists() or chores.last("lexicon")):
        return None
    Lead.objects.filter(Q(label=None) | Q(in_lexicon=None, in_lexicon_given=False)).derive_again("in_lexicon")
    return True


def follow_the_lexicon() -> None:
    chores.do_if_due("lexicon", sql.stamp("lexicon"), _derive_in_lexicon)
