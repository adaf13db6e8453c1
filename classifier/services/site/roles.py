"""Operators check leads, reviewers also label them, and admins do everything."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

_REVIEWERS = "Reviewers"


class Role(models.IntegerChoices):
    OPERATOR = 1, _("Operator")
    REVIEWER = 2, _("Reviewer")
    ADMIN = 3, _("Administrator")


def assigned_role(user: Any) -> Role:
    if user.is_superuser:
        return Role.ADMIN
    if not hasattr(user, "is_reviewer"):
        user.is_reviewer = user.groups.filter(name=_REVIEWERS).exists()
    return Role.REVIEWER if user.is_reviewer else Role.OPERATOR


def role_of(user: Any) -> int:
    """0 for someone who is not signed in."""
    return assigned_role(user) if user.is_active else 0


def set_role(user: Any, role: Role) -> None:
    user.is_staff = user.is_superuser = role == Role.ADMIN
    user.is_reviewer = role == Role.REVIEWER
    user.save()
    reviewers = user.groups.model.objects.get_or_create(name=_REVIEWERS)[0]
    (user.groups.add if user.is_reviewer else user.groups.remove)(reviewers)


def sees_phones(user: Any, submitter_id: int | None) -> bool:
    """Operators see whole phone numbers only on the leads they submitted."""
    return role_of(user) >= Role.REVIEWER or user.pk == submitter_id
