"""Keeping operators from finding a masked number by trying its candidates.

Scores, list hits, search and related leads all answer differently for a number that the site knows, and
must. So the cap is on what goes in: every number that an operator enters, by any route, is a guess at the
million that look the same when masked. Honest work spreads over thousands of masks; a search for one number
cannot.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.evidence.contacts import company_key
from classifier.models import Guesses, Lead, Settings, sql
from classifier.services import Refusal
from classifier.services.privacy.values import (
    COLUMNS,
    Columns,
    Values,
    is_phone,
    mentions_in,
    rows_of,
    texts_of,
)
from classifier.services.site.roles import sees_phones

# For each mask in a day: this many, and more in step with the day's other work, up to a ceiling.
ALLOWED, SHARE_OF_ALL, CEILING = 100, 0.02, 2500
_HIDDEN = slice(-8, -2)  # the digits that every mask hides, however the number was written
_DIGEST_BYTES = 4


class TooManyGuesses(Refusal):
    def __init__(self) -> None:
        super().__init__(
            _(
                "Today you have entered too many phone numbers that differ only in the digits hidden from"
                " operators. Ask a reviewer to do this, or try again tomorrow."
            )
        )


def _numbers(rows: Iterable[Values]) -> Iterator[str]:
    region = Settings.load().phone_region
    for row in rows:
        # Companies are compared without their punctuation, which could hide a number from the reader.
        for name, text in (*texts_of(row), ("company", company_key(row.get("company") or ""))):
            keys = (found.key for found in mentions_in(text, region, is_phone(name)))
            yield from (key for key in keys if key.removeprefix("+").isdigit())


def _by_mask(numbers: Iterable[str]) -> dict[str, set[bytes]]:
    key = blake2b(f"guesses {timezone.localdate()} {settings.SECRET_KEY}".encode()).digest()
    grouped = defaultdict(set)
    for number in numbers:
        digest = blake2b(number.encode(), digest_size=_DIGEST_BYTES, key=key).digest()
        grouped[number[: _HIDDEN.start], number[_HIDDEN.stop :]].add(digest)
    return {
        blake2b(repr(mask).encode(), digest_size=8, key=key).hexdigest(): digests
        for mask, digests in grouped.items()
    }


def _add(user: Any, tried: dict[str, set[bytes]]) -> None:
    """Join the day's earlier guesses to `tried`, and store them together."""
    day = timezone.localdate()
    for masks in sql.chunks(tried):
        earlier = Guesses.objects.filter(user=user, day=day, mask__in=masks)
        for mask, stored in earlier.values_list("mask", "digests"):
            tried[mask].update(map(bytes, sql.chunks(bytes(stored), _DIGEST_BYTES)))
        earlier.delete()
        Guesses.objects.bulk_create(
            Guesses(user=user, day=day, mask=mask, digests=b"".join(tried[mask])) for mask in masks
        )


def _allowance(user: Any) -> float:
    today = Guesses.objects.filter(user=user, day=timezone.localdate())
    total = today.aggregate(size=Sum(Length("digests")))["size"] / _DIGEST_BYTES
    return min(ALLOWED + SHARE_OF_ALL * total, CEILING)


def charge(user: Any, rows: Iterable[Values]) -> None:
    """Count the numbers in leads that a user has entered. A refusal counts none of them."""
    if user is None or sees_phones(user, None) or not (tried := _by_mask(_numbers(rows))):
        return
    with transaction.atomic():
        user.__class__.objects.select_for_update(no_key=True).get(pk=user.pk)  # one request at a time
        Guesses.objects.filter(day__lt=timezone.localdate()).delete()
        _add(user, tried)
        if (most := max(map(len, tried.values()))) > ALLOWED and most > _allowance(user):
            raise TooManyGuesses


def charge_lead(user: Any, lead: Lead) -> None:
    charge(user, [{name: getattr(lead, name) for name in COLUMNS}])


def charge_columns(user: Any, chunks: Iterable[Columns]) -> None:
    """As `charge`, for a file's chunks."""
    charge(user, (row for columns in chunks for row in rows_of(columns)))


def charge_search(user: Any, query: str) -> None:
    """A query is read both as running text and as a phone."""
    if query:
        charge(user, [{"details": query, "phone": query}])
