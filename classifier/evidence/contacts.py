"""The one reader of contacts. Blocking, masking, erasure, search, related leads and the model all use it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from classifier.evidence import dialling
from classifier.evidence.addresses import MESSENGER_HOSTS, addresses_in, site_of
from classifier.evidence.dialling import Phone
from classifier.evidence.disguises import undisguised, with_words_restored
from classifier.evidence.folding import FOLDS, Reading, bare, whole_characters
from classifier.evidence.phone_numbers import DIGITS, numbers_in
from classifier.evidence.placeholders import is_placeholder, is_placeholder_phone


@dataclass(frozen=True, slots=True)
class Contact:
    """A way to reach somebody, and where it stands in the text as typed. Keys compare across kinds."""

    kind: str  # "phone", "email", "domain" or "messenger"
    key: str
    start: int
    end: int
    valid: bool = True  # False for digits that are meant as a phone, but are no number

    @property
    def identity(self) -> str:
        """What leads from one source share: the key, or a link's registered domain. "" if anybody might."""
        if self.kind == "domain":
            return "" if self.key in MESSENGER_HOSTS else site_of(self.key)
        is_anybodys = is_placeholder_phone if self.key.lstrip("+").isdigit() else is_placeholder
        return "" if is_anybodys(self.key) else self.key

    @property
    def keys(self) -> list[str]:
        """What finds this contact: its key, and each domain that a link or an e-mail address lies within."""
        labels = self.key.rpartition("@")[2].split(".")
        return list(dict.fromkeys([self.key, *(".".join(labels[at:]) for at in range(len(labels) - 1))]))


@lru_cache(maxsize=32)  # one page reads a text many times
def _read(text: str, region: str, in_phone_field: bool) -> list[Contact]:
    whole = whole_characters(text)
    digits, letters = Reading(whole, DIGITS), Reading(with_words_restored(whole), FOLDS)
    found = [
        Contact(kind, key, *letters.span(start, end))
        for kind, key, start, end in addresses_in(letters.string)
    ]
    numbers = [
        Contact("phone", phone.number, *digits.span(start, end), phone.valid)
        for phone, start, end in numbers_in(digits.string, region, in_phone_field)
    ]
    if not found:
        return numbers
    # Digits within another contact are a phone only if they are a real one, which is then the account's id.
    taken = {at for contact in found for at in range(contact.start, contact.end)}
    numbers = [number for number in numbers if number.valid or number.end - 1 not in taken]
    dialled = {at for number in numbers for at in range(number.start, number.end)}
    found = [c for c in found if not (c.kind == "messenger" and c.key.isdigit() and c.start in dialled)]
    return sorted(found + numbers, key=lambda contact: contact.start)


def contacts_in(text: str, region: str) -> list[Contact]:
    """In order; spans may overlap. `region` is where numbers without a country code belong.

    >>> [contact.key for contact in contacts_in("预算5000-8000元139·1234·5678 bad[.]com➕V abc123", "CN")]
    ['+8613912345678', 'bad.com', 'abc123']
    """
    return list(_read(text, region, False))


def contacts_in_phone_field(field: str, region: str) -> list[Contact]:
    """As `contacts_in`, where any digits are meant as a phone."""
    if field.isdigit() and field.isascii() and (phone := dialling.dial(field, region)).valid:
        return [Contact("phone", phone.number, 0, len(field))]
    return list(_read(field, region, True))


def phones(field: str, region: str) -> list[Phone]:
    """The numbers in a phone field.

    >>> [phone.number for phone in phones("+86 138-0013-8000 / 010-62345678转123", "CN")]
    ['+8613800138000', '+861062345678']
    """
    found = contacts_in_phone_field(field, region)
    return [Phone(contact.key, contact.valid) for contact in found if contact.kind == "phone"]


def first_phones(fields: Iterable[str], region: str) -> list[tuple[str, bool]]:
    """The first of `phones` for each field, or ("", False). Plain mobile numbers take a short cut."""
    home = dialling.home(region)
    is_mobile, code = home.is_mobile, f"+{home.code}"
    return [
        (code + field, True)
        if is_mobile(field)
        else (field, True)
        if field[:1] == "+" and dialling.is_mobile(field)
        else next(iter(phones(field, region) if field else ()), ("", False))
        for field in fields
    ]


def replaced(text: str, contacts: Iterable[Contact], instead: str) -> str:
    """The text with `instead` in the place of those contacts."""
    kept, at = [], 0
    for contact in sorted(contacts, key=lambda contact: contact.start):
        if contact.start >= at:
            kept.append(text[at : contact.start])
        at = max(at, contact.end)
    return instead.join([*kept, text[at:]])


def company_key(name: str) -> str:
    """A company's name without case, spacing or punctuation."""
    return bare(name)


def company_keys(name: str) -> Iterator[str]:
    """The name's key, and then its key with any disguise undone."""
    yield company_key(name)
    yield company_key(undisguised(name).text)
