"""The four flags, and how `has_details` follows from the text."""

import re

from classifier.evidence import gettext_noop

FLAG_TITLES = {
    "in_lexicon": gettext_noop("Product in lexicon"),
    "phone_verified": gettext_noop("Phone verified"),
    "has_details": gettext_noop("Has details"),
    "is_member": gettext_noop("Member"),
}
FLAGS = tuple(FLAG_TITLES)
# The flags that can be derived, and the text each comes from.
DERIVED_FROM = {"in_lexicon": "product", "has_details": "details"}
UNKNOWN = -1

_MARKUP_OR_CONTENT = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>|&#?\w{2,8};|([^\W_])")


def has_details(details: str | None) -> bool | None:
    """Whether the details hold a letter or digit outside markup; unknown without the field.

    >>> has_details(" <br> &nbsp;。"), has_details("2吨"), has_details(None)
    (False, True, None)
    """
    if details is None:
        return None
    return details[:1].isalnum() or any(match[1] for match in _MARKUP_OR_CONTENT.finditer(details))
