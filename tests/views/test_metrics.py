from collections import Counter
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from classifier.learning import learner
from classifier.models import Alert, Lead, Token, Webhook
from classifier.services.site import api_tokens


def parsed(text):
    """By a sample's name, followed by its labels' values in the order of their names."""
    return Counter(
        {
            (sample.name, *dict(sorted(sample.labels.items())).values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }
    )


@pytest.fixture
def scrape(db):
    client = Client(headers={"Authorization": f"Bearer {api_tokens.issue(Token(name='m', scope='score'))}"})
    return lambda: parsed(client.get("/metrics").text)


def test_only_a_live_api_token_is_let_in(admin):
    revoked = api_tokens.issue(Token(name="old", revoked=True))
    for header in ("", "Bearer", "Bearer wrong", f"Bearer {revoked}"):
        response = admin.get("/metrics", headers={"Authorization": header})
        assert (response.status_code, "leadcheck_" in response.text) == (401, False)


def test_requests_are_counted_by_route_and_never_by_path(scrape, api, client):
    before = scrape()
    api("get", "/leads/13800138000")
    client.generic("BREW", "/13800138000/")
    after = scrape()
    assert (after - before)["leadcheck_requests_total", "GET", "/api/v1/leads/<int:id>", "404"] == 1
    assert (after - before)["leadcheck_requests_total", "other", "(no route)", "404"] == 1
    assert "13800138000" not in str(list(after))


def test_the_queue_and_the_learner(scrape):
    learner.drain()
    assert scrape()[("leadcheck_queue_oldest_seconds",)] == scrape()[("leadcheck_learner_lag_seconds",)] == 0
    hour_ago = timezone.now() - timedelta(hours=1)
    Lead.objects.bulk_create(
        [Lead(product="pump", queue_reason="doubtful", created_at=hour_ago), Lead(product="a", label="fake")]
    )
    found = scrape()
    assert found[("leadcheck_queue_leads",)] == found[("leadcheck_learner_backlog_changes",)] == 1
    assert found[("leadcheck_queue_oldest_seconds",)] == pytest.approx(3600, abs=60)
    assert 0 < found[("leadcheck_learner_lag_seconds",)] < 60


def test_verdicts_count_once_and_not_for_a_lead_sent_again(scrape, api):
    before = scrape()
    api("post", "/score/batch", {"leads": [{"product": "pump"}] * 3})
    for _ in range(2):
        api("post", "/leads", {"product": "pump", "external_id": "a"})
    given = scrape() - before
    assert [given["leadcheck_verdicts_total", stored, "review"] for stored in ("false", "true")] == [3, 1]


def test_webhooks_go_by_id_and_alerts_by_kind(scrape):
    hook = str(Webhook.objects.create(url="http://127.0.0.1/hush", failures=4).pk)
    Alert.objects.create(kind="webhook")
    Lead.objects.create(product="pump", label="fake")
    found = scrape()
    assert (found["leadcheck_webhook_backlog_events", hook], found["leadcheck_webhook_failures", hook]) == (
        1,
        4,
    )
    assert 0 < found["leadcheck_webhook_lag_seconds", hook] < 60
    assert found["leadcheck_alerts", "webhook"] == 1
    assert "hush" not in str(list(found))
