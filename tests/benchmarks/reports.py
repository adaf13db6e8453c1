"""CPU time of the report, alerts and metrics on made-up leads: python -m tests.benchmarks.reports LEADS"""

import os
import sys
import time
from datetime import timedelta

import django


def fill(count):
    """A year of leads, of which 8% are held and 2% sampled. Triggers are off: nothing here is learned."""
    from classifier.learning import schema
    from classifier.models import Rule, SiteField, sql

    key, rule = SiteField.objects.create(name="Country").field.key, Rule.objects.create(name="Made up")
    schema.drop_triggers()
    sql.run(f"""
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
        INSERT INTO classifier_lead
            (product, details, fields, created_at, verdict, queue_reason, label, needs_scoring)
        SELECT 'pump', hex(zeroblob(100)), json_object('{key}', 'c' || (i % 47)),
            datetime('now', ((i - {count}) * 365.0 / {count}) || ' days'),
            CASE WHEN i % 50 < 4 THEN 'review' WHEN i % 7 < 2 THEN 'fake' ELSE 'real' END,
            CASE WHEN i % 50 < 4 THEN 'doubtful' WHEN i % 50 = 4 THEN 'random' END,
            CASE WHEN i % 50 > 4 OR i > 0.99 * {count} THEN NULL WHEN i % 7 < 2 THEN 'fake' ELSE 'real' END,
            FALSE
        FROM n""")
    sql.run("""
        INSERT INTO classifier_event (kind, lead_id, new, deleted, created_at, model_version)
        SELECT 'label', id, label, FALSE, created_at, 1 FROM classifier_lead WHERE label IS NOT NULL""")
    sql.run(
        "INSERT INTO classifier_rulehit (rule_id, lead_id)"
        f" SELECT {rule.pk}, id FROM classifier_lead WHERE id % 20 = 0"
    )


def show(name, work, times=1):
    started = time.process_time()
    for _ in range(times):
        work()
    print(f"{name}: {1000 * (time.process_time() - started) / times:,.3f} ms", flush=True)


def main(count):
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.core.management import call_command
    from django.utils import timezone

    from classifier.services.alerts import watching
    from classifier.services.metrics import counters, gauges
    from classifier.services.reports import period_requests
    from classifier.services.reports.period import Period

    call_command("migrate", verbosity=0)
    fill(count)
    today = timezone.localdate()
    show("Ask for three days", lambda: period_requests.ask(Period(today - timedelta(days=2), today)), 3)
    show("Ask for a year", lambda: period_requests.ask(Period(today - timedelta(days=366), today)), 3)
    show("The worker's answer", period_requests.answer_those_waiting)
    show("Look for alerts", watching.look, 3)
    counters.count_request("/", "GET", 200, 0.004)
    show("Count a request", lambda: counters.count_request("/", "GET", 200, 0.004), 10_000)
    show("Scrape", gauges.exposition, 3)


if __name__ == "__main__":
    main(int(sys.argv[1]))
