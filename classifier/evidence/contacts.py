"""Phones and companies, each under one spelling."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import phonenumbers

from classifier.evidence.folding import fold

_EXTENSION = re.compile(r"(?:转|分机|ext\.?|extension|x|#)\s*:?\s*\d{1,6}(?!\d)")
_BETWEEN_NUMBERS = re.compile(r"[/,;、|]|或|\bor\b|(?<=\d{11}) (?=\+?\d{11})")
_NOT_DIALLED = re.compile(r"[^\d+]")
_NOT_A_NAME = re.compile(r"[\W_]+")
_SHORTEST_NUMBER = 7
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
def _plain_numbers(country_code: int) -> re.Pattern[str] | None:
    """The library's own patterns for a country, to spare its slow parser the common case."""
    metadata = phonenumbers.PhoneMetadata.metadata_for_region(
        phonenumbers.region_code_for_country_code(country_code)
    )
    if metadata is None or metadata.mobile is None or not metadata.mobile.national_number_pattern:
        return None
    prefix = metadata.national_prefix_for_parsing
    return re.compile((f"(?!{prefix})" if prefix else "") + f"(?:{metadata.mobile.national_number_pattern})")


def _is_plain(country_code: int, national: str) -> bool:
    pattern = _plain_numbers(country_code)
    return pattern is not None and pattern.fullmatch(national) is not None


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


def _phone(dialled: str, region: str) -> Phone:
    if dialled[0] != "+":
        code = phonenumbers.country_code_for_region(region)
        if _is_plain(code, dialled):
            return Phone(f"+{code}{dialled}", True)
    elif len(dialled) > _SHORTEST_NUMBER and dialled[1:].isdigit() and dialled[1] != "0":
        for end in (2, 3, 4):
            if _is_plain(int(dialled[1:end]), dialled[end:]):
                return Phone(dialled, True)
    return _parse(dialled, region)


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
    return _NOT_A_NAME.sub("", fold(name)) if name else ""
