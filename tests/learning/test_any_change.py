"""However the leads are changed, the model equals a recount."""

import json
from contextlib import suppress

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Upper
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from classifier.evidence.batch import Facts
from classifier.learning import hooks, live, store
from classifier.models import Lead, sql
from classifier.scoring.counts import Counts
from tests.conftest import label_counts, run
from tests.scoring.models import counted

labels = st.sampled_from([None, "real", "fake"])
fields = st.fixed_dictionaries(
    {"product": st.sampled_from(["钢管", "鋼管", "pump", "it's 100%"]), "label": labels},
    optional={
        "details": st.sampled_from([None, "", "加微信 13800138000", "quote FOB"]),
        "quantity": st.sampled_from([None, 0.1, 500.0]),
        "phone": st.sampled_from(["", "13800138000", "12"]),
        "company": st.sampled_from(["", "Example Ltd"]),
        "is_member": st.none() | st.booleans(),
        "has_details": st.none() | st.booleans(),
    },
)
thirds = st.integers(0, 2)


def some(third):
    ids = list(Lead.objects.order_by("id").values_list("id", flat=True))
    return Lead.objects.filter(pk__in=ids[third::3])


def recount():
    rows = list(Lead.objects.exclude(label=None).values_list("label", *Facts._fields))
    return counted([row[1:] for row in rows], [row[0] == "fake" for row in rows])


@pytest.mark.django_db(transaction=True)
def test_the_model_equals_a_recount_after_any_sequence(admin, tmp_path):
    class Site(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            Lead.objects.all().delete()
            Lead.objects.bulk_create(
                Lead(product=f"seed {n}", label=("real", "fake")[n % 2]) for n in range(4)
            )
            self.other_process, self.is_looking = store.Replica(Counts()), False

        @rule(new=fields)
        def create(self, new):
            Lead.objects.create(**new)

        @rule(third=thirds, new=fields, in_bulk=st.booleans())
        def save(self, third, new, in_bulk):
            leads = list(some(third))
            for lead in leads:
                vars(lead).update(new)
                if not in_bulk:
                    lead.save()
            if in_bulk:
                Lead.objects.bulk_update(leads, list(new))

        @rule(third=thirds, new=fields)
        def update(self, third, new):
            some(third).update(**new)

        @rule(third=thirds)
        def update_by_expression(self, third):
            some(third).update(product=Upper("product"), quantity=F("quantity") + 1)

        @rule(new=st.lists(fields, max_size=4))
        def bulk_create(self, new):
            Lead.objects.bulk_create(Lead(**values) for values in new)

        @rule(third=thirds)
        def delete(self, third):
            some(third).delete()

        @rule(
            third=thirds, action=st.sampled_from(["mark_real", "mark_fake", "clear_label", "delete_selected"])
        )
        def admin_action(self, third, action):
            chosen = [lead.pk for lead in some(third)]
            sent = {"action": action, "_selected_action": chosen, "post": "yes"}
            assert admin.post("/admin/classifier/lead/", sent).status_code in (200, 302)

        @rule(label=labels)
        def dump_edit_and_load(self, label):
            records = json.loads(run("dumpdata", "classifier")[0])
            for record in [record for record in records if record["model"] == "classifier.lead"][::2]:
                record["fields"]["label"] = label
            (path := tmp_path / "dump.json").write_text(json.dumps(records))
            call_command("loaddata", path, verbosity=0)

        @rule(label=labels)
        def raw_sql(self, label):
            sql.run("INSERT INTO classifier_lead (product, label, is_member) VALUES ('raw', %s, TRUE)", label)
            sql.run(
                "UPDATE classifier_lead SET label = %s WHERE id = (SELECT min(id) FROM classifier_lead)",
                label,
            )

        @rule()
        def raw_sql_that_skips_delete_triggers(self):
            if sql.on_postgresql():
                sql.run("TRUNCATE classifier_lead CASCADE")
            else:
                sql.run(
                    "REPLACE INTO classifier_lead (id, label) SELECT max(id), 'fake' FROM classifier_lead"
                )

        @rule(third=thirds, new=fields)
        def score_and_roll_back(self, third, new):
            with suppress(ZeroDivisionError), transaction.atomic():
                some(third).update(**new)
                live.status()
                raise ZeroDivisionError

        @rule(label=labels)
        def migrate(self, label):
            hooks.before_migrate(plan=["a data migration"])
            sql.run("UPDATE classifier_lead SET label = %s WHERE product = 'pump'", label)
            call_command("migrate", verbosity=0)

        @rule()
        def snapshot(self):
            with live.current(None) as now:
                parts = store.encode(now.model.counts.contents())
            store.save_snapshot(now.version, now.stamp, parts)

        @rule(is_looking=st.booleans())
        def look_or_let_changes_pile_up(self, is_looking):
            self.is_looking = is_looking

        @invariant()
        def equals_a_recount_when_looked_at(self):
            if self.is_looking:
                self.teardown()

        def teardown(self):
            expected = recount()
            with live.current() as now:
                assert now.model.counts.differences(expected) == []
            self.other_process.catch_up()
            assert self.other_process.counts.differences(expected) == []

    run_state_machine_as_test(Site, settings=settings(max_examples=25, stateful_step_count=15))


@pytest.mark.django_db(transaction=True)
def test_migrating_down_and_up_again_leaves_a_working_model():
    Lead.objects.create(product="pump", label="real")
    call_command("migrate", "classifier", "zero", verbosity=0)
    assert "classifier_lead" not in connection.introspection.table_names()
    call_command("migrate", verbosity=0)
    Lead.objects.create(product="pipe", label="fake")
    assert label_counts() == [0, 1]


def test_the_migrations_match_the_models(db):
    assert "No changes" in run("makemigrations", "--check", "--dry-run")[0]
