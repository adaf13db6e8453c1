import pytest
from django.db import connection, transaction

from classifier.models import Event, LabelEvent, Lead, sql
from classifier.services.feed import events


def told(after=0):
    return [(event.kind, event.outcome) for event in events.decisions_after(after, 100)]


def test_each_change_of_an_answered_leads_standing_is_one_event(db):
    leads = Lead.objects.filter(pk=Lead.objects.create(product="pump").pk)
    leads.update(verdict="review", answered=True)
    for change in (
        {"verdict": "real"},
        {"p_fake": 0.1},
        {"label": "fake"},
        {"verdict": "fake"},
        {"label": None},
    ):
        leads.update(**change)
    leads.delete()
    assert told() == [("verdict", "real"), ("label", "fake"), ("label", "fake"), ("verdict", None)]
    assert [(event.old, event.new) for event in LabelEvent.objects.order_by("id")] == [
        (None, "fake"),
        ("fake", None),
    ]


def test_nothing_is_said_of_a_lead_until_somebody_knows_of_it(db):
    known, _unknown = Lead.objects.bulk_create([Lead(product="pump", label="real"), Lead(product="pipe")])
    Lead.objects.update(label=None)
    Lead.objects.update(verdict="fake")
    Lead.objects.all().delete()
    assert told() == [("label", "real"), ("label", "review"), ("verdict", "fake"), ("verdict", None)]
    assert set(Event.objects.values_list("lead_id", flat=True)) == {known.pk}


def test_an_event_stands_or_falls_with_its_change(db):
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        Lead.objects.create(product="pump", label="real")
        assert LabelEvent.objects.count() == 1
        raise ZeroDivisionError
    assert told() == []


def test_a_long_backlog_is_numbered_in_order(db, monkeypatch):
    monkeypatch.setattr(events, "_NUMBERED_AT_ONCE", 7)
    leads = Lead.objects.bulk_create(Lead(product="pump", label="real") for _ in range(30))
    read = []
    while page := events.decisions_after(read[-1].cursor if read else 0, 10):
        read += page
    assert [event.lead_id for event in read] == [lead.pk for lead in leads]


@pytest.mark.django_db(transaction=True)
def test_a_verdict_that_commits_late_is_not_left_behind_a_cursor():
    if not sql.on_postgresql():
        pytest.skip("SQLite has one writer at a time")
    lead = Lead.objects.create(product="slow", answered=True)
    slow = connection.copy()
    slow.set_autocommit(False)
    slow.cursor().execute("UPDATE classifier_lead SET verdict = 'real' WHERE id = %s", [lead.pk])
    Lead.objects.create(product="quick", label="fake")
    [first] = events.decisions_after(0, 10)
    slow.commit()
    slow.close()
    Lead.objects.filter(pk=lead.pk).update(verdict="fake")
    assert told(first.cursor) == [("verdict", "real"), ("verdict", "fake")]
