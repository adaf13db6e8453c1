"""However the leads are changed, the model equals a recount, every open lead has its current verdict,
and a site that follows the feed knows where each lead stands."""

import json
from contextlib import suppress
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Upper
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from classifier.bayes import LABELS
from classifier.learning import hooks, live, store
from classifier.models import Lead, LexiconTerm, Rule, Settings, SiteField, sql
from classifier.models.lexicon import in_lexicon
from classifier.models.rules import Condition
from classifier.scoring import origins
from classifier.scoring.counts import Counts, changes_for
from classifier.services.checking import checks
from classifier.services.feed import events
from classifier.services.jobs import worker
from classifier.services.reports import model_report
from tests.conftest import label_counts, run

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
        "fields": st.dictionaries(
            st.sampled_from("123"), st.sampled_from(["", "AE", "12.5", "a@b.cn", "::1"])
        ),
        "label_origin": st.sampled_from([None, "asked", "picked"]),
    },
)
thirds = st.integers(0, 2)


def some(third):
    ids = list(Lead.objects.order_by("id").values_list("id", flat=True))
    return Lead.objects.filter(pk__in=ids[third::3])


def as_sent(new):
    return {name: value for name, value in new.items() if name not in ("label", "label_origin", "fields")}


def recount():
    counts, kinds = Counts(), store.poll().kinds
    for lead in Lead.objects.exclude(label=None):
        counts.apply(changes_for([lead.facts], LABELS.index(lead.label), kinds, origin=lead.label_origin))
    return counts


def assert_open_leads_are_current():
    leads = list(Lead.objects.filter(label=None))
    for lead, result in zip(leads, checks.score(leads) if leads else []):
        assert lead.verdict == result.verdict
        assert (lead.p_fake or 0) == pytest.approx(result.explanation.p_fake or 0, abs=0.001)
        assert lead.queue_reason or not (result.provisional or result.verdict == "review")
        if lead.in_lexicon_given is False:
            assert [lead.in_lexicon] == in_lexicon([lead.product])


@pytest.mark.django_db(transaction=True)
def test_the_model_equals_a_recount_after_any_sequence(admin, api, tmp_path, monkeypatch):
    monkeypatch.setattr(origins, "LABELS_TO_TRUST", 2)
    monkeypatch.setattr(model_report, "refresh_if_due", lambda: None)  # slow, and no verdict depends on it

    class Site(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            for model in (Lead, SiteField, LexiconTerm, Rule):
                model.objects.all().delete()
            SiteField.objects.create(pk=1, name="Field 1")
            Lead.objects.bulk_create(
                Lead(product=f"seed {n}", label=("real", "fake")[n % 2]) for n in range(4)
            )
            Lead.objects.bulk_create(Lead(product=product) for product in ("pump", "钢管"))
            admin.force_login(admin.user, "django.contrib.auth.backends.ModelBackend")
            self.other_process, self.is_looking = store.Replica(Counts()), False
            self.starts_afresh()

        def starts_afresh(self):
            """The feed cannot report a write that fires no trigger."""
            events.number_all()
            self.cursor, self.site = events.last_cursor(), {}
            self.submit({"product": "pump"})

        @rule(new=fields)
        def submit(self, new):
            answer = api("post", "/leads", as_sent(new)).json()
            self.site[answer["id"]] = answer["verdict"]

        @rule(third=thirds, new=fields)
        def edit(self, third, new):
            for lead in some(third)[:2]:
                answer = api("patch", f"/leads/{lead.pk}", as_sent(new)).json()
                self.follows_the_feed()
                assert self.site.setdefault(lead.pk, answer["outcome"]) == answer["outcome"]

        @rule(third=thirds)
        def read(self, third):
            for lead in some(third)[:2]:
                outcome = api("get", f"/leads/{lead.pk}").json()["outcome"]
                self.follows_the_feed()
                assert self.site.get(lead.pk, outcome) == outcome

        def follows_the_feed(self):
            while (page := api("get", "/decisions", {"after": self.cursor}).json())["decisions"]:
                for decision in page["decisions"]:
                    assert decision["cursor"] > self.cursor
                    self.cursor, self.site[decision["lead_id"]] = decision["cursor"], decision["outcome"]
            standing = {lead.pk: lead.label or lead.verdict or "review" for lead in Lead.objects.all()}
            assert self.site == {key: standing.get(key) for key in self.site}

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
                self.starts_afresh()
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
            self.starts_afresh()

        @rule(key=st.integers(1, 3), type=st.sampled_from([None, *SiteField.TYPES]), is_on=st.booleans())
        def add_change_or_delete_a_field(self, key, type, is_on):
            if type:
                SiteField(pk=key, name=f"Field {key}", type=type, is_on=is_on).save()
            else:
                SiteField.objects.filter(pk=key).delete()

        @rule(term=st.sampled_from(["钢管", "pump"]))
        def add_or_remove_a_lexicon_term(self, term):
            if not LexiconTerm.objects.filter(term=term).delete()[0]:
                LexiconTerm.objects.create(term=term)

        @rule(phrase=st.sampled_from(["钢管", "pump"]), days=st.sampled_from([0.5, 1.5]))
        def block_for_a_while(self, phrase, days):
            Rule.objects.create(
                conditions=[Condition("phrase", phrase)], expires_at=timezone.now() + timedelta(days)
            )

        @rule()
        def a_day_passes(self):
            worker.catch_up()
            monkeypatch.setattr(timezone, "now", partial(lambda then: then() + timedelta(1), timezone.now))

        @rule(low=st.sampled_from([0.2, 0.45]), high=st.sampled_from([0.55, 0.8]))
        def move_the_thresholds(self, low, high):
            Settings.objects.update(real_threshold=low, fake_threshold=high)

        @rule()
        def the_worker_catches_up(self):
            worker.catch_up()
            assert_open_leads_are_current()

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
                self.follows_the_feed()
                self.equals_a_recount()

        def teardown(self):
            self.equals_a_recount()
            self.the_worker_catches_up()
            self.follows_the_feed()

        def equals_a_recount(self):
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
