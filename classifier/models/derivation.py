"""The one rule for flags: a flag that was given stays, and any other follows from the lead's text."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from classifier.evidence.flags import DERIVED_FROM, has_details
from classifier.models.lexicon import in_lexicon

# What someone says of a flag is True, False, this, or None for nothing at all.
UNKNOWN = "unknown"
# The column that records whether a flag was given. None, until it is settled: given if it has a value.
GIVEN = {flag: f"{flag}_given" for flag in DERIVED_FROM}
_RULES: dict[str, Callable[[Sequence[Any]], list[bool | None]]] = {
    "in_lexicon": in_lexicon,
    "has_details": lambda texts: list(map(has_details, texts)),
}


def stated(flag: str, said: bool | str | None) -> dict[str, bool | None]:
    """The columns that record what was said of a flag.

    >>> stated("has_details", "unknown"), stated("is_member", True)
    ({'has_details': None, 'has_details_given': True}, {'is_member': True})
    """
    value = {flag: said if isinstance(said, bool) else None}
    return value | {GIVEN[flag]: said is not None} if flag in GIVEN else value


def was_given(value: bool | None, given: bool | None) -> bool:
    return value is not None if given is None else given


def derived(flag: str, columns: Mapping[str, Sequence[Any]], keep_known: bool = False) -> list[bool | None]:
    """A flag's column, derived wherever it was not given. `columns` also holds its `GIVEN` and its text.

    `keep_known` keeps values that were derived before, such as by the site that made an export.
    """
    values, texts = list(columns[flag]), columns[DERIVED_FROM[flag]]
    due = [
        index
        for index, (value, given) in enumerate(zip(values, columns[GIVEN[flag]]))
        if not was_given(value, given or (None if keep_known else given))
    ]
    for index, value in zip(due, _RULES[flag]([texts[index] for index in due])):
        values[index] = value
    return values
