"""The lexicon as a file."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from classifier.evidence.folding import fold
from classifier.files import word_lists
from classifier.models import FilePart, Job, LexiconTerm, sql
from classifier.services.checking import rescoring
from classifier.services.jobs import leases, stored_files
from classifier.services.jobs.records.files import LexiconCounts, LexiconOutcome
from classifier.services.transfer import lead_files

HEADER = ("term",)


def add_terms(terms: list[str]) -> dict[int, str]:
    """The keys of those that were new, by id."""
    added: dict[int, str] = {}
    for chunk in sql.chunks(terms):
        if keyed := {key: term for term in reversed(chunk) if (key := fold(term))}:
            added.update(
                sql.rows(
                    f"INSERT INTO classifier_lexiconterm (key, term)"
                    f" VALUES {', '.join(['(%s, %s)'] * len(keyed))}"
                    " ON CONFLICT DO NOTHING RETURNING id, key",
                    *[value for pair in sorted(keyed.items()) for value in pair],
                )
            )
    return added


def _added(job: Job) -> Iterator[dict[int, str]]:
    """The keys of the terms that the job added, by id."""
    return (dict(json.loads(block)) for block in stored_files.blocks(job, FilePart.Role.TERMS))


def _bring_open_leads_up_to_date(run: leases.Run) -> None:
    run.progress("scoring")
    rescoring.follow_the_lexicon()
    rescoring.score_new_leads()


def import_file(run: leases.Run, path: Path) -> None:
    run.progress("checking")
    job, options = run.job, lead_files.options_of(run.job)
    tables = word_lists.chosen(word_lists.open_tables(path, job.name, options), options)
    read, done = word_lists.terms_in(tables, options), 0
    for terms in sql.chunks(read.terms):
        run.progress("storing", done, len(read.terms))
        with transaction.atomic():
            if new := add_terms(terms):
                stored_files.store_blocks(job, FilePart.Role.TERMS, [json.dumps(list(new.items())).encode()])
        done += len(terms)
    added = sum(map(len, _added(job)))
    outcome = LexiconOutcome(
        rows=done,
        left_out=len(read.left_out),
        notices=tuple(lead_files.left_out_notices(read.left_out, read.unread_sheets)),
        counts=LexiconCounts(added, done - added),
    )
    run.note(outcome)
    _bring_open_leads_up_to_date(run)
    run.finish()


def can_be_undone(job: Job) -> bool:
    return (
        job.state in (Job.State.DONE, Job.State.FAILED)
        and job.parts.filter(role=FilePart.Role.TERMS).exists()
    )


def undo(run: leases.Run) -> None:
    """A term that someone has since reworded is theirs, and stays."""
    for added in _added(run.job):
        with transaction.atomic():
            now = LexiconTerm.objects.filter(pk__in=added).values_list("id", "key")
            count, _by_model = LexiconTerm.objects.filter(
                pk__in=[pk for pk, key in now if key == added[pk]]
            ).delete()
            outcome = run.job.outcome_as(LexiconOutcome)
            run.note(replace(outcome, removed=outcome.removed + count))
    run.job.parts.filter(role=FilePart.Role.TERMS).delete()
    _bring_open_leads_up_to_date(run)
    run.finish(Job.State.UNDONE)


def rows() -> Iterator[tuple[str]]:
    for page in sql.pages(LexiconTerm.objects.values("key", "term"), 5000, "key"):
        yield from ((row["term"],) for row in page)
