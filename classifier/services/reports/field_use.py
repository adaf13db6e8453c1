"""Which of the site's own fields its newest leads still send."""

from collections import Counter

from classifier.models import Lead

_NEWEST = 100


def shares_sent() -> dict[str, float]:
    """By key. A field that the newest leads all leave empty is not being sent either."""
    newest = list(Lead.objects.order_by("-id").values_list("fields", flat=True)[:_NEWEST])
    sent = Counter(key for values in newest for key, value in values.items() if value)
    return {key: count / len(newest) for key, count in sent.items()}
