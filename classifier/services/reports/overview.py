"""The site's figures: leads by day, the queue, overturned verdicts, and what the lexicon lacks."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Count, Max, Min
from django.db.models.functions import TruncDate
from django.utils import timezone
from pydantic import TypeAdapter

from classifier.evidence.folding import fold
from classifier.evidence.phrases import MAX_PHRASE_LENGTH
from classifier.learning import live
from classifier.models import Chore, Dispute, Lead, sql
from classifier.models.lead import LEAD_DATE
from classifier.models.lexicon import in_lexicon
from classifier.search.listing import JUDGED, NONE, OVERTURNED, RANDOM, start_of
from classifier.services.jobs import chores

DAYS = 30
_QUICK_LEADS = 500
_REAL_LEADS_READ = 20_000
_SUGGESTED = 30


@dataclass(frozen=True)
class Overview:
    made_at: datetime
    days: dict[date, dict[str, int]]  # by verdict
    queue_size: int
    oldest_in_queue: datetime | None
    overturned: dict[str, tuple[int, int]]  # for "random" and "other": overturned, and judged
    reasons: dict[str, int]
    missing_products: list[tuple[str, int]]


_CODEC = TypeAdapter(Overview)


def _days() -> dict[date, dict[str, int]]:
    first = timezone.localdate() - timedelta(days=DAYS - 1)
    days: dict[date, dict[str, int]] = {first + timedelta(days=n): {} for n in range(DAYS)}
    recent = Lead.objects.alias(date=LEAD_DATE).filter(date__gte=start_of(first))
    for day, verdict, count in recent.values_list(TruncDate(LEAD_DATE), "verdict").annotate(Count("id")):
        if day in days:
            days[day][verdict or NONE] = count
    return days


def _not_in_lexicon(products: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return [pair for pair, found in zip(products, in_lexicon([name for name, _ in products])) if not found]


def _missing_products() -> list[tuple[str, int]]:
    newest = Lead.objects.filter(label="real").order_by("-id").values_list("product", flat=True)
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for product in newest[:_REAL_LEADS_READ]:
        if len(product) <= MAX_PHRASE_LENGTH and (key := fold(product)):
            counts[spellings.setdefault(key, product)] += 1
    return _not_in_lexicon([pair for pair in counts.most_common() if pair[1] > 1])[: 3 * _SUGGESTED]


def _work_out() -> Any:
    queue = Lead.objects.in_queue().aggregate(size=Count("id"), oldest=Min("created_at"))
    overturned = {}
    for name, chosen in (("random", RANDOM), ("other", ~RANDOM)):
        totals = Lead.objects.filter(JUDGED, chosen).aggregate(
            wrong=Count("id", filter=OVERTURNED), all=Count("id")
        )
        overturned[name] = (totals["wrong"], totals["all"])
    reasons = Lead.objects.filter(label="fake", label_action__reason__gt="").values_list(
        "label_action__reason"
    )
    overview = Overview(
        made_at=timezone.now(),
        days=_days(),
        queue_size=queue["size"],
        oldest_in_queue=queue["oldest"],
        overturned=overturned,
        reasons=dict(reasons.annotate(count=Count("id")).order_by("-count")),
        missing_products=_missing_products(),
    )
    return _CODEC.dump_python(overview, mode="json")


def _basis() -> object:
    newest = [model.objects.aggregate(id=Max("id"))["id"] for model in (Lead, Dispute)]
    rescored = Chore.objects.filter(name__startswith="rescore").aggregate(at=Max("finished_at"))["at"]
    # The time too: unlabelled leads can be edited or deleted without leaving another trace.
    return live.status().stamp, sql.stamp("lexicon"), newest, rescored, int(timezone.now().timestamp() // 300)


def refresh_if_due() -> None:
    chores.do_if_due("overview", _basis(), _work_out)


def latest() -> Overview | None:
    """None until the worker has been through a large site once."""
    if not Lead.objects.values("id")[_QUICK_LEADS : _QUICK_LEADS + 1]:
        return _CODEC.validate_python(_work_out())
    chore = chores.last("overview")
    return _CODEC.validate_python(chore.result) if chore else None


def suggested_terms(overview: Overview) -> list[tuple[str, int]]:
    return _not_in_lexicon(overview.missing_products)[:_SUGGESTED]
