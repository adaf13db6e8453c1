"""A term's title and its counts, in plain words."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from classifier.display import phrases, shortened
from classifier.evidence.activity import FIGURES
from classifier.evidence.flags import FLAG_TITLES
from classifier.evidence.kinds import sizes
from classifier.evidence.kinds.base import Condition, Precedent
from classifier.fields import BY_NAME

_FIXED_TITLES = {*FLAG_TITLES.values(), BY_NAME["quantity"].title, *sizes.NAMES, *FIGURES.values()}


def _field(name: str) -> str:
    """A site's own field keeps the name that the site gave it."""
    return _(name) if name in _FIXED_TITLES else name


def title(text: str, names: Sequence[str] = ()) -> str:
    if text == "%s":
        return names[0]
    return _(text) % tuple(map(_field, names)) if names else _(text)


def _whole_numbers(condition: Condition) -> str:
    low = int(condition.low or 0)
    if condition.high is None:
        return _("%s or more") % low
    return str(low) if condition.high == low + 1 else f"{low}–{int(condition.high) - 1}"


def _figure(number: float | None) -> str:
    """
    >>> _figure(2e6), _figure(1 / 3)
    ('2,000,000', '0.333333')
    """
    return f"{float(f'{number or 0:.6g}'):,.15g}"


def _condition(condition: Condition) -> str:
    parts = {
        "what": _field(condition.field),
        "low": _figure(condition.low),
        "high": _figure(condition.high),
    }
    if condition.over:
        parts["what"] = f"({parts['what']} + 1) ÷ ({_field(condition.over)} + 1)"
    if isinstance(condition.value, bool):
        return _("%(what)s “%(value)s”") % (parts | {"value": phrases.flag_value(condition.value)})
    if condition.value:
        return _("%(what)s “%(value)s”") % (parts | {"value": shortened(condition.value)})
    if condition.value == "":
        return _("%(what)s left empty") % parts
    if condition.field in FIGURES.values():
        return _("%(what)s (%(range)s)") % (parts | {"range": _whole_numbers(condition)})
    if condition.low is None:
        return parts["what"] if condition.high is None else _("%(what)s under %(high)s") % parts
    if condition.high is None:
        return _("%(what)s %(low)s or more") % parts
    return _("%(what)s from %(low)s to under %(high)s") % parts


def with_answer(what: str, precedent: Precedent | None) -> str:
    if precedent is None or precedent.value is None:
        return what
    return _("%(what)s: %(value)s") % {"what": what, "value": phrases.flag_value(precedent.value)}


def with_counts(what: str, precedent: Precedent, leads: Sequence[int]) -> str:
    """`leads` are those that the precedent was counted among, unless it says otherwise."""
    reals, fakes = precedent.among or leads
    counts: dict[str, object] = {
        "fake": precedent.fake,
        "fakes": fakes,
        "real": precedent.real,
        "reals": reals,
    }
    if precedent.conditions:
        counts["what"] = _(" and ").join(map(_condition, precedent.conditions))
        if not precedent.fake and not precedent.real:
            return _("%(what)s: no labelled lead has this, so the push is estimated from the others") % counts
        return _("%(what)s: %(fake)s of %(fakes)s fakes, %(real)s of %(reals)s real") % counts
    counts["what"] = what
    return (
        _("%(what)s. The same in %(fake)s of %(fakes)s fake leads and %(real)s of %(reals)s real ones.")
        % counts
    )
