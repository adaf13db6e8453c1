import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains

from classifier.models import Lead, Webhook
from tests.receiver import Receiver

LIST = "/admin/classifier/webhook/"


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture
def hook(admin, receiver):
    Lead.objects.create(product="earlier", label="real")
    added = admin.post(LIST + "add/", {"url": receiver.url, "is_on": "on"}, follow=True)
    assertContains(added, (hook := Webhook.objects.get()).secret)
    return hook


def test_the_list_shows_the_backlog_and_the_last_error(admin, hook):
    Lead.objects.create(product="later", label="real")
    now = timezone.now()
    Webhook.objects.update(failing_since=now, last_error_at=now, last_error="The connection failed (<why>)")
    for text in ("1, the oldest from", "Failing since", "The connection failed (&lt;why&gt;)"):
        assertContains(admin.get(LIST), text)


def test_a_test_says_how_it_went(admin, hook, receiver):
    assertContains(admin.post(f"{LIST}{hook.pk}/test/", follow=True), "accepted the test")
    receiver.answer = 401
    assertContains(admin.post(f"{LIST}{hook.pk}/test/", follow=True), "HTTP 401")
    assert receiver.messages[0].verified(hook.secret)["data"] == {"decisions": []}


@pytest.mark.parametrize(
    ("since", "waiting"), [("2020-01-01", 1), ("", 0), ("9999-01-01", 0), ("0001-01-01", 0)]
)
def test_a_replay_needs_a_date_in_the_past(admin, hook, since, waiting):
    page = admin.post(f"{LIST}{hook.pk}/replay/", {"since": since}, follow=True)
    assertContains(page, "will be sent again" if waiting else "Enter a date in the past")
    assert Webhook.objects.get().backlog().events == waiting


def test_a_second_click_does_not_change_the_secret_again(admin, hook):
    for _ in range(2):
        admin.post(f"{LIST}{hook.pk}/secret/", {"secret_ends": hook.secret[-8:]})
    assert Webhook.objects.get().old_secret == hook.secret != Webhook.objects.get().secret


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1/x",
        "ftp://127.0.0.1/",
        "http://",
        "http://127.0.0.1:99999/",
        "http://a:b@127.0.0.1/",
        "http://[/",
    ],
)
def test_an_address_that_cannot_be_called_is_refused(admin, url):
    assertContains(admin.post(LIST + "add/", {"url": url}), "errorlist")
    assert not Webhook.objects.exists()


@pytest.mark.parametrize("step", ["change", "test", "replay", "secret"])
def test_only_admins_reach_it(reviewer, hook, receiver, step):
    assert reviewer.post(f"{LIST}{hook.pk}/{step}/", follow=True).status_code == 403
    assert not receiver.messages
