"""Restores onto sites that have moved on or are damaged, and from files that are not backups."""

import json
import zipfile

import pytest
from django.core.management import CommandError

from classifier.models import Lead
from tests.conftest import run
from tests.installation import Installation

THREE_LEADS_LESS_THE_LAST = """
for label in ("real", "fake", "fake"):
    last = Lead.objects.create(product="pump", label=label)
last.delete()
"""
A_NEW_LEAD = """
from classifier.services.feed import events
lead = Lead.objects.create(product="valve", label="real")
events.number_all()
print(lead.pk, *lead.events.values_list("cursor", flat=True))
"""
READ_THE_FEED = """
from classifier.services.feed import events
for cursor in {}:
    try:
        print([event.lead_id for event in events.decisions_after(cursor, 100)])
    except events.LostCursor as error:
        print(error)
"""
FOREIGN_MANIFESTS = [
    "[]",
    "null",
    "not JSON",
    '{"name": "an extension", "manifest_version": 3}',
    '{"format": "1"}',
    '{"format": 9, "migrations": 3, "columns": {}}',
    '{"format": 1, "migrations": [], "columns": {}}',
    '{"format": 1, "migrations": [["shop", "0001_initial"]], "columns": {}}',
    pytest.param("[" * 100_000, id="deep"),
]


@pytest.fixture
def backed_up(installation, tmp_path):
    installation.run("migrate")
    installation.python(THREE_LEADS_LESS_THE_LAST)
    installation.run("backup", file := tmp_path / "backup.zip")
    return file


def rewritten(file, name, change):
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy := file.with_name("copy.zip"), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return copy


def test_no_id_or_cursor_is_given_twice_after_a_restore(installation, backed_up, tmp_path):
    lost_lead, lost_cursor = installation.python(A_NEW_LEAD).split()
    assert (lost_lead, lost_cursor) == ("4", "5")
    with Installation(tmp_path / "fresh") as fresh:
        for site, next_id in ((installation, "5"), (fresh, "4")):
            site.run("restore", backed_up, "--overwrite")
            lead, _only_cursor = site.python(A_NEW_LEAD).split()
            kept, lost = site.python(READ_THE_FEED.format([4, 5])).splitlines()
            assert (lead, kept) == (next_id, f"[{next_id}]")
            assert "after cursor 4 no longer stand" in lost


def test_a_backup_without_highest_ids_still_spares_those_in_its_history(backed_up, tmp_path):
    def without_ids(manifest):
        return json.dumps({key: value for key, value in json.loads(manifest).items() if key != "highest_ids"})

    with Installation(tmp_path / "fresh") as fresh:
        fresh.run("restore", rewritten(backed_up, "manifest.json", without_ids))
        assert fresh.python(A_NEW_LEAD).split()[0] == "4"


@pytest.mark.parametrize("damage", [slice(0, 100), slice(8192, 200_000)], ids=["header", "pages"])
def test_a_restore_replaces_a_damaged_database_and_keeps_it(damage, backed_up, tmp_path):
    with Installation(tmp_path / "broken", on_postgresql=False) as site:
        site.run("restore", backed_up)
        content = bytearray((database := site.data / "leadcheck.sqlite3").read_bytes())
        content[damage] = b"x" * len(content[damage])
        database.write_bytes(content)
        assert "damaged. To replace it, add --overwrite" in site.attempt("restore", backed_up).stderr

        bad = rewritten(backed_up, "classifier_lead.jsonl", lambda rows: rows + b"[1]\n")
        assert "Nothing was changed" in site.attempt("restore", bad, "--overwrite").stderr
        assert database.read_bytes() == content

        assert site.run("restore", backed_up, "--overwrite") == "Restored 2 leads."
        assert "1 real and 1 fake" in site.run("verify_model")
        assert [kept.read_bytes() for kept in site.data.glob("damaged-*/*.sqlite3")] == [content]


@pytest.mark.parametrize("manifest", FOREIGN_MANIFESTS)
def test_another_programs_zip_is_neither_restored_nor_overwritten(example, manifest, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "theirs.zip", "w") as archive:
        archive.writestr("manifest.json", manifest)
    before = file.read_bytes()
    with pytest.raises(CommandError, match="not a leadcheck backup"):
        run("restore", file, "--overwrite")
    with pytest.raises(CommandError, match="not a backup"):
        run("backup", file)
    assert (file.read_bytes(), Lead.objects.count()) == (before, 12)


def test_a_backup_replaces_an_earlier_one_unless_something_was_added_to_it(example, tmp_path):
    run("backup", file := tmp_path / "backup.zip")
    run("backup", file)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("notes.txt", "mine")
    with pytest.raises(CommandError, match="not a backup"):
        run("backup", file)
