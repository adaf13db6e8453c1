"""Every message goes to a receiver of the test's own on loopback, or to a mock."""

import email
import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, TCPServer
from unittest import mock

import pytest
from django.utils import timezone

from classifier.models import Alert, AlertChannel, Campaign, Lead
from classifier.services.alerts import carriers, sending, watching
from tests.installation import wait_for
from tests.services.alerts.test_watching import overdue

pytestmark = pytest.mark.django_db
ADD = "/admin/classifier/alertchannel/add/"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/hangs":
            self.server.released.wait(30)
        elif self.server.status == 200:
            self.server.messages.append(message["message"])
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.status, server.released = [], 200, threading.Event()
        server.url = f"json://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


def test_an_alert_is_sent_once_in_the_channels_language_with_nothing_of_the_lead(chat, settings):
    settings.PUBLIC_URL = "https://leads.example.com"
    for language, is_on in (("en", True), ("zh-hans", True), ("en", False)):
        AlertChannel.objects.create(url=chat.url, language=language, is_on=is_on)
    overdue(phone="13800138000")
    watching.catch_up()
    watching.catch_up()
    english, chinese = sorted(chat.messages)
    assert "waited too long" in english and english.endswith("https://leads.example.com/review/")
    assert "等待" in chinese
    assert not any(private in english + chinese for private in ("138", Lead.objects.get().product))


def test_a_new_channel_is_not_told_old_alerts(chat):
    overdue()
    watching.catch_up()
    AlertChannel.objects.create(url=chat.url)
    watching.catch_up()
    assert (Alert.objects.count(), chat.messages) == (1, [])


def test_many_alerts_share_messages(chat):
    AlertChannel.objects.create(url=chat.url)
    Campaign.objects.bulk_create(Campaign(kind="copies") for _ in range(7))
    watching.catch_up()
    assert [message.count("A new campaign") for message in chat.messages] == [5, 2]


@pytest.mark.parametrize(("hours", "told"), [(1, 1), (25, 0)])
def test_a_failure_is_shown_and_tried_again_later_for_a_day(chat, hours, told):
    channel, chat.status = AlertChannel.objects.create(url=chat.url), 500
    overdue()
    watching.catch_up()
    chat.status = 200
    watching.catch_up()
    channel.refresh_from_db()
    assert (channel.failures, "500" in channel.last_error, chat.messages) == (1, True, [])
    AlertChannel.objects.update(not_before=timezone.now())
    Alert.objects.update(raised_at=timezone.now() - timedelta(hours=hours))
    watching.catch_up()
    assert (len(chat.messages), channel.unsent.count()) == (told, 0)


def test_a_receiver_that_hangs_delays_no_other(chat):
    hanging = AlertChannel.objects.create(url=f"{chat.url}/hangs?rto=30")
    AlertChannel.objects.create(url=chat.url)
    for count in (1, 2):
        Campaign.objects.create(kind="copies")
        watching.look()
        wait_for(lambda count=count: sending.send_due() or len(chat.messages) == count)
    hanging.refresh_from_db()
    assert (hanging.failures, hanging.last_success_at) == (0, None)
    chat.released.set()
    sending.send_due(wait=True)
    assert not hanging.unsent.exists()


@pytest.mark.parametrize(
    "address",
    [
        "https://oapi.dingtalk.com/robot/send?access_token=abc123",
        "https://open.feishu.cn/open-apis/bot/v2/hook/abc-123",
        "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=abc-123",
        "https://hooks.slack.com/services/T000/B000/abc123",
    ],
)
def test_a_robots_address_works_as_it_is_given_out(address):
    said = "ok" if "slack" in address else '{"errcode": 0, "code": 0}'
    answer = mock.Mock(status_code=200, content=said.encode(), text=said, headers={})
    with mock.patch("requests.sessions.Session.request", return_value=answer) as request:
        assert carriers.send(address, "Title", "Body") == ""
    assert request.call_args.kwargs["url"].rstrip("/") == address
    assert request.call_args.kwargs["allow_redirects"] is False


def test_mail_reaches_a_mail_server():
    letters = []

    class Mailbox(StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    letters.append(email.message_from_bytes(b"".join(iter(self.rfile.readline, b".\r\n"))))
                self.wfile.write(b"250 ok\r\n")

    with TCPServer(("127.0.0.1", 0), Mailbox) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        place = f"127.0.0.1:{server.server_address[1]}?smtp=127.0.0.1"
        assert (
            carriers.send(f"mailto://{place}&from=a@example.com&to=team@example.com", "Title", "告警") == ""
        )
    [letter] = letters
    assert letter["To"] == "team@example.com"
    assert any("告警".encode() in (part.get_payload(decode=True) or b"") for part in letter.walk())


def test_admin_checks_an_address_tests_it_and_never_shows_it_again(chat, admin):
    form = {"name": "Team", "language": "en", "is_on": "on"}
    for wrong in (
        "",
        "hello",
        "syslog://",
        "https://example.com/hook",
        "dingtalk://",
        "json://[",
        "mailto://",
    ):
        assert "not the address" in admin.post(ADD, form | {"url": wrong}).text
    page = admin.post(ADD, form | {"url": f"{chat.url}/hush", "send_test": "on"}, follow=True).text
    assert ("test message was sent" in page, len(chat.messages)) == (True, 1)
    change = f"/admin/classifier/alertchannel/{AlertChannel.objects.get().pk}/change/"
    assert "hush" not in page + admin.get(change).text
    chat.status = 404
    assert "was not sent" in admin.post(change, form | {"send_test": "on"}, follow=True).text
    assert AlertChannel.objects.get().url.endswith("hush")
