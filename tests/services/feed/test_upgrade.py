import pytest
from django.core.management import call_command

from classifier.models import Check, Lead, sql
from classifier.services.feed import events
from classifier.services.site import backup


@pytest.mark.django_db(transaction=True)
def test_old_cursors_hold_and_the_site_hears_what_it_had_missed():
    labelled = Lead.objects.create(product="labelled", label="fake")
    moved, same, _imported = (Lead.objects.create(product="pump", verdict="real") for _ in range(3))
    for lead, given in ((moved, "review"), (same, "real")):
        Check.objects.create(lead=lead, result={"verdict": given})
    call_command("migrate", "classifier", "0012", verbosity=0)
    [(old_cursor,)] = sql.rows("SELECT id FROM classifier_labelevent")
    sql.run("DROP TABLE derived_change")
    sql.run(
        "CREATE TABLE derived_change (id bigint, lead_id bigint, external_id text, old_label text,"
        " new_label text, deleted boolean, action_id bigint, created_at timestamptz)"
    )
    waiting = (1, labelled.pk, None, "real", "fake", False, None, "2026-01-01 00:00:00")
    sql.insert("derived_change", ("id", *backup.CHANGE_COLUMNS), [waiting])
    call_command("migrate", verbosity=0)

    Lead.objects.filter(label=None).update(verdict="fake")
    told = [(event.lead_id, event.kind, event.outcome) for event in events.decisions_after(old_cursor, 10)]
    assert told[:2] == [(labelled.pk, "label", "fake"), (moved.pk, "verdict", "real")]
    assert sorted(told[2:]) == [(moved.pk, "verdict", "fake"), (same.pk, "verdict", "fake")]
