"""Hiding the personal contacts of a text. Its length stays the same, so marks on it keep their places."""

import re

from classifier.evidence.contacts import Contact, contacts_in, contacts_in_phone_field
from classifier.evidence.folding import PADDING, Translation, whole_characters
from classifier.evidence.phone_numbers import DIGITS

MASK = "•"
MASKED = re.compile(rf"(?:{MASK}[^\w{MASK}]{{0,3}}){{5}}\d")
_IS_DIGIT = Translation(lambda character: "0" if re.search("[0-9]", DIGITS[ord(character)]) else "-")
_AFTER_NAME = re.compile(r"[@＠][^@＠]*$")


def _masked_number(typed: str) -> str:
    """The first three digits stay if there are eleven, and the last two always."""
    whole = whole_characters(typed)
    places = [at for at, kind in enumerate(whole.translate(_IS_DIGIT)) if kind == "0"]
    characters = list(typed)
    for at in places[3 if len(places) >= 11 else 0 : -2]:
        characters[at] = MASK
        while whole[at + 1] == PADDING:  # the rest of an entity
            characters[at := at + 1] = MASK
    return "".join(characters)


def masked(text: str, contacts: list[Contact], is_phone_field: bool = False) -> str:
    """Hide these contacts of the text: the middle of a phone, a messenger id, the name of an address."""
    characters = list(text) if contacts else []
    # Phones first, since one may be part of an address that is hidden whole.
    for contact in sorted(contacts, key=lambda contact: contact.kind != "phone"):
        start, end = contact.start, contact.end
        if contact.kind == "phone":
            characters[start:end] = _masked_number(text[start:end])
        elif contact.kind != "domain":
            end = domain.start() if (domain := _AFTER_NAME.search(text, start, end)) else end
            characters[start:end] = MASK * (end - start)
    hidden = "".join(characters) or text
    # In "13912345678/5679", what is left over gives away part of the first number too.
    return re.sub(r"\d{4,}", lambda digits: _masked_number(digits[0]), hidden) if is_phone_field else hidden


def mask_phones(text: str, region: str = "CN") -> str:
    """Hide the phones of a text, and its other personal contacts.

    >>> mask_phones("call 138 0013 8000 before 2027-03-01, or ask li@example.com", "CN")
    'call 138 •••• ••00 before 2027-03-01, or ask ••@example.com'
    """
    return masked(text, contacts_in(text, region))


def mask_phone_field(field: str, region: str = "CN") -> str:
    """As `mask_phones`, for a field in which any digits are meant as a phone."""
    return masked(field, contacts_in_phone_field(field, region), is_phone_field=True)
