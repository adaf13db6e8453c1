"""What a condition can test. To add something, list it in `subjects`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from classifier.bayes import Array
from classifier.evidence import activity
from classifier.evidence.flags import FLAG_TITLES
from classifier.evidence.kinds.cues import Cues
from classifier.evidence.wording import WORDINGS, wordings_in
from classifier.fields import Field, Type
from classifier.models import Rule
from classifier.services.rules import keys
from classifier.services.rules.readings import COMPANY, CONTACTS, PHRASES, SITE_FIELD, Readings

WORDING = "wording:"
_CUES = Cues()
_RANGE = _("A number or a range, such as 5, 10 to 20, 5 or more, or under 3.")
_YES_OR_NO = _("Yes or no.")
_SITE_HINTS = {
    Type.YES_NO: _YES_OR_NO,
    Type.EMAIL: _("An address, or a domain such as example.com."),
    Type.IP: _("An address, or a network such as 203.0.113.0/24."),
}


@dataclass(frozen=True)
class Subject:
    """It has either a `source` of keys, with a way to `read` a value's keys, or a `column` of numbers."""

    field: str
    title: Any
    group: Any
    hint: Any
    source: str = ""
    read: Callable[[str], keys.Parts] | None = None
    column: Callable[[Readings], Array] | None = None  # NaN where it is not known
    is_yes_or_no: bool = False
    is_count: bool = False
    is_single: bool = False  # a lead has one key at most
    bounds: tuple[float, float] = (0, math.inf)
    vouches: bool = False  # a poster cannot simply type it, so an allow rule may rest on it


def _texts(region: str) -> Iterator[Subject]:
    group, anywhere = _("Text and contacts"), _("Found anywhere in the lead, however it is written.")
    yield Subject("phrase", _("Phrase"), group, anywhere, PHRASES, keys.of_phrase)
    contacts = {
        "phone": _("Phone"),
        "domain": _("Domain"),
        "email": _("E-mail address"),
        "messenger": _("Messenger id"),
    }
    for kind, title in contacts.items():
        read = partial(keys.of_contacts, kind, region=region)
        yield Subject(kind, title, group, anywhere, CONTACTS, read, vouches=kind == "phone")
    yield Subject(
        "company", _("Company"), group, _("The whole name."), COMPANY, keys.of_company, is_single=True
    )


def _flag(name: str, leads: Readings) -> Array:
    return np.array(leads.batch.columns[name], float)


def _cue(place: int, leads: Readings) -> Array:
    return _CUES.answers(leads.batch)[:, place]


def _wording(name: str, leads: Readings) -> Array:
    answers = np.zeros(leads.batch.size)
    answers[list(leads.batch.once(wordings_in)[name])] = 1
    return answers


def _answers() -> Iterator[Subject]:
    answer = partial(Subject, hint=_YES_OR_NO, is_yes_or_no=True, bounds=(0, 1))
    for flag, title in FLAG_TITLES.items():
        vouches = flag in ("phone_verified", "is_member")
        yield answer(flag, _(title), _("Flags"), column=partial(_flag, flag), vouches=vouches)
    for place, (cue, title) in enumerate(Cues.titles.items()):
        yield answer(f"cue:{cue}", _(title), _("Cues"), column=partial(_cue, place))
    for name in WORDINGS:
        yield answer(WORDING + name, Rule.Starter(name).label, _("Wording"), column=partial(_wording, name))


def _numbers() -> Iterator[Subject]:
    group = _("Numbers")
    yield Subject("quantity", _("Quantity"), group, _RANGE, column=lambda leads: leads.batch.quantities)
    yield Subject(
        "p_fake",
        _("P(fake)"),
        group,
        _("A range, such as 0.6 or more, or 0.4 to 0.6."),
        column=lambda leads: np.array(leads.chances, float),
        bounds=(0, 1),
    )


def _figure(name: str, leads: Readings) -> Array:
    return activity.figure(leads.batch, name)


def _activity() -> Iterator[Subject]:
    for name, title in activity.FIGURES.items():
        column, bounds = partial(_figure, name), (0, activity.MOST)
        yield Subject(
            f"activity:{name}", _(title), _("Activity"), _RANGE, column=column, is_count=True, bounds=bounds
        )


def _site_field(field: Field) -> Subject:
    name = SITE_FIELD + field.key
    subject = partial(Subject, name, field.name, _("Site fields"), source=name)
    if field.type == Type.NUMBER:
        return subject(_RANGE, column=lambda leads: leads.site_numbers(name), bounds=(-math.inf, math.inf))
    hint = _SITE_HINTS.get(field.type, _("The whole value."))
    return subject(
        hint,
        read=partial(keys.of_site_value, field),
        is_single=field.type not in (Type.EMAIL, Type.IP),
        vouches=field.type in (Type.ID, Type.IP),
    )


@lru_cache(maxsize=2)
def subjects(region: str, site_fields: Sequence[Field]) -> dict[str, Subject]:
    """By the name that a condition stores as its field."""
    listed = (*_texts(region), *map(_site_field, site_fields), *_answers(), *_activity(), *_numbers())
    return {subject.field: subject for subject in listed}
