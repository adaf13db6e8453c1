"""The first run: the first admin, and the example leads."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from classifier.evidence.flags import FLAGS
from classifier.learning import learner
from classifier.models import LabelAction, Lead, Origin, Settings
from classifier.services.site.roles import Role, set_role

# Made up to match the worked example's totals. Each digit is a flag, in the order of FLAGS.
_EXAMPLES = {
    "real": ["1111", "1111", "1110", "0111", "0101", "0011"],
    "fake": ["1100", "1000", "1001", "1100", "0101", "0000"],
}


def is_needed() -> bool:
    return not get_user_model().objects.filter(is_superuser=True).exists()


def link_key() -> str:
    return salted_hmac("first admin", Settings.load().site_id, algorithm="sha256").hexdigest()[:32]


def link_is_valid(key: str) -> bool:
    return is_needed() and constant_time_compare(key, link_key())


def add_examples() -> None:
    action = LabelAction.objects.create(source=LabelAction.Source.EXAMPLE)
    marks = {"label_action": action, "label_origin": Origin.EXAMPLE, "is_example": True}
    Lead.objects.bulk_create(
        Lead(label=label, **marks, **{flag: value == "1" for flag, value in zip(FLAGS, values)})
        for label, leads in _EXAMPLES.items()
        for values in leads
    )


def create_first_admin(user: Any, with_examples: bool) -> bool:
    """False if someone else was quicker."""
    with transaction.atomic():
        Settings.objects.select_for_update().get()
        if not is_needed():
            return False
        set_role(user, Role.ADMIN)
        if with_examples:
            add_examples()
    learner.drain(learner.BACKLOG_BOUND)
    return True
