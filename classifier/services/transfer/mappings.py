"""Offering the answers that were given for an earlier file with the same headers."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

from classifier.files import columns, headers, layout, values
from classifier.files.header_rows import Naming
from classifier.files.layout import Table
from classifier.files.options import IGNORE, Options
from classifier.models import Job, typed_json
from classifier.models.site_fields import site_fields
from classifier.services.jobs import leases
from classifier.services.jobs.records.files import FileOptions

_JOBS_SEARCHED = 500


def digest(names: Sequence[str]) -> str:
    spelled = json.dumps(list(map(headers.simplified, names)))
    return hashlib.sha256(spelled.encode()).hexdigest()[:32]


def _earlier(job: Job) -> dict[str, Job]:
    """By their headers. The same kind of work comes first, then the same user, then the latest."""
    kinds = (Job.Kind.IMPORT, Job.Kind.SCORE)
    started = Job.objects.filter(step__in=kinds, command_key="").exclude(pk=job.pk)
    recent = started.only("kind", "user", "options").order_by("-id")[:_JOBS_SEARCHED]
    ranked = sorted(
        recent, key=lambda other: (other.kind == job.kind, other.user_id == job.user_id, other.pk)
    )
    return {key: other for other in ranked if (key := other.options_as(FileOptions).headers)}


def _with_a_known_header(tables: Sequence[Table], earlier: dict[str, Job], naming: Naming) -> Table | None:
    for table in tables:
        if digest(table.names) in earlier:
            return table
        for number, cells in table.sheet.head:
            if digest(list(map(values.as_text, cells))) in earlier:
                return replace(layout.table_in(table.sheet, number, naming), other_sheets=table.other_sheets)
    return None


def still_possible(chosen: dict[str, str]) -> dict[str, str]:
    """Without the columns that were sent to a site field which has since been renamed or deleted."""
    targets = {*columns.BUILT_IN, IGNORE, *(field.name for field in site_fields())}
    return {column: target for column, target in chosen.items() if target in targets}


def _answers_of(earlier: Options, now: Options) -> Options:
    return replace(
        now,
        columns=still_possible(earlier.columns),
        labels=earlier.labels,
        date_order=earlier.date_order,
        decimal_mark=earlier.decimal_mark,
    )


def recall(run: leases.Run, likeliest: Sequence[Table], tables: Sequence[Table], naming: Naming) -> Table:
    """Choose the table to show, and give the job the answers that go with its headers."""
    job, earlier = run.job, _earlier(run.job)
    options, table = job.options_as(FileOptions), likeliest[0]
    reading = options.reading
    if reading.header_row is None and earlier:
        table = _with_a_known_header([*likeliest, *tables], earlier, naming) or table
    key = digest(table.names)
    if key != options.headers:
        source = earlier.get(key) if any(table.names) else None
        reading = _answers_of(source.options_as(FileOptions).reading if source else Options(), reading)
        has_answers = reading != _answers_of(Options(), reading)
        options = replace(options, reading=reading, headers=key, is_recalled=has_answers)
        run.save(options=job.options | typed_json.dump(options))
    return table
