import math
import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_QUANTITY = 1e15
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> None:
    if _UNSTORABLE.search(text):
        raise ValidationError(_("Text cannot hold a NUL character or half of a surrogate pair."))


def possible_quantity(value: float) -> None:
    if not 0 <= value <= MAX_QUANTITY:
        raise ValidationError(_("A quantity is a number from 0 to 10^15."))


def above_zero(value: float) -> None:
    if not (math.isfinite(value) and 1e-6 <= value <= 1e6):
        raise ValidationError(_("Enter a number above zero, from 0.000001 to 1,000,000."))


def share(value: float) -> None:
    if not 0 <= value <= 1:
        raise ValidationError(_("Enter a number from 0 to 1."))
