"""Importing leads: validate the whole file, then store it in chunks that each record how far it got."""

import json
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import IntegrityError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.evidence.flags import DERIVED_FROM
from classifier.fields import PUBLIC_FIELDS
from classifier.files import FileError, layout
from classifier.files.reading import Chunk, Reader
from classifier.files.validation import Validated
from classifier.learning import weights
from classifier.learning.second_process import SecondLearner
from classifier.models import FilePart, Job, LabelAction, Lead, Settings, sql
from classifier.services.checking import rescoring
from classifier.services.jobs import leases, stored_files
from classifier.services.review import labels
from classifier.services.site.roles import Role, role_of
from classifier.services.transfer import lead_files, repeats

_GIVEN = tuple(f"{flag}_given" for flag in DERIVED_FROM)
_CHANGES_LISTED = 100
_ROWS_WORTH_A_SECOND_LEARNER = 25_000


def may_label(job: Job) -> bool:
    """A command has no user, and whoever can run it owns the database."""
    return job.user is None or role_of(job.user) == Role.ADMIN


class _Importer:
    def __init__(self, run: leases.Run, validated: Validated, overlap: repeats.Overlap, site_id: str) -> None:
        self.run, self.job, self.overlap, self.site_id = run, run.job, overlap, site_id
        self.in_file = set(validated.reader.places)
        self.updates = bool(self.job.options.get("update")) and may_label(self.job)
        if "action" not in self.job.outcome:
            action = LabelAction.objects.create(user=self.job.user, source=LabelAction.Source.IMPORT)
            run.save(outcome=self.job.outcome | {"action": action.pk})
        self.action_id: int = self.job.outcome["action"]

    def _is_repeat(self, number: int) -> bool:
        if self.job.options.get("ids_only"):
            return True
        if self.job.options.get("overlap") == "keep":
            return False
        return self.overlap.same_as is not None or number in self.overlap.numbers

    def _insert(self, chunk: Chunk) -> None:
        columns, size = chunk.columns, len(chunk.numbers)
        adapt = cache(connection.ops.adapt_datetimefield_value)
        values: dict[str, list[Any]] = {name: columns[name] for name in (*PUBLIC_FIELDS, *_GIVEN)} | {
            "external_id": [key or None for key in columns["external_id"]],
            "posted_at": list(map(adapt, columns["posted_at"])),
            "label_action_id": [label and self.action_id for label in columns["label"]],
            "imported_by_id": [self.job.pk] * size,
            "submitted_by_id": [self.job.user_id] * size,
        }
        # A column of nothing but NULLs is quicker left to its default.
        values = {name: column for name, column in values.items() if column.count(None) < size}
        sql.insert(Lead._meta.db_table, list(values), zip(*values.values()))

    def _update(self, chunk: Chunk, index: int, lead_id: int, fields: list[str]) -> dict[str, Any]:
        """Returns what undo needs."""
        lead = Lead.objects.select_for_update().get(pk=lead_id)
        kept = {*fields, *DERIVED_FROM, *_GIVEN}
        before = {name: getattr(lead, name) for name in kept}
        for name in fields:
            setattr(lead, name, chunk.columns[name][index])
            if name in DERIVED_FROM:
                setattr(lead, f"{name}_given", chunk.columns[f"{name}_given"][index])
        if "label" in fields:
            lead.label_action_id = self.action_id
        lead.save()
        return {"id": lead_id, "revision": lead.revision + 1, "before": before}

    def store(self, chunk: Chunk, rows_stored: int) -> None:
        stored = repeats.stored_leads(chunk, self.site_id)
        ids = chunk.columns["external_id"]
        fresh = [
            i
            for i, number in enumerate(chunk.numbers)
            if i not in stored and (ids[i] or not self._is_repeat(number))
        ]
        changes = {
            i: fields
            for i, lead in stored.items()
            if (fields := repeats.changed_fields(chunk, i, lead, self.in_file))
        }
        new = chunk.only(fresh)
        digests, telling = repeats.row_digests(
            new.only([i for i, key in enumerate(new.columns["external_id"]) if not key])
        )
        # Derived after the digests, which must not depend on the lexicon, and on a copy, for a second try.
        new = Chunk(
            new.numbers, new.columns | {flag: list(new.columns[flag]) for flag in DERIVED_FROM}, [], []
        )
        lead_files.derive_missing_flags(new)

        counts = Counter(self.job.outcome.get("counts", {}))
        counts.update(added=len(fresh), known=len(ids) - len(fresh) - len(changes))
        counts["updated" if self.updates else "changed"] += len(changes)
        listed = [
            [chunk.numbers[i], stored[i]["id"], ids[i], fields] for i, fields in sorted(changes.items())
        ]
        listed = (self.job.outcome.get("changes", []) + listed)[:_CHANGES_LISTED]
        with transaction.atomic():
            if fresh:
                self._insert(new)
            if telling.any():
                stored_files.store_blocks(self.job, FilePart.Role.DIGESTS, [digests[telling].tobytes()])
            if self.updates and changes:
                replaced = [self._update(chunk, i, stored[i]["id"], fields) for i, fields in changes.items()]
                stored_files.store_blocks(
                    self.job, FilePart.Role.REPLACED, [json.dumps(replaced, cls=DjangoJSONEncoder).encode()]
                )
            self.run.save(
                rows_stored=rows_stored, outcome=self.job.outcome | {"counts": counts, "changes": listed}
            )


