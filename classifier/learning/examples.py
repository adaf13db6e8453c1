"""The twelve made-up leads that give a new site a model to try."""

from django.db import transaction

from classifier.evidence.flags import FLAGS
from classifier.learning import learner, live
from classifier.models import LabelAction, Lead, Origin, Settings

# Made up to match the worked example's totals. Each digit is a flag, in the order of FLAGS.
_EXAMPLES = {
    "real": ["1111", "1111", "1110", "0111", "0101", "0011"],
    "fake": ["1100", "1000", "1001", "1100", "0101", "0000"],
}


def add_examples() -> None:
    action = LabelAction.objects.create(source=LabelAction.Source.EXAMPLE)
    marks = {"label_action": action, "label_origin": Origin.EXAMPLE, "is_example": True}
    Lead.objects.bulk_create(
        Lead(label=label, **marks, **{flag: value == "1" for flag, value in zip(FLAGS, values)})
        for label, leads in _EXAMPLES.items()
        for values in leads
    )


def remove_examples(may_return: bool = False) -> None:
    with transaction.atomic():
        Settings.objects.update(examples_may_return=may_return)
        Lead.objects.filter(is_example=True).delete()
    learner.drain(learner.BACKLOG_BOUND)


def settle() -> None:
    """They leave once the site's own labels are trusted, and return if most of those go again."""
    now = live.status()
    if now.stale:
        return
    if now.examples and not now.provisional:
        remove_examples(may_return=True)
    elif now.settings.examples_may_return and min(now.own_labels) < len(_EXAMPLES["real"]):
        with transaction.atomic():
            if Settings.objects.filter(examples_may_return=True).update(examples_may_return=False):
                add_examples()
        learner.drain(learner.BACKLOG_BOUND)
