"""Which column is which, by the names that marketplaces and people give them."""

import re

from classifier.evidence.folding import fold
from classifier.fields import FIELDS, PUBLIC_FIELDS

# Written by an export: the flags that were derived, and which lead of which site a row is.
DERIVED, REFERENCE = "derived_flags", "leadcheck_ref"

_REMARK = re.compile(r"[(\[【].*[)\]】]")
_NOT_A_NAME = re.compile(r"[\W_]+")


def simplified(name: str) -> str:
    """Without case, spacing, punctuation or a remark in brackets."""
    return _NOT_A_NAME.sub("", _REMARK.sub("", fold(name[:200])))


PUBLIC_NAMES = {simplified(field): field for field in (*PUBLIC_FIELDS, DERIVED, REFERENCE)}
KNOWN_NAMES = {simplified(name): field.name for field in FIELDS for name in field.headers.split(",")}
KNOWN_NAMES |= PUBLIC_NAMES
