"""Phones and companies, each under one spelling."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import phonenumbers

from classifier.evidence.folding import Translation, fold

_EXTENSION = re.compile(r"(?:转|分机|ext\.?|extension|x|#)\s*:?\s*\d{1,6}(?!\d)")
_BETWEEN_NUMBERS = re.compile(r"[/,;、|]|或|\bor\b|(?<=\d{11}) (?=\+?\d{11})")
_NOT_DIALLED = re.compile(r"[^\d+]")
_NAME_FOLDS = Translation(lambda character: re.sub(r"[\W_]", "", fold(character)))
_SHORTEST_NUMBER = 7
_COUNTRY_CODES = set(map(str, phonenumbers.COUNTRY_CODE_TO_REGION_CODE))
_DASHES = "\\-\u2010-\u2015\uff0d"
# Seven or more digits, as people space them in running text. A date does not start one.
_IN_TEXT = re.compile(
    r"(?<!\d)(?!(?:19|20)\d\d[-./]\d\d?[-./]\d\d?(?!\d)|\d\d?[-./]\d\d?[-./](?:19|20)\d\d(?!\d))"
    rf"[+＋]?\d(?:[ \t\u00a0\u3000\u200b.．/_()（）{_DASHES}]{{0,3}}\d){{6,}}"
)
_DIGIT = re.compile(r"\d")
MASK = "•"
MASKED = re.compile(rf"(?:{MASK}[^\w{MASK}]{{0,3}}){{5}}\d")


class Phone(NamedTuple):
    number: str  # E.164 where valid, or else the digits as typed
    valid: bool


@cache
def _mobile_pattern(country_code: str) -> str:
    """The library's own, which spares its slow parser the common case."""
    metadata = phonenumbers.PhoneMetadata.metadata_for_region(
        phonenumbers.region_code_for_country_code(int(country_code))
    )
    if metadata is None or metadata.mobile is None or not metadata.mobile.national_number_pattern:
        return "(?!)"
    prefix = metadata.national_prefix_for_parsing
    return (f"(?!{prefix})" if prefix else "") + f"(?:{metadata.mobile.national_number_pattern})"


class _Mobiles(dict[str, Callable[[str], object]]):
    """By a number's first four characters, a test for a mobile number in E.164."""

    def __missing__(self, start: str) -> Callable[[str], object]:
        code = next((start[1:end] for end in (2, 3, 4) if start[1:end] in _COUNTRY_CODES), None)
        test = re.compile(rf"\+{code}{_mobile_pattern(code)}" if code else "(?!)", re.ASCII).fullmatch
        if code:
            self[start] = test
        return test


_MOBILES = _Mobiles()


@lru_cache(maxsize=4096)
def _parse(dialled: str, region: str) -> Phone:
    digits = dialled.replace("+", "")
    # Spreadsheets drop the plus sign, so a number that is not local is tried with one.
    for spelling in (dialled, "+" + digits.removeprefix("00")):
        try:
            number = phonenumbers.parse(spelling, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            return Phone(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164), True)
    return Phone(digits, False)


@cache
def _home(region: str) -> str:
    return f"+{phonenumbers.country_code_for_region(region)}"


def _phone(dialled: str, region: str) -> Phone:
    whole = dialled if dialled[0] == "+" else _home(region) + dialled
    return Phone(whole, True) if _MOBILES[whole[:4]](whole) else _parse(dialled, region)


def phones(field: str, region: str) -> list[Phone]:
    """The numbers in a phone field; `region` is where numbers without a country code belong.

    >>> [phone.number for phone in phones("+86 138-0013-8000 / 010-62345678转123", "CN")]
    ['+8613800138000', '+861062345678']
    """
    if field.isascii() and field.removeprefix("+").isdigit():
        return [_phone(field, region)]
    parts = [_NOT_DIALLED.sub("", part) for part in _BETWEEN_NUMBERS.split(_EXTENSION.sub("", fold(field)))]
    if len(parts[0]) < _SHORTEST_NUMBER:  # a slash after an area code
        parts = ["".join(parts)]
    return [_phone(part, region) for part in parts if part.strip("+")]


def first_phones(fields: Iterable[str], region: str) -> list[tuple[str, bool]]:
    """The first of `phones` for each field, or ("", False). Plain mobile numbers take a short cut."""
    home = _home(region)
    return [
        (whole, True)
        if _MOBILES[(whole := field if field[:1] == "+" else home + field)[:4]](whole)
        else next(iter(phones(field, region) if field else ()), ("", False))
        for field in fields
    ]


def phones_in_text(text: str, region: str) -> set[str]:
    """Numbers written in running text, where neighbouring figures may touch them."""
    found = set()
    for match in _IN_TEXT.findall(text):
        groups = match.split()[:12]
        spans = (" ".join(groups[i:j]) for i in range(len(groups)) for j in range(i + 1, len(groups) + 1))
        for span in spans:
            if _SHORTEST_NUMBER <= len(span) <= 40:
                found |= {phone.number for phone in phones(span, region) if phone.valid or span == match}
    return found


def without_phones(text: str, numbers: set[str], region: str, instead: str) -> str:
    return _IN_TEXT.sub(
        lambda match: instead if numbers & phones_in_text(match[0], region) else match[0], text
    )


def _masked(match: re.Match[str]) -> str:
    number = match.group()
    digits = [digit.start() for digit in _DIGIT.finditer(number)]
    start, end = digits[3 if len(digits) >= 11 else 0], digits[-2]
    return number[:start] + _DIGIT.sub(MASK, number[start:end]) + number[end:]


def mask_phones(text: str) -> str:
    """Hide the middle of anything that may be a phone number. The length stays the same.

    >>> mask_phones("call 138 0013 8000 before 2027-03-01")
    'call 138 •••• ••00 before 2027-03-01'
    """
    return _IN_TEXT.sub(_masked, text)


def mask_phone_field(field: str) -> str:
    """As `mask_phones`, for a field in which every digit belongs to a number."""
    return re.sub(r"(?s)\d(?:\D*\d){2,}", _masked, field)


def company_key(name: str) -> str:
    """A company's name without case, spacing or punctuation."""
    return name.translate(_NAME_FOLDS)
