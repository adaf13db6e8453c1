"""Whether digits are a real phone number, by the phone library's numbering plans.

The library's own parser takes 50 µs a number, which a table of figures would pay thousands of times.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata, country_code_for_region

_CODES = {str(code): regions for code, regions in COUNTRY_CODE_TO_REGION_CODE.items()}
_OTHER_TYPES = (
    *("fixed_line", "toll_free", "premium_rate", "shared_cost", "personal_number"),
    *("voip", "pager", "uan", "voicemail"),
)


class Phone(NamedTuple):
    number: str  # E.164 where valid, or else the digits as typed
    valid: bool


def _either(plans: Iterable[PhoneMetadata], types: Iterable[str]) -> str:
    patterns = [
        getattr(getattr(plan, name), "national_number_pattern", None) for plan in plans for name in types
    ]
    return "(?:" + ("|".join(filter(None, patterns)) or "(?!)") + ")"


class Plan:
    """The numbers under one country code. `mobile` and `other` are patterns for their national part."""

    def __init__(self, code: str) -> None:
        found = (PhoneMetadata.metadata_for_region_or_calling_code(int(code), name) for name in _CODES[code])
        main, *_ = plans = [plan for plan in found if plan]
        self.code, self.trunk = code, main.national_prefix or ""
        self.mobile, self.other = _either(plans, ["mobile"]), _either(plans, _OTHER_TYPES)
        self.is_mobile: Callable[[str], object] = re.compile(self.mobile, re.ASCII).fullmatch
        self._prefix = re.compile(main.national_prefix_for_parsing or "(?!)")
        self._rewrite = main.national_prefix_transform_rule

    @cached_property
    def _is_other(self) -> Callable[[str], object]:
        return re.compile(self.other, re.ASCII).fullmatch

    def number(self, digits: str) -> str | None:
        """In E.164, if the digits are a number here, with or without the prefix dialled at home."""
        spellings = [digits]
        if prefix := self._prefix.match(digits):
            kept = prefix.expand(self._rewrite) if self._rewrite and prefix.groups()[-1] else ""
            spellings.insert(0, kept + digits[prefix.end() :])
        for national in spellings:
            if self.is_mobile(national) or self._is_other(national):
                return f"+{self.code}{national}"
        return None


_plan = cache(Plan)


@cache
def home(region: str) -> Plan:
    return _plan(str(country_code_for_region(region)))


def _plan_of(digits: str) -> Plan | None:
    for code in (digits[:1], digits[:2], digits[:3]):
        if code in _CODES:
            return _plan(code)
    return None


def international(digits: str) -> str | None:
    """In E.164, if the digits are a country code and a number there."""
    plan = _plan_of(digits)
    return plan.number(digits[len(plan.code) :]) if plan else None


def is_mobile(number: str) -> bool:
    """For a number in E.164."""
    plan = _plan_of(number[1:])
    return bool(plan and plan.is_mobile(number[1 + len(plan.code) :]))


def dial(digits: str, region: str) -> Phone:
    """Spreadsheets drop the plus sign, so a number that is not local is tried with one.

    >>> dial("01062345678", "CN").number, dial("971501234567", "CN").number, dial("12345", "CN")
    ('+861062345678', '+971501234567', Phone(number='12345', valid=False))
    """
    exit_code = "011" if home(region).code == "1" else "00"
    number = home(region).number(digits) or international(digits.removeprefix(exit_code).removeprefix("00"))
    return Phone(number or digits, bool(number))
