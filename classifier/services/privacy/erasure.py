"""Erasing a contact's personal data from everything stored here."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from classifier.evidence.batch import Facts
from classifier.evidence.contacts import company_key, phones, phones_in_text, without_phones
from classifier.evidence.flags import DERIVED_FROM
from classifier.evidence.folding import fold
from classifier.files import FileError, values
from classifier.files.sheets import open_sheets
from classifier.learning import learner
from classifier.models import (
    Check,
    Chore,
    Dispute,
    FilePart,
    Job,
    LabelAction,
    LabelEvent,
    Lead,
    ListEntry,
    Settings,
    sql,
)
from classifier.search import index
from classifier.services.checking import checks
from classifier.services.jobs import leases, stored_files
from classifier.services.transfer import importing

ERASED = "[erased]"
_PAGE = 1000
_FILES = (FilePart.Role.UPLOAD, FilePart.Role.RESULT, FilePart.Role.PROBLEMS)


class Contact:
    """A phone, a name (a company, a person or an e-mail address), or both."""

    def __init__(self, phone: str, name: str, region: str) -> None:
        self.region, self.name, self.company = region, fold(name), company_key(name)
        self.numbers = {found.number for found in phones(phone, region)}
        self._name = re.compile(
            rf"(?<![a-z0-9]){re.escape(self.name)}(?![a-z0-9])"
            if self.name.isascii()
            else re.escape(self.name)
        )
        # Every spelling of a number ends in the same digits, which rules most texts out cheaply.
        endings = [
            r"\D{0,3}".join(f"[{d}{chr(0xFF10 + int(d))}]" for d in number[-5:] if d != "+")
            for number in self.numbers
        ]
        self._ending = re.compile("|".join(endings) or "(?!)")

    def owns(self, phone: str, company: str) -> bool:
        if self.company and company_key(company) == self.company:
            return True
        return bool(self._ending.search(phone)) and any(
            p.number in self.numbers for p in phones(phone, self.region)
        )

    def scrubbed(self, text: str) -> str:
        """Without the numbers. A text that holds the name goes whole, since it may be spelt any way."""
        if self.name and self._name.search(fold(text)):
            return ERASED
        if self._ending.search(text) and self.numbers & phones_in_text(text, self.region):
            return without_phones(text, self.numbers, self.region, ERASED)
        return text

    def is_in(self, text: str) -> bool:
        return self.scrubbed(text) != text or self.owns(text[:100], text[:300])

    def erased_from(self, facts: Facts) -> Facts:
        """The contact's own leads lose all but their product, quantity and flags."""
        product = self.scrubbed(facts.product)
        if self.owns(facts.phone, facts.company):
            return facts._replace(product=product, details=facts.details and ERASED, phone="", company="")
        details = facts.details and self.scrubbed(facts.details)
        return facts._replace(product=product, details=details, company=self.scrubbed(facts.company))


