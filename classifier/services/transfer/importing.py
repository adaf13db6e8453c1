"""Importing leads: validate the whole file, then store it in chunks that each record how far it got."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.utils.translation import gettext as _

from classifier.fields import BY_NAME
from classifier.files import FileError, lead_cells
from classifier.files.reading import Chunk
from classifier.files.validation import Validated
from classifier.learning import weights
from classifier.learning.second_process import SecondLearner
from classifier.models import FilePart, Job, Label, LabelAction, Lead, Origin, sql
from classifier.scoring.origins import look_picked
from classifier.services.checking import rescoring
from classifier.services.checking.activity.history import History
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.imports import ImportOptions, ImportOutcome
from classifier.services.privacy import guesses, suppression
from classifier.services.site.roles import Role, role_of
from classifier.services.transfer import differences, lead_files, repeats, updating
from classifier.services.transfer.differences import Fate
from classifier.services.transfer.matching import Matcher, Matches
from classifier.services.transfer.merging import Merger

# No list of reported fakes has this many real leads, so the rest of the file need not be counted.
_REAL_IN_A_HISTORY = 1000
_ROWS_WORTH_A_SECOND_LEARNER = 25_000
_OVERLAP_LISTED = 20
# From looking for repeats until the last row is stored, or two imports of one file would both find none.
_TURN = ("matching", "storing")


def may_label(job: Job) -> bool:
    """A command has no user, and whoever can run it owns the database."""
    return job.user is None or role_of(job.user) == Role.ADMIN


def fates_taken(update: bool, overwrite: bool) -> tuple[Fate, ...]:
    return (Fate.CHANGED,) * update + (Fate.CONFLICT,) * overwrite


def _origin_of_labels(validated: Validated, matcher: Matcher) -> Origin | None:
    """None if the file brings no label. Those that an export took from here say nothing of the new ones."""
    found = Counter[str | None]()
    for chunk in validated.good_chunks() if "label" in validated.reader.places else ():
        exported = matcher.exported(chunk)
        found.update(
            label or None
            for index, label in enumerate(chunk.columns["label"])
            if not (label and index in exported and exported[index].stated(BY_NAME["label"], label))
        )
        if found[Label.REAL] >= _REAL_IN_A_HISTORY and found[Label.FAKE]:
            return Origin.COMPLETE
    if found.total() == found[None]:
        return None
    is_picked = look_picked(found[Label.REAL], found[Label.FAKE], lambda count: found[None] > count)
    return Origin.PICKED if is_picked else Origin.COMPLETE


def _still_to_store(run: leases.Run, validated: Validated) -> Iterator[tuple[int, Chunk]]:
    """Each chunk, with the number of rows up to its end."""
    position = 0
    for chunk in validated.good_chunks():
        position += len(chunk.numbers)
        if position > run.job.rows_stored:
            yield position, chunk


@dataclass(frozen=True)
class _Importer:
    run: leases.Run
    options: ImportOptions
    merger: Merger
    repeated: dict[int, int]  # by row number, the leads of the rows without an id that came before
    rule: updating.Rule
    action: LabelAction
    erased: suppression.Erased = field(default_factory=suppression.Erased)

    @cached_property
    def _keys(self) -> list[str]:
        return [own.key for own in self.merger.matcher.fields if own.key]

    def _rows_to_insert(self, chunk: Chunk, history: History) -> dict[str, list[Any]]:
        size, chunk = len(chunk.numbers), replace(chunk, columns=dict(chunk.columns))
        lead_files.derive_missing_flags(chunk)
        columns, adapt = chunk.columns, cache(connection.ops.adapt_datetimefield_value)
        values: dict[str, list[Any]] = {name: columns[name] for name in lead_cells.STORED} | {
            "external_id": [key or None for key in columns["external_id"]],
            "posted_at": list(map(adapt, columns["posted_at"])),
            "fields": list(map(json.dumps, columns["fields"])) if self._keys else [],
            "quantity_text": columns["quantity_text"] if any(columns["quantity_text"]) else [],
            "activity": history.activity(chunk.numbers) if any(columns["posted_at"]) else [],
            "label_action_id": [label and self.action.pk for label in columns["label"]],
            "label_origin": [label and self.rule.origin for label in columns["label"]],
            "imported_by_id": [self.run.job.pk] * size,
            "submitted_by_id": [self.run.job.user_id] * size,
        }
        # A column that says nothing is quicker left to its default.
        return {name: column for name, column in values.items() if column.count(None) < len(column)}

    def _insert(self, chunk: Chunk, values: dict[str, list[Any]]) -> None:
        """`chunk` has the rows as the file does, which is how they will come again."""
        sql.insert(Lead._meta.db_table, list(values), zip(*values.values()))
        if unnamed := [index for index, key in enumerate(chunk.columns["external_id"]) if not key]:
            newest = Lead.objects.filter(imported_by=self.run.job).order_by("-id")[: len(chunk.numbers)]
            ids = list(newest.values_list("id", flat=True))[::-1]
            digests = repeats.digests(chunk.only(unnamed), self._keys)
            repeats.remember(self.run.job, digests, [ids[index] for index in unnamed])

    def _complete_picked(self, chunk: Chunk, matches: Matches, repeated: dict[int, int]) -> None:
        """Labels that came picked count in full once a whole history holds them. An export is not one."""
        is_history = self.rule.origin == Origin.COMPLETE and not self.merger.matcher.is_export
        if is_history or self.options.complete:
            leads = [key for i, key in (matches.leads | repeated).items() if chunk.columns["label"][i]]
            updating.mark_complete(self.run.job, leads)

    def _fresh(self, chunk: Chunk, matches: Matches) -> list[int]:
        """The rows that become new leads."""
        if self.merger.labels_only:
            return []
        placed = {*matches.leads, *matches.exported}
        return [
            i for i, number in enumerate(chunk.numbers) if i not in placed and number not in self.repeated
        ]

    def new_and_dated(self, validated: Validated) -> Iterator[Chunk]:
        """The rows that are yet to become leads, if the file has dates."""
        if "posted_at" not in validated.reader.places:
            return
        self.run.progress("storing", self.run.job.rows_stored, validated.rows - validated.bad_rows)
        for _position, as_read in _still_to_store(self.run, validated):
            chunk = replace(as_read, columns=self.erased.cleaned(as_read.columns)[0])
            yield chunk.only(self._fresh(chunk, self.merger.matcher.match(chunk)))

    def store(self, as_read: Chunk, rows_stored: int, history: History) -> None:
        columns, erased = self.erased.cleaned(as_read.columns)
        chunk = replace(as_read, columns=columns)
        job, matches = self.run.job, self.merger.matcher.match(chunk)
        repeated = {
            i: self.repeated[number] for i, number in enumerate(chunk.numbers) if number in self.repeated
        }
        comparison = self.merger.compare(chunk, matches, repeated)
        fresh = self._fresh(chunk, matches)
        new = chunk.only(fresh)
        values = self._rows_to_insert(new, history)
        counts = comparison.remarks + Counter(label or "unlabelled" for label in new.columns["label"])
        counts["added"], counts["erased"] = len(fresh), len(erased)
        counts["known"] = len(chunk.numbers) - len(new.numbers) - len(comparison.differences)
        with transaction.atomic():
            if new.numbers:
                self._insert(as_read.only(fresh) if erased else new, values)
            if rows := updating.apply(job, comparison.differences, self.rule):
                stored_files.store_blocks(job, FilePart.Role.CHANGES, [differences.encode(rows)])
            self._complete_picked(chunk, matches, repeated)
            outcome = job.outcome_as(ImportOutcome)
            tally = outcome.counts.plus(counts + differences.counted(rows))
            self.run.note(replace(outcome, counts=tally), rows_stored=rows_stored)


def settle_model(run: leases.Run) -> None:
    run.progress("learning")
    weights.bring_up_to_date()
    run.progress("scoring")
    rescoring.score_new_leads()


def _store_all(run: leases.Run, validated: Validated, importer: _Importer) -> None:
    history = History(importer.new_and_dated(validated))
    with SecondLearner() as second:
        for position, chunk in _still_to_store(run, validated):
            run.progress("storing", run.job.rows_stored, validated.rows - validated.bad_rows)
            try:
                importer.store(chunk, position, history)
            except IntegrityError:  # another writer stored one of these ids since they were looked up
                importer.store(chunk, position, history)
            if validated.rows - position >= _ROWS_WORTH_A_SECOND_LEARNER and any(chunk.columns["label"]):
                second.keep_learning()


def _survey(run: leases.Run, validated: Validated, options: ImportOptions) -> tuple[Matcher, repeats.Overlap]:
    """Find what is already stored, and note it."""
    reader, matcher = validated.reader, Matcher(validated, may_restore=not options.update)
    keys, overlap = tuple(sorted(own.key for own in reader.site_fields)), repeats.Overlap()
    if not reader.labels_only and next(matcher.unidentified(), None):
        run.take_turn(_TURN)
        overlap = repeats.find_overlap(matcher.unidentified(), run.job, keys)
    if options.overlap == "keep":
        overlap = repeats.Overlap(digest=overlap.digest)
    origin = Origin.COMPLETE if options.complete else _origin_of_labels(validated, matcher)
    outcome = replace(
        run.job.outcome_as(ImportOutcome),
        repeats=validated.repeats,
        labels_only=reader.labels_only,
        origin=origin.value if origin else "",
        field_keys=keys,
        same_as=overlap.same_as,
        overlap=len(overlap.leads),
        overlap_rows=tuple(sorted(overlap.leads)[:_OVERLAP_LISTED]),
    )
    run.note(outcome)
    return matcher, overlap


def import_file(run: leases.Run, path: Path) -> None:
    job, options = run.job, run.job.options_as(ImportOptions)
    run.progress("opening")
    reader = lead_files.open_reader(path, options.reading, lambda rows: run.progress("checking", rows))
    with Validated(
        reader, lambda rows: run.progress("checking", rows), keep_cells=False, unique_ids=True
    ) as validated:
        if not may_label(job) and any(any(chunk.columns["label"]) for chunk in validated.chunks()):
            raise FileError(_("Only admins import labels. Leave the label column unused."))
        if lead_files.note_problems(run, validated):
            return
        guesses.charge_columns(job.user, (chunk.columns for chunk in validated.chunks()))
        matcher, overlap = _survey(run, validated, options)
        is_settled = overlap.same_as or (overlap.is_whole and options.update) or job.rows_stored
        if overlap.leads and not (options.overlap or is_settled):
            run.ask("overlap")
            return
        if lead_files.add_fields(run, validated):
            matcher, overlap = _survey(run, validated, options)
        # A list of labels has no changes but its conflicts, so to update from one is to overwrite.
        fates = fates_taken(options.update, options.overwrite or (options.update and reader.labels_only))
        origin = job.outcome_as(ImportOutcome).origin
        importer = _Importer(
            run,
            options,
            Merger(matcher, reader.labels_only, is_csv=bool(reader.table.sheet.separator)),
            overlap.leads,
            updating.Rule(job.user_id, origin, fates, fills_labels=reader.labels_only),
            LabelAction.objects.create(user=job.user, source=LabelAction.Source.IMPORT),
        )
        _store_all(run, validated, importer)
    settle_model(run)
    run.save(rows_digest=overlap.digest)
    run.finish()
