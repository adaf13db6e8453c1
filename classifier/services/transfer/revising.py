"""What an admin may do to a finished import: apply the changes that it listed, call it complete, undo it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classifier.models import Check, Dispute, FilePart, Job, LabelAction, Lead, Origin, sql
from classifier.models.site_fields import site_fields
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.imports import ImportOptions, ImportOutcome
from classifier.services.review import labels
from classifier.services.transfer import differences, importing, updating


def _held_parts(job: Job, role: str, order: str) -> Iterator[QuerySet[FilePart]]:
    for key in list(job.parts.filter(role=role).order_by(order).values_list("id", flat=True)):
        yield FilePart.objects.filter(pk=key).select_for_update()


def _labelled_by(job: Job) -> Iterator[int]:
    """The leads to which the import gave their first label."""
    for page in sql.pages(
        Lead.objects.filter(imported_by=job, label_origin=Origin.PICKED).values_list("id", flat=True)
    ):
        yield from page
    for block in stored_files.blocks(job, FilePart.Role.REPLACED):
        yield from (entry["id"] for entry in json.loads(block) if entry["before"].get("label", "") is None)


def update(run: leases.Run) -> None:
    """From the listed rows and not from the file, so that what was shown is what is applied."""
    job, options, outcome = run.job, run.job.options_as(ImportOptions), run.job.outcome_as(ImportOutcome)
    if options.complete and outcome.origin == Origin.PICKED:
        updating.mark_complete(job, _labelled_by(job))
        run.note(outcome := replace(outcome, origin=Origin.COMPLETE.value))
    rule = updating.Rule(
        options.updated_by, outcome.origin, importing.fates_taken(options.update, options.overwrite)
    )
    for part in _held_parts(job, FilePart.Role.CHANGES, "id"):
        run.progress("updating", outcome.counts.updated, outcome.counts.updated + outcome.counts.changed)
        with transaction.atomic():
            before = [row for stored in part for row in differences.decode(bytes(stored.data))]
            after = updating.apply(job, before, rule)
            part.update(data=differences.encode(after))
            counts = differences.counted(after)
            counts.subtract(differences.counted(before))
            outcome = job.outcome_as(ImportOutcome)
            run.note(outcome := replace(outcome, counts=outcome.counts.plus(counts)))
    importing.settle_model(run)
    run.finish()


def can_be_undone(job: Job) -> bool:
    """Also an import that failed or was cut off part of the way."""
    is_cut_off = bool(job.command_key and job.lease_until and job.lease_until < timezone.now())
    has_stopped = job.state in (Job.State.DONE, Job.State.FAILED) or (job.is_busy and is_cut_off)
    return job.kind == Job.Kind.IMPORT and job.rows_stored > 0 and has_stopped


def _delete_unused(leads: QuerySet[Lead], user_id: int | None) -> None:
    """Those that nobody has changed, checked or disputed."""
    used = [Exists(model.objects.filter(lead=OuterRef("pk"))) for model in (Check, Dispute)]
    labels.delete(leads.filter(*(~one for one in used), revision=0), user_id)


def _put_back(entries: list[dict[str, Any]], action: LabelAction) -> set[int]:
    """Returns the leads that have changed since, which stay as they are.

    The others get their earlier revision back too: to the undo of an earlier import, nothing has happened.
    """
    held = Lead.objects.filter(pk__in=[entry["id"] for entry in entries]).order_by("id").select_for_update()
    revisions, keys = dict(held.values_list("id", "revision")), {field.key for field in site_fields()}
    values, earlier = {}, {}
    for entry in entries:
        before = entry["before"]
        id_is_taken = (
            before.get("external_id") and Lead.objects.filter(external_id=before["external_id"]).exists()
        )
        if revisions.get(entry["id"]) == entry["revision"] and not id_is_taken:
            if "fields" in before:
                before["fields"] = {key: text for key, text in before["fields"].items() if key in keys}
            values[entry["id"]] = before | ({"label_action": action.pk} if "label" in before else {})
            earlier[entry["id"]] = {"revision": entry["earlier_revision"]}
    updating.write(values)
    updating.write(earlier)
    # These were kept by their own import's undo only because this one had changed them.
    _delete_unused(Lead.objects.filter(pk__in=values, imported_by__state=Job.State.UNDONE), action.user_id)
    return revisions.keys() - values.keys()


def undo(run: leases.Run) -> None:
    job, user_id = run.job, run.job.options_as(ImportOptions).undone_by
    action, kept = LabelAction.objects.create(user_id=user_id, source=LabelAction.Source.UNDO), set()
    for part in _held_parts(job, FilePart.Role.REPLACED, "-id"):
        run.progress("updating")
        with transaction.atomic():
            for stored in part:
                kept |= _put_back(json.loads(bytes(stored.data)), action)
                stored.delete()
    added = Lead.objects.filter(imported_by=job).values_list("id", flat=True)
    total, done = added.count(), 0
    for ids in sql.pages(added, 1000):
        run.progress("removing", done, total)
        _delete_unused(Lead.objects.filter(pk__in=ids), user_id)
        done += len(ids)
    kept.update(added.all())
    # The digests stay while any of its leads does, so that the same file does not store those twice.
    job.parts.filter(role=FilePart.Role.CHANGES).delete()
    if not added.exists():
        job.parts.filter(role=FilePart.Role.DIGESTS).delete()
    importing.settle_model(run)
    run.note(replace(job.outcome_as(ImportOutcome), kept=len(kept)))
    run.finish(Job.State.UNDONE)
