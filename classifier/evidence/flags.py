"""The four flags, and how `has_details` follows from the text."""

import re

from classifier.fields import BY_NAME, FIELDS

# The owner's model has these four, whatever other fields are added.
FLAGS = ("in_lexicon", "phone_verified", "has_details", "is_member")
FLAG_TITLES = {flag: BY_NAME[flag].title for flag in FLAGS}
DERIVED_FROM = {field.name: field.derived_from for field in FIELDS if field.derived_from}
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
