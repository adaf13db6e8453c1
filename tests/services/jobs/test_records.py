from datetime import date

import pytest

from classifier.display.jobs import summary
from classifier.files import layout
from classifier.files.reading import Problem
from classifier.models import Job, typed_json
from classifier.search.listing import Filters
from classifier.services.jobs import leases
from classifier.services.jobs.records.exports import ExportOptions
from classifier.services.jobs.records.files import FileOutcome
from classifier.services.jobs.records.imports import ImportOptions, ImportOutcome, Tally


@pytest.mark.parametrize(
    "record",
    [
        ExportOptions(Filters(q="pump", since=date(2027, 1, 31))),
        ImportOptions(layout.Options(columns={"3": "product"}), overlap="skip"),
        ImportOutcome(problems=(Problem(3, "label", "maybe", "Unknown"),), counts=Tally(known=2)),
    ],
)
def test_a_record_comes_back_as_it_was(record):
    assert typed_json.load(type(record), typed_json.dump(record)) == record


@pytest.mark.parametrize(
    ("kind", "stored", "said"),
    [
        (
            "import",
            {"rows": 6, "bad_rows": 1, "counts": {"added": 3, "known": 2}, "changes": [[2, 1, "a", []]]},
            "Leads added: 3. Already stored: 2. Bad rows skipped: 1.",
        ),
        ("lexicon", {"counts": {"added": 2, "known": 0}}, "Terms added: 2."),
        ("erase", {"leads": 1, "checks": 2, "files": 0}, "Leads erased: 1. Checks erased: 2."),
        ("export", {"rows": 7000, "result_name": "leads.xlsx"}, "Rows written: 7,000."),
    ],
)
def test_the_first_releases_outcomes_open(kind, stored, said):
    assert " ".join(summary(Job(kind=kind, state="done", outcome=stored))) == said


def test_noting_the_shared_part_keeps_the_rest(db):
    run = leases.take(Job.objects.create(kind="import"))
    run.note(ImportOutcome(counts=Tally(known=2)))
    run.note(FileOutcome(rows=5))
    run.ask("problems")
    expected = ImportOutcome(question="problems", rows=5, counts=Tally(known=2))
    assert Job.objects.get(state="asking").outcome_as(ImportOutcome) == expected