def settle_model(run: leases.Run) -> None:
    run.progress("learning")
    weights.bring_up_to_date()
    run.progress("scoring")
    rescoring.score_new_leads()


def _store_all(run: leases.Run, validated: Validated, importer: _Importer) -> None:
    position = 0
    with SecondLearner() as second:
        for chunk in validated.good_chunks():
            position += len(chunk.numbers)
            if position <= run.job.rows_stored:
                continue
            run.progress("storing", run.job.rows_stored, validated.rows - validated.bad_rows)
            try:
                importer.store(chunk, position)
            except IntegrityError:  # another writer stored one of these ids since they were looked up
                importer.store(chunk, position)
            if validated.rows - position >= _ROWS_WORTH_A_SECOND_LEARNER and any(chunk.columns["label"]):
                second.keep_learning()


def import_file(run: leases.Run, path: Path) -> None:
    job, options = run.job, lead_files.options_of(run.job)
    run.progress("opening")
    reader = Reader(layout.find_table(path, options), options)
    with Validated(
        reader, lambda rows: run.progress("checking", rows), keep_cells=False, unique_ids=True
    ) as validated:
        if not may_label(job) and any(any(chunk.columns["label"]) for chunk in validated.chunks()):
            raise FileError(_("Only admins import labels. Leave the label column unused."))
        if lead_files.note_problems(run, validated):
            return
        site_id = Settings.load().site_id
        overlap = repeats.find_overlap(validated, job, site_id)
        if overlap.numbers and not overlap.same_as and not job.options.get("overlap"):
            rows = sorted(overlap.numbers)
            run.finish(Job.State.ASKING, question="overlap", overlap=len(rows), overlap_rows=rows[:20])
            return
        _store_all(run, validated, _Importer(run, validated, overlap, site_id))
    settle_model(run)
    run.save(rows_digest="" if overlap.same_as else overlap.digest)
    run.finish(repeats=validated.repeats, same_as=overlap.same_as and overlap.same_as.pk)


def can_be_undone(job: Job) -> bool:
    """Also an import that failed or was cut off part of the way."""
    is_cut_off = bool(job.command_key and job.lease_until and job.lease_until < timezone.now())
    has_stopped = job.state in (Job.State.DONE, Job.State.FAILED) or (job.is_busy and is_cut_off)
    return job.kind == Job.Kind.IMPORT and job.rows_stored > 0 and has_stopped


def undo_import(run: leases.Run) -> None:
    """Leads that someone has changed since the import are kept as they now are."""
    job, kept = run.job, 0
    action = LabelAction.objects.create(user_id=job.options.get("undone_by"), source=LabelAction.Source.UNDO)
    for block in stored_files.blocks(job, FilePart.Role.REPLACED):
        with transaction.atomic():
            for entry in json.loads(block):
                untouched = Lead.objects.filter(pk=entry["id"], revision=entry["revision"])
                attribution = {"label_action": action} if "label" in entry["before"] else {}
                kept += not untouched.update(**entry["before"], **attribution)
    added = Lead.objects.filter(imported_by=job)
    total, done, last_id = added.count(), 0, 0
    while ids := list(added.filter(pk__gt=last_id).order_by("id").values_list("id", flat=True)[:1000]):
        run.progress("removing", done, total)
        labels.delete(Lead.objects.filter(pk__in=ids, revision=0), action.user_id)
        done, last_id = done + len(ids), ids[-1]
    job.parts.filter(role__in=[FilePart.Role.DIGESTS, FilePart.Role.REPLACED]).delete()
    settle_model(run)
    run.finish(Job.State.UNDONE, kept=kept + added.count())
