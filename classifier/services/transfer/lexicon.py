"""The lexicon as a file."""

from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from classifier.evidence.folding import fold
from classifier.files.word_lists import read_terms
from classifier.models import LexiconTerm, sql
from classifier.services.jobs import leases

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
    terms, added = read_terms(path, run.job.name), 0
    for start in range(0, len(terms), sql.MAX_PARAMETERS):
        run.progress("storing", start, len(terms))
        added += add_terms(terms[start : start + sql.MAX_PARAMETERS])
    run.finish(counts={"added": added, "known": len(terms) - added})


def rows() -> Iterator[tuple[str]]:
    for page in sql.pages(LexiconTerm.objects.values("key", "term"), 5000, "key"):
        yield from ((row["term"],) for row in page)
