"""The one password rule that Django's own catalogue leaves in English."""

from django.contrib.auth import password_validation
from django.utils.translation import gettext as _


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    def get_error_message(self) -> str:
        return _("This password is too short. It must contain at least %(count)s characters.") % {
            "count": self.min_length
        }
