"""Leads as rows that import again unchanged."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import TypeAdapter

from classifier.evidence.batch import Facts
from classifier.evidence.flags import DERIVED_FROM, FLAGS
from classifier.files import limits, writing
from classifier.files.headers import DERIVED, REFERENCE
from classifier.models import FilePart, Lead, Settings
from classifier.models.lead import PUBLIC_FIELDS
from classifier.search import listing
from classifier.services.jobs import leases, stored_files
from classifier.services.privacy.masking import masked_facts
from classifier.services.site.roles import sees_phones
from classifier.services.transfer import repeats

HEADER = (*PUBLIC_FIELDS, "verdict", "p_fake", DERIVED, REFERENCE)
FILTERS = TypeAdapter(listing.Filters)
_PAGE = 2000
_WORDS: dict[Any, str] = {True: "yes", False: "no", None: "unknown"}
_READ = (*Facts._fields, *[f"{flag}_given" for flag in DERIVED_FROM], "external_id", "posted_at", "label")


def rows(leads: QuerySet[Lead], user: Any = None) -> Iterator[tuple[Any, ...]]:
    """Oldest first, a page at a time. Without a user, nothing is masked."""
    site_id, zone, width = Settings.load().site_id, timezone.get_default_timezone(), len(Facts._fields)
    sees_all = user is None or sees_phones(user, None)
    found = leads.order_by("id").values_list(*_READ, "verdict", "p_fake", "submitted_by", "id")
    page = list(found[:_PAGE])
    while page:
        for row in page:
            *given, external_id, posted_at, label, verdict, p_fake, submitter, lead_id = row[width:]
            facts = Facts(*row[:width])
            if not (sees_all or sees_phones(user, submitter)):
                facts = masked_facts(facts)
            yield (
                external_id,
                *facts[: -len(FLAGS)],
                posted_at and posted_at.astimezone(zone).isoformat(" "),
                *[_WORDS[value] for value in facts[-len(FLAGS) :]],
                label,
                verdict,
                p_fake,
                " ".join(flag for flag, is_given in zip(DERIVED_FROM, given) if is_given is False),
                repeats.reference(site_id, lead_id),
            )
        page = list(found.filter(pk__gt=page[-1][-1])[:_PAGE])


def has_more_than(leads: QuerySet[Lead], count: int) -> bool:
    return leads.order_by().values("id")[count : count + 1].exists()


def check_fits(leads: QuerySet[Lead], kind: str) -> None:
    if kind == "xlsx" and has_more_than(leads, limits.MAX_XLSX_ROWS):
        raise writing.too_many_for_xlsx()


def export_workbook(run: leases.Run) -> None:
    leads = listing.all_matches(FILTERS.validate_python(run.job.options["filters"]))
    check_fits(leads, "xlsx")
    total = leads.count()

    def counted() -> Iterator[tuple[Any, ...]]:
        for done, row in enumerate(rows(leads, run.job.user)):
            run.progress("writing", done, total)
            yield row

    with stored_files.scratch_file() as file:
        writing.write(file, "xlsx", HEADER, counted())
        stored_files.store_file(run.job, FilePart.Role.RESULT, file)
    run.finish(rows=total, result_name="leads.xlsx")
