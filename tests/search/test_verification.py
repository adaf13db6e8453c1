import threading

import pytest
from django.core.management import CommandError
from django.db import connection

from classifier.models import Lead, sql
from classifier.search import index, listing, verification
from tests.conftest import run


def found(text):
    return listing.all_matches(listing.Filters(q=text)).count()


@pytest.mark.django_db(transaction=True)
def test_three_threads_index_every_lead_while_more_arrive():
    all_stored = threading.Event()

    def keep_indexing():
        try:
            while index.index_some(5) or not all_stored.is_set():
                pass
        finally:
            connection.close()

    threads = [threading.Thread(target=keep_indexing) for _ in range(3)]
    for thread in threads:
        thread.start()
    try:
        for _ in range(300):
            Lead.objects.create(product="flange")
    finally:
        all_stored.set()
        for thread in threads:
            thread.join()
    assert (found("flange"), verification.wrongly_indexed()) == (300, [])


def test_a_slow_indexer_does_not_take_the_place_of_a_lead_that_came_since(db, monkeypatch):
    keys_by_lead = index.keys_by_lead

    def overtaken(ids):
        monkeypatch.undo()
        index.index_some()
        Lead.objects.create(product="flange")
        return keys_by_lead(ids)

    Lead.objects.create(product="flange")
    monkeypatch.setattr(index, "keys_by_lead", overtaken)
    index.index_some()
    assert found("flange") == 2


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM derived_search WHERE rowid = {last}",
        "UPDATE derived_search SET terms = 'pump' WHERE rowid = {last}",
        "INSERT INTO derived_search (rowid, terms) VALUES ({last} + 5, 'flange')",
        "INSERT INTO derived_search (rowid, terms) VALUES (0, 'flange')",
        "DELETE FROM derived_search_data WHERE id > 10",
    ],
)
def test_verify_model_finds_and_mends_a_wrong_index(db, damage):
    if "search_data" in damage and sql.on_postgresql():
        pytest.skip("a table of FTS5")
    *_, last = Lead.objects.bulk_create(Lead(product="flange 法兰", phone="13912345678") for _ in range(3))
    run("verify_model")  # waiting to be indexed is no fault
    index.index_some()
    run("verify_model")
    sql.run(damage.format(last=last.pk))
    with pytest.raises(CommandError, match="search index"):
        run("verify_model")
    assert "Repaired: the search index" in run("verify_model", "--repair")[0]
    run("verify_model")
    assert found("flange") == 3
