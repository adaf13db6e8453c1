"""Flags and counts in plain words."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier.bayes import FAKE, REAL
from classifier.evidence.flags import FLAGS
from classifier.services.checking.checks import FlagCounts

# For each flag: without it, and with it.
_WITH = {
    "in_lexicon": (
        gettext_lazy("with a product outside the lexicon"),
        gettext_lazy("with a product in the lexicon"),
    ),
    "phone_verified": (gettext_lazy("with an unverified phone"), gettext_lazy("with a verified phone")),
    "has_details": (gettext_lazy("without details"), gettext_lazy("with details")),
    "is_member": (gettext_lazy("from non-members"), gettext_lazy("from members")),
}


def with_flag(flag: str, value: bool) -> str:
    return str(_WITH[flag][value])


def flag_value(value: bool | None) -> str:
    return _("unknown") if value is None else _("yes") if value else _("no")


def what_moved(before: FlagCounts, after: FlagCounts | None) -> str:
    if after is None:
        return _("The model is catching up in the background.")
    moves = []
    for label, leads, leads_with in (
        (FAKE, _("fake leads"), _("fake leads %(like_this)s")),
        (REAL, _("real leads"), _("real leads %(like_this)s")),
    ):
        pairs = [(leads, before.leads[label], after.leads[label])] + [
            (leads_with % {"like_this": with_flag(flag, value)}, old[value][label], new[value][label])
            for flag, old, new in zip(FLAGS, before.counts, after.counts)
            for value in (True, False)
        ]
        moves += [
            _("%(what)s: %(old)s → %(new)s") % {"what": w, "old": a, "new": b} for w, a, b in pairs if a != b
        ]
    if not moves:
        return _("The flag table is unchanged.")
    return _("The model has been refitted: %(moves)s.") % {"moves": _("; ").join(moves)}