def _scan(records: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    """Everything is read: the index may be behind, and knows nothing of earlier versions of a lead."""
    rows, last_id = records.order_by("id").values_list("id", *fields), 0
    while page := list(rows.filter(pk__gt=last_id)[:_PAGE]):
        yield from page
        last_id = page[-1][0]


def _erase_leads(run: leases.Run, contact: Contact) -> set[int]:
    erased, total = set(), Lead.objects.count()
    for done, (lead_id, *row) in enumerate(_scan(Lead.objects.all(), *Facts._fields)):
        run.progress("erasing", done, total)
        facts = Facts(*row)
        if (clean := contact.erased_from(facts)) != facts:
            text = {name: getattr(clean, name) for name in ("product", "details", "phone", "company")}
            # Naming the flags keeps their values, which the erased text could no longer give.
            flags = {flag: getattr(facts, flag) for flag in DERIVED_FROM}
            with transaction.atomic():
                Lead.objects.filter(pk=lead_id).update(**text, **flags)
                if contact.owns(facts.phone, facts.company):
                    Dispute.objects.filter(lead=lead_id).exclude(note="").update(note=ERASED)
                    LabelAction.objects.filter(events__lead=lead_id).exclude(note="").update(note=ERASED)
            erased.add(lead_id)
    return erased


def _erase_checks(contact: Contact) -> int:
    count = 0
    for check_id, stored in _scan(Check.objects.all(), "result"):
        result = checks.result_of(Check(result=stored))
        facts = contact.erased_from(result.facts)
        hits = tuple(
            replace(hit, value=ERASED, reason=ERASED)
            if contact.is_in(hit.value) or contact.is_in(hit.reason)
            else hit
            for hit in result.hits
        )
        if facts != result.facts or hits != result.hits:
            explanation = replace(result.explanation, words=(), marks=())
            clean = replace(result, facts=facts, hits=hits, explanation=explanation)
            count += Check.objects.filter(pk=check_id).update(result=checks.as_json(clean))
    return count


def _erase_notes(contact: Contact) -> None:
    for entry in ListEntry.objects.all():
        if contact.is_in(entry.value):
            entry.delete()
    notes: list[tuple[Any, str]] = [
        (LabelAction, "note"),
        (Dispute, "note"),
        (ListEntry, "reason"),
        (Job, "name"),
    ]
    for model, field in notes:
        for key, text in _scan(model.objects.exclude(**{field: ""}), field):
            if (clean := contact.scrubbed(text)) != text:
                model.objects.filter(pk=key).update(**{field: clean})


def _file_holds(job: Job, role: str, contact: Contact) -> bool:
    with stored_files.on_disk(job, role) as path:
        sheets, readable = [], False
        with suppress(FileError):
            sheets = open_sheets(path, hidden_too=True)
        for sheet in sheets:
            with suppress(FileError):
                if any(contact.is_in(values.as_text(cell)) for row in sheet.rows() for cell in row if cell):
                    return True
                readable = True
    return not readable


def _erase_ids(contact: Contact) -> None:
    """Some sites use the phone or the address itself as a lead's id."""
    for model in (Lead, LabelEvent):
        for key, external_id in _scan(model.objects.exclude(external_id=None), "external_id"):
            if contact.scrubbed(external_id) != external_id:
                model.objects.filter(pk=key).update(external_id=None)


def _erase_files(run: leases.Run, contact: Contact) -> int:
    count = 0
    for job in Job.objects.exclude(kind=Job.Kind.ERASE):
        run.progress("files")
        roles = set(job.parts.filter(role__in=_FILES).values_list("role", flat=True))
        if any(_file_holds(job, role, contact) for role in roles):
            stored_files.delete_files(job)
            if job.is_busy:  # or it would store the contact again
                Job.objects.filter(pk=job.pk).update(state=Job.State.FAILED, holder="")
            count += 1
        if contact.is_in(job.options.get("filters", {}).get("q", "")):
            Job.objects.filter(pk=job.pk).update(options={})
    return count


def _erase_replaced_values(contact: Contact, lead_ids: set[int]) -> None:
    """Or undoing an import would bring the contact back."""
    for part in FilePart.objects.filter(role=FilePart.Role.REPLACED).iterator(10):
        entries = json.loads(bytes(part.data))
        kept = [
            entry
            for entry in entries
            if entry["id"] not in lead_ids
            and not any(contact.is_in(str(old)) for old in entry["before"].values())
        ]
        if kept != entries:
            FilePart.objects.filter(pk=part.pk).update(data=json.dumps(kept).encode())


def erase(run: leases.Run) -> None:
    contact = Contact(run.job.options["phone"], run.job.options["name"], Settings.load().phone_region)
    learner.drain()
    files = _erase_files(run, contact)
    lead_ids = _erase_leads(run, contact)
    check_count = _erase_checks(contact)
    _erase_notes(contact)
    _erase_ids(contact)
    _erase_replaced_values(contact, lead_ids)
    # Deltas remember keys that were added and taken away again; a recount replaces them all.
    learner.request_recount()
    importing.settle_model(run)
    index.forget_deleted_terms()
    Chore.objects.all().delete()
    run.save(options={})
    run.finish(leads=len(lead_ids), checks=check_count, files=files)
    if not sql.on_postgresql() and not transaction.get_connection().in_atomic_block:
        sql.rows("PRAGMA wal_checkpoint(TRUNCATE)")
