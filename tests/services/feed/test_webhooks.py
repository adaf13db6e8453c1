from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from classifier.models import Event, Lead, Webhook
from classifier.services.feed import posting, webhooks
from tests.conftest import run
from tests.installation import wait_for
from tests.receiver import Receiver

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


def hooked(url):
    webhooks.add(hook := Webhook(url=url))
    return hook


def label(count=1, **fields):
    leads = Lead.objects.bulk_create(Lead(product="pump", label="fake", **fields) for _ in range(count))
    return [lead.pk for lead in leads]


def deliver(hook, waited=True):
    if waited:
        webhooks.end_wait(hook)
    for thread in webhooks.start_due():
        thread.join()
    hook.refresh_from_db()


def lead_ids(receiver, hook):
    return [decision["lead_id"] for decision in receiver.decisions(hook.secret)]


def test_the_worker_posts_the_feed_from_now_on_signed_and_without_personal_data(receiver, api):
    label()
    hook, cursor = hooked(receiver.url + "/钩?key=1"), api("get", "/decisions").json()["cursor"]
    label(120, phone="13800138000", company="Example Ltd")
    run("worker", "--once")
    feed = api("get", "/decisions", {"after": cursor, "limit": 1000}).json()["decisions"]
    assert receiver.decisions(hook.secret) == feed and len(feed) == 120
    assert {message.path for message in receiver.messages} == {"/hook/%E9%92%A9?key=1"}
    assert not any(word in receiver.messages[0].body for word in (b"138001", b"Example", b"pump"))
    run("worker", "--once")
    assert len(receiver.messages) == 3


def test_a_failed_message_is_sent_again_as_it_was_and_before_any_other(receiver):
    hook, first, receiver.answer = hooked(receiver.url), label(2), 500
    deliver(hook)
    later = label()
    assert (hook.failures, hook.backlog().events) == (1, 3) and "HTTP 500" in hook.last_error
    receiver.answer = 200
    deliver(hook)
    failed, again, following = receiver.messages
    assert (failed.body, failed.headers["webhook-id"]) == (again.body, again.headers["webhook-id"])
    assert following.headers["webhook-id"] != again.headers["webhook-id"]
    assert lead_ids(receiver, hook) == first + first + later
    assert (hook.failures, hook.failing_since, hook.backlog().events) == (0, None, 0)


def test_the_wait_doubles_up_to_five_minutes(receiver):
    hook, _, receiver.answer, waits = hooked(receiver.url), label(), 503, []
    for _ in range(11):
        deliver(hook)
        waits.append((hook.not_before - hook.last_error_at).total_seconds())
    deliver(hook, waited=False)
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300] and len(receiver.messages) == 11


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ("hang", "in time"),
        ("drip", "in time"),
        ("garbage", "not HTTP"),
        (307, "redirects"),
        (410, "HTTP 410"),
    ],
)
def test_only_a_prompt_success_counts(answer, error, receiver, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 1)
    with Receiver(answer, location=receiver.url) as odd:
        hook, _ = hooked(odd.url), label()
        deliver(hook)
    assert error in hook.last_error and hook.backlog().events == 1 and not receiver.messages


def test_a_receiver_that_was_down_gets_everything_when_it_is_back():
    with Receiver() as gone:
        hook = hooked(gone.url)
    ids = label(3)
    deliver(hook)
    assert "connection failed" in hook.last_error
    with Receiver(port=gone.port) as back:
        deliver(hook)
    assert lead_ids(back, hook) == ids


def test_a_hanging_receiver_delays_no_other_and_is_called_by_one_worker(receiver):
    with Receiver("hang") as dead:
        hooked(dead.url)
        hook, ids = hooked(receiver.url), label()
        hanging, quick = webhooks.start_due()
        quick.join()
        wait_for(lambda: dead.messages)
        assert lead_ids(receiver, hook) == ids and hanging.is_alive() and webhooks.start_due() == []
    hanging.join()


def test_events_wait_while_it_is_switched_off(receiver):
    hook, ids = hooked(receiver.url), label()
    for is_on, expected in ((False, []), (True, ids)):
        Webhook.objects.update(is_on=is_on)
        deliver(hook)
        assert lead_ids(receiver, hook) == expected


def test_a_replay_goes_back_to_its_date_even_in_the_middle_of_a_message(receiver):
    old, recent, now = label(), label(), timezone.now()
    Event.objects.filter(lead_id__in=old).update(created_at=now - timedelta(days=3))
    hook, newest = hooked(receiver.url), label()

    def replay_once(message):
        receiver.answer = 200
        webhooks.replay(Webhook.objects.get(), now - timedelta(days=1))
        connection.close()
        return 200

    receiver.answer = replay_once
    deliver(hook)
    assert lead_ids(receiver, hook) == newest + recent + newest


def test_a_replay_never_skips_what_is_waiting(receiver):
    hook, ids = hooked(receiver.url), label()
    Event.objects.update(created_at=timezone.now() - timedelta(days=3))
    ids += label()
    webhooks.replay(hook, timezone.now() - timedelta(days=1))
    deliver(hook)
    assert lead_ids(receiver, hook) == ids


@pytest.mark.parametrize("ending", ["at once", "a day later"])
def test_the_old_secret_signs_too_until_it_ends(ending, receiver):
    hook = hooked(receiver.url)
    old = hook.secret
    webhooks.change_secret(hook, at_once=ending == "at once")
    if ending != "at once":
        webhooks.send_test(Webhook.objects.get())
        assert receiver.messages[0].verified(old)["type"] == "test"
        Webhook.objects.update(old_secret_until=timezone.now())
    hook.refresh_from_db()
    webhooks.send_test(hook)
    assert all(message.verified(hook.secret) for message in receiver.messages)
    with pytest.raises(WebhookVerificationError):
        receiver.messages[-1].verified(old)
