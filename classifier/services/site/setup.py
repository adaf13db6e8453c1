"""The first run: the first admin, and the example leads."""

from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from classifier.learning import learner
from classifier.learning.examples import add_examples
from classifier.models import Settings
from classifier.services.site.roles import Role, set_role


def is_needed() -> bool:
    return not get_user_model().objects.filter(is_superuser=True).exists()


def link_key() -> str:
    return salted_hmac("first admin", Settings.load().site_id, algorithm="sha256").hexdigest()[:32]


def link_is_valid(key: str) -> bool:
    return is_needed() and constant_time_compare(key, link_key())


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
