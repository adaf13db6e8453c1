"""Which column is which, by the names that marketplaces and people give them."""

import re
from collections.abc import Sequence

from django.utils import translation

from classifier.evidence.folding import UNSPACED, fold
from classifier.fields import FIELDS, PUBLIC_FIELDS, gettext_noop

# Written by an export: the flags that were derived, and which lead of which site a row is.
DERIVED, REFERENCE = "derived_flags", "leadcheck_ref"
# Beside labels alone: why each was given.
REASON = "reason"

_REMARK = re.compile(r"[(\[【].*[)\]】]")
_NOT_A_NAME = re.compile(r"[\W_]+")
_SEPARATORS = re.compile(r"[\s_\-–—.,:;?!/'’()\[\]【】。、·]")


def spelling(name: str) -> str:
    """The same for two ways of writing one name. A unit in brackets, or a sign such as %, makes another.

    >>> spelling("Account age (days)") == spelling("ACCOUNT_AGE_DAYS") != spelling("Account age (years)")
    True
    """
    return _SEPARATORS.sub("", fold(name[:200]))


def without_remark(name: str) -> str:
    return _REMARK.sub("", fold(name[:200]))


def simplified(name: str) -> str:
    """Without case, spacing, punctuation or a remark in brackets."""
    return _NOT_A_NAME.sub("", without_remark(name))


PUBLIC_NAMES = {simplified(field): field for field in (*PUBLIC_FIELDS, DERIVED, REFERENCE)}
KNOWN_NAMES = {simplified(name): field.name for field in FIELDS for name in field.headers.split(",")}
KNOWN_NAMES |= PUBLIC_NAMES
_REASONS = {"reason", "refundreason", "note", "notes", "原因", "理由", "退款原因", "退款理由", "备注"}

# What this program adds to the files that it writes.
RESULT_COLUMNS = ("verdict", "provisional", "p_fake", "p_fake_flags", "reasons", "list_hits")
PROBLEM_COLUMNS = (gettext_noop("Row"), gettext_noop("Column"), gettext_noop("Value"), gettext_noop("Cause"))


def known(name: str) -> str | None:
    """The fixed field that a header names, in one language or in two.

    >>> known("Qty (pcs)"), known("产品名称 / Product"), known("产品 colour")
    ('quantity', 'product', None)
    """
    if found := KNOWN_NAMES.get(simplified(name)):
        return found
    halves = {KNOWN_NAMES.get(half) for half in re.findall(f"[{UNSPACED}]+|[^{UNSPACED}]+", simplified(name))}
    return halves.pop() if len(halves) == 1 else None


def is_a_reason(name: str) -> bool:
    return simplified(name) in _REASONS


def lists_problems(names: Sequence[str]) -> bool:
    """Whether this is the header of a download of bad rows, in either language."""
    for language in ("en", "zh-hans"):
        with translation.override(language):
            if list(names[-len(PROBLEM_COLUMNS) :]) == list(map(translation.gettext, PROBLEM_COLUMNS)):
                return True
    return False


def own_output(names: Sequence[str]) -> set[int]:
    """The columns that an export, a scored file or a download of bad rows has brought back."""
    places = {place for place, name in enumerate(names) if name in RESULT_COLUMNS and "p_fake" in names}
    return places | set(range(len(names))[-len(PROBLEM_COLUMNS) :] if lists_problems(names) else ())
