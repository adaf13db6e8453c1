"""The lexicon as a file."""

from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from classifier.evidence.folding import fold
from classifier.files import word_lists
from classifier.models import LexiconTerm, sql
from classifier.services.jobs import leases
from classifier.services.jobs.records.files import LexiconCounts, LexiconOutcome
from classifier.services.transfer import lead_files

HEADER = ("term",)


def add_terms(terms: list[str]) -> int:
    """Returns how many were new."""
    added = 0
    for chunk in sql.chunks(terms):
        if keyed := {key: term for term in reversed(chunk) if (key := fold(term))}:
            with transaction.atomic():
                added += sql.run(
                    f"INSERT INTO classifier_lexiconterm (key, term)"
                    f" VALUES {', '.join(['(%s, %s)'] * len(keyed))} ON CONFLICT DO NOTHING",
                    *[value for pair in sorted(keyed.items()) for value in pair],
                )
    return added


def import_file(run: leases.Run, path: Path) -> None:
    run.progress("checking")
    options = lead_files.options_of(run.job)
    tables = word_lists.chosen(word_lists.open_tables(path, run.job.name, options), options)
    read = word_lists.terms_in(tables, options)
    terms, added = read.terms, 0
    for start in range(0, len(terms), sql.MAX_PARAMETERS):
        run.progress("storing", start, len(terms))
        added += add_terms(terms[start : start + sql.MAX_PARAMETERS])
    notices = lead_files.left_out_notices(read.left_out, read.unread_sheets)
    counts = LexiconCounts(added, len(terms) - added)
    run.note(
        LexiconOutcome(rows=len(terms), left_out=len(read.left_out), notices=tuple(notices), counts=counts)
    )
    run.finish()


def rows() -> Iterator[tuple[str]]:
    for page in sql.pages(LexiconTerm.objects.values("key", "term"), 5000, "key"):
        yield from ((row["term"],) for row in page)
