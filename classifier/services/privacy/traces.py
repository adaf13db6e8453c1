"""Searching the leads, their history and the site's own data for a contact.

Everything is read: the index may be behind, and knows nothing of earlier versions of a lead.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth import get_user_model
from django.db import models
from django.db.models import QuerySet

from classifier.evidence.flags import DERIVED_FROM
from classifier.evidence.placeholders import ERASED
from classifier.models import (
    Check,
    Dispute,
    Event,
    LabelAction,
    Lead,
    LexiconTerm,
    SiteField,
    Token,
    sql,
)
from classifier.scoring.explanation import Explanation
from classifier.services.checking import checks
from classifier.services.jobs.leases import Progress
from classifier.services.jobs.records.erasure import Place
from classifier.services.privacy.subject import Subject
from classifier.services.privacy.values import COLUMNS, texts_of

_SAMPLE_LENGTH, _SAMPLE_CONTEXT = 80, 20


@dataclass(frozen=True)
class Trace:
    """One record that holds the contact."""

    place: Place
    record: str  # which one, in words that do not hold the contact
    sample: str = ""
    erase: Callable[[], object] | None = None  # None where only a person can decide


def named(model: Any, key: int) -> str:
    return f"{model._meta.verbose_name} #{key}"


def sample(subject: Subject, *texts: str) -> str:
    """The stretch around the first mention, or else the start."""
    text = " · ".join(filter(None, texts))
    start = min((mention.start for mention in subject.mentions(text)), default=0)
    start = max(start - _SAMPLE_CONTEXT, 0)
    return "…" * bool(start) + text[start:][:_SAMPLE_LENGTH] + "…" * (len(text) > start + _SAMPLE_LENGTH)


def _rows(records: QuerySet[Any], *columns: str) -> Iterator[dict[str, Any]]:
    for page in sql.pages(records.values("id", *columns), 1000):
        yield from page


def _updating(model: Any, key: int, **changes: Any) -> Callable[[], object]:
    return partial(model.objects.filter(pk=key).update, **changes)


def _erase_lead(subject: Subject, lead_id: int, is_own: bool) -> None:
    """It is read again, since someone may have edited it during the search."""
    lead = Lead.objects.filter(pk=lead_id)
    for values in lead.select_for_update().values(*COLUMNS, *DERIVED_FROM):
        changes = subject.changes_to(values, is_own)
        # Naming a flag keeps its value, which the erased text could no longer give.
        flags = {flag: values[flag] for flag, source in DERIVED_FROM.items() if source in changes}
        if "external_id" in changes and Lead.objects.filter(external_id=changes["external_id"]).exists():
            changes["external_id"] = None  # the same id came back after an earlier erasure
        lead.update(**changes, **flags)


def in_leads(subject: Subject, own_ids: set[int], progress: Progress) -> Iterator[Trace]:
    """Adds the contact's own leads to `own_ids`."""
    total = Lead.objects.count()
    for done, values in enumerate(_rows(Lead.objects.all(), *COLUMNS)):
        progress("erasing", done, total)
        if is_own := subject.owns(values):
            own_ids.add(values["id"])
        if subject.changes_to(values, is_own):
            yield Trace(
                Place.OWN_LEADS if is_own else Place.OTHER_LEADS,
                named(Lead, values["id"]),
                sample(subject, *(text for _name, text in texts_of(values))),
                partial(_erase_lead, subject, values["id"], is_own),
            )


def _without_quotes(explanation: Explanation) -> Explanation:
    """Its terms and their sum stay; the parts that repeat the lead's text or site fields go."""
    precedents = {term: one for term, one in (explanation.precedents or {}).items() if not one.conditions}
    return replace(explanation, words=(), marks=(), precedents=precedents)


def in_checks(subject: Subject, own_ids: set[int]) -> Iterator[Trace]:
    for row in _rows(Check.objects.all(), "lead_id", "result"):
        result = checks.result_of(Check(result=row["result"]))
        facts = result.facts._asdict()
        changes = subject.changes_to(facts, row["lead_id"] in own_ids or subject.owns(facts))
        hits = tuple(
            replace(hit, value=ERASED, reason=ERASED, name=hit.name and ERASED)
            if subject.is_in(hit.value)
            else replace(hit, reason=subject.scrubbed(hit.reason), name=subject.scrubbed(hit.name))
            for hit in result.hits
        )
        if changes or hits != result.hits:
            explanation = _without_quotes(result.explanation)
            clean = replace(
                result, facts=result.facts._replace(**changes), hits=hits, explanation=explanation
            )
            erase = _updating(Check, row["id"], result=checks.as_json(clean))
            yield Trace(Place.CHECKS, named(Lead, row["lead_id"]), erase=erase)


def _notes_on(model: Any, path: str, lead_ids: set[int]) -> set[int]:
    noted = model.objects.exclude(note="").values_list("id", flat=True)
    return {key for ids in sql.chunks(lead_ids) for key in noted.filter(**{f"{path}__in": ids})}


def in_history(subject: Subject, own_ids: set[int]) -> Iterator[Trace]:
    """A note on the contact's own lead goes whole, since it is about them."""
    columns: list[tuple[Any, str, Callable[[str], str], set[int]]] = [
        (Dispute, "note", subject.scrubbed, _notes_on(Dispute, "lead", own_ids)),
        (LabelAction, "note", subject.scrubbed, _notes_on(LabelAction, "events__lead", own_ids)),
        (Event, "external_id", subject.id_without, set()),
        (LogEntry, "object_repr", lambda text: ERASED if subject.is_in(text) else text, set()),
        (LogEntry, "change_message", subject.scrubbed, set()),
    ]
    for model, column, cleaned, whole in columns:
        for row in _rows(model.objects.filter(**{f"{column}__gt": ""}), column):
            if (clean := ERASED if row["id"] in whole else cleaned(row[column])) != row[column]:
                erase = _updating(model, row["id"], **{column: clean})
                yield Trace(Place.HISTORY, named(model, row["id"]), sample(subject, row[column]), erase)


def in_lexicon(subject: Subject) -> Iterator[Trace]:
    for row in _rows(LexiconTerm.objects.all(), "term"):
        if subject.mentions(row["term"]):
            erase = LexiconTerm.objects.filter(pk=row["id"]).delete
            yield Trace(Place.LEXICON, named(LexiconTerm, row["id"]), row["term"], erase)


def in_setup(subject: Subject) -> Iterator[Trace]:
    """These are only reported: to rename a user would lock them out."""
    for model in (get_user_model(), Token, SiteField):
        texts = [field for field in model._meta.fields if isinstance(field, models.CharField)]
        columns = [field.name for field in texts if field.name.endswith(("name", "email"))]
        for row in _rows(model._default_manager.all(), *columns):
            if subject.mentions(text := " ".join(row[column] for column in columns)):
                yield Trace(Place.SETUP, named(model, row["id"]), sample(subject, text))
