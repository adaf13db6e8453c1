"""Whatever a verdict depends on, a change to it brings the open leads, and so the queue, up to date.

A change to the lead itself marks it, by a trigger. Everything else is in `basis`.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from classifier.evidence.batch import Batched, Facts, Rows
from classifier.learning import live, store
from classifier.learning.learner import BACKLOG_BOUND
from classifier.models import Check, Lead, LexiconTerm, Rule, sql
from classifier.scoring.model import Scores
from classifier.services.checking import checks, holds, verdicts
from classifier.services.feed import reasons
from classifier.services.jobs import chores
from classifier.services.rules import hits

# Less than the lists show; rewriting a million leads for it would be waste.
_NOTICEABLE = 0.0005
# The leads of this many of the newest checks are rescored ahead of the rest.
_RECENT = 2000
_READ = ("id", "external_id", "revision", "needs_scoring", *holds.COLUMNS)
_UPDATE = f"""
    UPDATE classifier_lead SET verdict = %s, p_fake = %s, certainty = %s,
        queue_reason = CASE WHEN queue_reason IN {holds.LASTING_QUEUE_REASONS} THEN queue_reason ELSE %s END,
        random_share = %s, doubt = %s, reasons = %s, needs_scoring = FALSE
    WHERE id = %s AND revision = %s AND label IS NULL"""
_facts_of, _standing_of = attrgetter(*Facts._fields), attrgetter(*verdicts.Standing._fields)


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
    if old.queue_reason not in holds.LASTING_QUEUE_REASONS and not is_queued_alike:
        return True
    return abs((old.p_fake or 0) - (new.p_fake or 0)) > _NOTICEABLE


def _rescore_page(page: Sequence[Any]) -> None:
    rows = list(map(_facts_of, page))
    now, scores, chances, decisions = score_rows(rows, BACKLOG_BOUND, [lead.external_id for lead in page])
    settled = [holds.settled(now, *scored) for scored in zip(page, decisions, chances)]
    found = verdicts.standings(now, [lead.id for lead in page], [one.verdict for one in settled], chances)
    moved, announced = [], []
    for place, (lead, new, (verdict, hold, doubt)) in enumerate(zip(page, found, settled)):
        is_doubt_new = (lead.doubt is None) != (doubt is None)
        if lead.needs_scoring or is_doubt_new or _has_moved(verdicts.Standing(*_standing_of(lead)), new):
            codes = None
            if lead.answered:
                terms = dict(zip(scores.terms.names, scores.pushes[place].tolist()))
                codes = reasons.codes(verdict, hold, decisions[place].hits, terms, Facts(*rows[place]))
                if verdict != lead.verdict:
                    announced.append(lead.id)
            moved.append((*new, doubt, codes, lead.id, lead.revision))
    hits.record({lead.id: decision.hits for lead, decision in zip(page, decisions)})
    if moved:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(_UPDATE, moved)
            if announced and store.poll() != now.state:  # a newer verdict may just have been overwritten
                Lead.objects.filter(pk__in=announced).update(needs_scoring=True)


def rescore(leads: QuerySet[Lead]) -> None:
    """Of these leads, the open ones. Their checks stay as they were made."""
    names = (*_READ, *Facts._fields, *verdicts.Standing._fields)
    for page in sql.pages(leads.filter(label=None).values_list(*names, named=True)):
        _rescore_page(page)


def rescore_recent() -> None:
    """A site is still acting on these, and must not wait for a pass over a million old leads."""
    newest = Check.objects.order_by("-id").values_list("lead_id", flat=True)[:_RECENT]
    rescore(Lead.objects.filter(pk__in=list(newest)))


def current(lead: Lead) -> checks.Result:
    """A stored lead's score. A verdict that has moved is stored first, so that the feed says the same."""
    [result] = checks.score([lead])
    if lead.label or result.verdict == lead.verdict:
        return result
    rescore(Lead.objects.filter(pk=lead.pk))
    with suppress(Lead.DoesNotExist):
        lead.refresh_from_db()
    [result] = checks.score([lead])
    return result if lead.label else replace(result, verdict=lead.verdict or result.verdict)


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
