from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management.base import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classifier.learning import learner, live, schema, store, weights
from classifier.models import LabelAction, LabelEvent, Lead, Settings, sql
from classifier.scoring.counts import Counts
from classifier.services.checking import activity, checks
from classifier.services.feed import events
from classifier.services.jobs import worker
from classifier.services.review import labels
from classifier.services.site import settings
from tests import samples
from tests.conftest import label_counts, run
from tests.installation import wait_for


def in_threads(work, items):
    def alone(item):
        try:
            return work(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(alone, items))


def test_update_moves_the_counts_and_leaves_a_history(example):
    Lead.objects.filter(
        pk__in=list(Lead.objects.filter(label="fake").values_list("id", flat=True)[:2])
    ).update(label="real")
    assert label_counts() == [8, 4]
    assert list(LabelEvent.objects.filter(old="fake").values_list("new", "action")) == [("real", None)] * 2


def test_a_large_backlog_is_marked_stale_until_the_worker_has_it(example):
    Lead.objects.bulk_create(Lead(is_member=True, label="real") for _ in range(learner.BACKLOG_BOUND + 1))
    [result] = checks.score([Lead(**samples.ALL_NO)])
    assert result.stale and result.explanation.p_fake == pytest.approx(105 / 113)
    worker.catch_up()
    assert not live.status().stale and label_counts() == [2007, 6]


def test_a_save_and_a_score_never_read_all_leads(trained):
    activity.catch_up(wholly=True)
    lead = Lead.objects.filter(label="real").first()
    with CaptureQueriesContext(connection) as queries:
        lead.label = "fake"
        lead.save()
        checks.score([Lead(product="pump")])
    reads = [query["sql"] for query in queries if "FROM classifier_lead" in query["sql"].replace('"', "")]
    assert reads == ["SELECT count(*) FROM classifier_lead WHERE is_example"]
    assert label_counts() == [159, 81]


def test_another_phone_region_recounts(trained):
    changed = Settings.load()
    changed.phone_region = "US"
    settings.save(changed)
    Lead.objects.filter(label="real").first().delete()
    assert label_counts() == [159, 80] and learner.differences() == []


def test_a_snapshot_replaces_old_deltas(trained, monkeypatch):
    monkeypatch.setattr(store, "_MAX_DELTAS", 3)
    monkeypatch.setattr(store, "_DELTAS_KEPT", 1)
    behind = store.Replica(Counts())
    behind.catch_up()
    for lead in Lead.objects.all()[:5]:
        lead.delete()
        learner.drain()
    live.compact()
    assert sql.rows("SELECT count(*) FROM derived_counts") == [(2,)]
    behind.catch_up()
    assert behind.counts.leads.sum() == 235 and learner.differences() == []


def test_the_worker_fits_weights_as_labels_accumulate(db):
    Lead.objects.bulk_create(Lead(**lead) for lead in samples.made_up(150))
    assert live.status().model.weights is None
    worker.catch_up()
    assert live.status().model.weights is not None and not weights.refit_is_due()


@pytest.mark.parametrize(
    "damage",
    [
        lambda: sql.run("DELETE FROM derived_counts WHERE parent <> 0"),
        lambda: sql.run("UPDATE derived_counts SET data = %s", b"garbage"),
        schema.drop_triggers,
    ],
)
def test_verify_model_finds_and_repairs_damage(example, damage):
    assert "6 real and 6 fake" in run("verify_model")[0]
    connection.check_constraints()
    damage()
    with pytest.raises(CommandError, match="differs"):
        run("verify_model")
    assert "Repaired" in run("verify_model", "--repair")[0]
    assert "6 real and 6 fake" in run("verify_model")[0]


@pytest.mark.django_db(transaction=True)
def test_labels_given_at_the_same_moment_all_count_and_the_feed_misses_none():
    leads = Lead.objects.bulk_create(Lead(product=f"lead {n}") for n in range(90))
    followed = []

    def work(number):
        if number < 3:
            for lead in leads[number::3]:
                labels.relabel(Lead.objects.filter(pk=lead.pk), "fake", LabelAction(source="api"))
        else:
            wait_for(lambda: followed.extend(events.decisions_after(cursor(), 7)) or len(followed) >= 90)

    def cursor():
        return followed[-1].cursor if followed else 0

    in_threads(work, range(4))
    assert label_counts() == [0, 90] and learner.differences() == []
    assert sorted(event.lead_id for event in followed) == [lead.pk for lead in leads]


@pytest.mark.django_db(transaction=True)
def test_a_change_that_commits_late_is_not_lost():
    if not sql.on_postgresql():
        pytest.skip("SQLite has one writer at a time")
    slow = connection.copy()
    slow.set_autocommit(False)
    slow.cursor().execute("INSERT INTO classifier_lead (product, label) VALUES ('slow', 'fake')")
    Lead.objects.create(product="quick", label="real")
    [first] = events.decisions_after(0, 10)
    slow.commit()
    slow.close()
    assert [event.new for event in events.decisions_after(first.cursor, 10)] == ["fake"]
    assert label_counts() == [1, 1]
