"""What the desk says of a step."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.display.phrases import what_moved
from classifier.models import Label
from classifier.services.review.campaigns import Ruled, Ruling
from classifier.services.review.labels import Receipt
from classifier.services.review.sitting import Item, Judgement, Step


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


def ruled(ruling: Ruling, done: Ruled) -> Outcome:
    figures: dict[str, object] = {"count": done.count, "unticked": len(ruling.unticked)}
    if receipt := done.receipt:
        said = [_("%(count)s leads labelled “%(label)s”.")]
        said += [_("Left to the reviewers who hold them: %(left)s.")] if receipt.left else []
        figures |= {"label": Label(ruling.label).label, "left": receipt.left}
    else:
        said = [_("%(count)s leads released, and this alarm stopped.")]
        said += [_("Of these, still held for another reason: %(held)s.")] if done.still_held else []
        figures["held"] = done.still_held
    said += [_("Unticked and left out: %(unticked)s.")] if ruling.unticked else []
    return Outcome(" ".join(said) % figures, what_moved(receipt.before, receipt.after) if receipt else "")


def skipped(item: Item) -> Outcome:
    said = _("Campaign %(number)s skipped.") if item.is_campaign else _("Lead %(number)s skipped.")
    return Outcome(said % {"number": item.id})


def last_step(step: Step) -> str:
    if step.ruling:
        return _("You last decided campaign %(number)s.") % {"number": step.campaign_id}
    if step.action_id:
        return _("You last labelled lead %(number)s.") % {"number": step.lead_id}
    return skipped(step.item).done


def undone(receipt: Receipt | None) -> Outcome:
    if receipt is None:
        return Outcome(_("Undone."))
    left = " " + _("Left as they are, since they have changed: %s.") % receipt.left if receipt.left else ""
    return Outcome(_("Undone.") + left, what_moved(receipt.before, receipt.after))


def waiting(count: int, most_counted: int) -> str:
    if count > most_counted:
        return _("over %(most_counted)s waiting") % {"most_counted": most_counted}
    return _("%(waiting)s waiting") % {"waiting": count}
