"""Leads as rows that import again unchanged."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import TypeAdapter

from classifier.evidence.batch import Facts
from classifier.evidence.flags import FLAGS
from classifier.fields import PUBLIC_FIELDS
from classifier.files import limits, writing
from classifier.files.headers import DERIVED, REFERENCE
from classifier.models import FilePart, Lead, Settings, sql
from classifier.models.derivation import GIVEN
from classifier.search import listing
from classifier.services.jobs import leases, stored_files
from classifier.services.privacy.masking import masked_facts
from classifier.services.site.roles import sees_phones
from classifier.services.transfer import repeats

HEADER = (*PUBLIC_FIELDS, "verdict", "p_fake", DERIVED, REFERENCE)
FILTERS = TypeAdapter(listing.Filters)
_WORDS: dict[Any, str] = {True: "yes", False: "no", None: "unknown"}
_READ = ("id", *PUBLIC_FIELDS, "fields", *GIVEN.values(), "verdict", "p_fake", "submitted_by")


def rows(leads: QuerySet[Lead], user: Any = None) -> Iterator[tuple[Any, ...]]:
    """Oldest first, a page at a time. Without a user, nothing is masked."""
    site_id, zone = Settings.load().site_id, timezone.get_default_timezone()
    sees_all = user is None or sees_phones(user, None)
    for page in sql.pages(leads.values(*_READ)):
        for lead in page:
            if not (sees_all or sees_phones(user, lead["submitted_by"])):
                lead |= masked_facts(Facts._make(map(lead.get, Facts._fields)))._asdict()
            lead["posted_at"] = lead["posted_at"] and lead["posted_at"].astimezone(zone).isoformat(" ")
            lead |= {flag: _WORDS[lead[flag]] for flag in FLAGS}
            lead[DERIVED] = " ".join(flag for flag, given in GIVEN.items() if lead[given] is False)
            lead[REFERENCE] = repeats.reference(site_id, lead["id"])
            yield tuple(map(lead.get, HEADER))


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
