"""What the desk says of a step."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.display.phrases import what_moved
from classifier.models import Label
from classifier.services.review.labels import Receipt
from classifier.services.review.sitting import Judgement


@dataclass(frozen=True)
class Outcome:
    done: str = ""
    learned: str = ""
    problem: str = ""


def labelled(judgement: Judgement, receipt: Receipt) -> Outcome:
    said = [
        _("%(count)s leads labelled “%(label)s”.")
        if receipt.changed > 1
        else _("Lead %(number)s labelled “%(label)s”.")
    ]
    if receipt.left:
        said.append(_("Left to the reviewers who hold them: %(left)s."))
    figures = {
        "count": receipt.changed,
        "left": receipt.left,
        "number": judgement.lead_id,
        "label": Label(judgement.label).label,
    }
    return Outcome(" ".join(said) % figures, what_moved(receipt.before, receipt.after))


def skipped(lead_id: int) -> Outcome:
    return Outcome(_("Lead %(number)s skipped.") % {"number": lead_id})


def undone(receipt: Receipt | None) -> Outcome:
    if receipt is None:
        return Outcome(_("Undone."))
    left = " " + _("Left as they are, since they have changed: %s.") % receipt.left if receipt.left else ""
    return Outcome(_("Undone.") + left, what_moved(receipt.before, receipt.after))


def waiting(count: int, most_counted: int) -> str:
    if count > most_counted:
        return _("over %(most_counted)s waiting") % {"most_counted": most_counted}
    return _("%(waiting)s waiting") % {"waiting": count}
