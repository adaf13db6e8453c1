"""Erasing a contact's personal data from everything stored here: find it, erase it, and search again."""

from collections import Counter
from dataclasses import replace

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from classifier import scratch
from classifier.evidence.contacts import company_key, contacts_in, contacts_in_phone_field
from classifier.evidence.folding import fold
from classifier.evidence.placeholders import is_placeholder
from classifier.fields import Field
from classifier.learning import learner, weights
from classifier.models import Chore, FilePart, Job, Lead, LexiconTerm, Settings, sql
from classifier.models.site_fields import site_fields
from classifier.search import index
from classifier.services import Refusal
from classifier.services.campaigns import noticing
from classifier.services.jobs import leases
from classifier.services.jobs.records.erasure import ErasureOptions, ErasureOutcome, Finding, Place
from classifier.services.privacy import job_traces, rule_traces, suppression, traces
from classifier.services.privacy.digests import Digester
from classifier.services.privacy.subject import Subject
from classifier.services.privacy.traces import Trace
from classifier.services.privacy.values import keys_in_text, value_key
from classifier.services.transfer import importing

_SAMPLES = 5
_SHORTEST_NUMBER = 7
_QUICK_ROWS, _QUICK_BYTES = 2000, 1_000_000


def is_quick() -> bool:
    """Whether the site is so small that a request can search all of it."""
    if any(sql.has_more_than(model._meta.db_table, _QUICK_ROWS) for model in (Lead, LexiconTerm)):
        return False
    return bool(FilePart.objects.aggregate(size=Sum(Length("data"), default=0))["size"] <= _QUICK_BYTES)


def identifying_fields() -> list[Field]:
    return [field for field in site_fields() if field.links]


def _phone_keys(phone: str, region: str) -> set[str]:
    found = contacts_in_phone_field(phone, region)
    keys = {contact.key for contact in found if len(contact.key) >= _SHORTEST_NUMBER}
    if phone and not keys:
        raise Refusal(_("Give the whole phone number."))
    return keys


def _field_keys(name: str, value: str) -> set[str]:
    known = {fold(field.name): field for field in identifying_fields()}
    if fold(name) not in known:
        raise Refusal(
            _("“%(name)s” is not a site field that holds an id, an e-mail address or an IP address.")
            % {"name": name}
        )
    if is_placeholder(value):
        raise Refusal(_("“%s” does not tell one contact from others.") % value)
    field, value = known[fold(name)], value.strip()
    return {value_key(field, value), *keys_in_text(field, value)}


def subject_of(options: ErasureOptions) -> Subject:
    """Refuses what could not tell one contact from others."""
    region, name = Settings.load().phone_region, options.name.strip()
    keys = _phone_keys(options.phone, region).union(*(_field_keys(*pair) for pair in options.fields.items()))
    # An address given as the name is then also found where it is disguised, and in e-mail fields.
    keys |= {contact.key for contact in contacts_in(name, region) if contact.end - contact.start == len(name)}
    key = company_key(name)
    if name and (len(key) < (4 if key.isascii() else 2) or is_placeholder(name)):
        raise Refusal(_("“%s” does not tell one contact from others.") % name)
    if not (keys or name):
        raise Refusal(_("Give a phone, a name or the value of a site field."))
    return Subject(frozenset(keys), frozenset({name} - {""}), region, site_fields(), Digester.load())


def _search(subject: Subject, progress: leases.Progress) -> list[Trace]:
    learner.drain()
    own_ids: set[int] = set()
    return [
        *traces.in_leads(subject, own_ids, progress),
        *traces.in_checks(subject, own_ids),
        *traces.in_history(subject, own_ids),
        *rule_traces.in_rules(subject),
        *traces.in_lexicon(subject),
        *traces.in_setup(subject),
        *job_traces.in_jobs(subject, own_ids, progress),
    ]


def _findings(found: list[Trace], with_text: bool) -> tuple[Finding, ...]:
    findings = []
    for place in Place:
        if here := [trace for trace in found if trace.place == place]:
            # Spread evenly, so that a name that fits many strangers shows as such.
            shown = here[:: max(len(here) // _SAMPLES, 1)][:_SAMPLES]
            samples = (f"{t.record}: {t.sample}" if with_text and t.sample else t.record for t in shown)
            findings.append(Finding(place.value, len(here), tuple(samples)))
    return tuple(findings)


def preview(options: ErasureOptions, progress: leases.Progress) -> tuple[Finding, ...]:
    """What an erasure would touch."""
    return _findings(_search(subject_of(options), progress), with_text=True)


def _erase_what_is_derived(run: leases.Run) -> None:
    # Deltas remember keys that were added and taken away again; a recount replaces them all.
    learner.request_recount()
    importing.settle_model(run)
    weights.forget()
    index.forget_deleted_terms()
    noticing.forget_what_no_member_has()
    Chore.objects.all().delete()
    scratch.sweep()


def _erase(run: leases.Run, subject: Subject) -> ErasureOutcome:
    suppression.remember(subject)
    # Previews quote what they found.
    Job.objects.filter(kind=Job.Kind.ERASE, state=Job.State.ASKING, outcome__has_key="found").delete()
    found = [trace for trace in _search(subject, run.progress) if trace.erase]
    # Leads go last: if this is cut off, they still tell the next try which checks and notes are theirs.
    for batch in sql.chunks(reversed(found), 200):
        with transaction.atomic():
            for erase in filter(None, (trace.erase for trace in batch)):
                erase()
    _erase_what_is_derived(run)
    counts = Counter(trace.place for trace in found)
    return ErasureOutcome(
        leads=counts[Place.OWN_LEADS] + counts[Place.OTHER_LEADS],
        checks=counts[Place.CHECKS],
        files=counts[Place.FILES] + counts[Place.UNREADABLE_FILES],
        found=_findings(found, with_text=False),
    )


def erase(run: leases.Run) -> None:
    """The job's step. A preview ends by asking; an erasure ends by forgetting whom it was for."""
    options = run.job.options_as(ErasureOptions)
    if options.is_preview:
        run.note(ErasureOutcome(found=preview(options, run.progress)))
        run.ask("confirm")
        return
    subject = subject_of(options)
    outcome = _erase(run, subject)
    left = _findings(_search(subject, run.progress), with_text=False)
    run.note(replace(outcome, left=left), options={})
    run.finish()
    if not sql.on_postgresql() and not transaction.get_connection().in_atomic_block:
        sql.rows("PRAGMA wal_checkpoint(TRUNCATE)")
