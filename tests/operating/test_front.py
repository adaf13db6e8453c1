"""Slow, large and unusual requests, on a running server."""

import http.client
import json
import socket
from contextlib import ExitStack

import pytest

from tests import samples
from tests.benchmarks.served import Visitor
from tests.installation import Installation, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("front")) as site:
        site.add_users(boss="ADMIN")
        leads = [lead | {"details": "pump " * 900} for lead in samples.made_up(3000, labelled=False)]
        site.run("import_leads", samples.write_csv(site.folder / "leads.csv", leads))
        site.token, site.server = site.run("create_token", "a"), site.start("--processes", 1, "--no-worker")
        yield site
        assert "Traceback" not in site.logs()


def post(site, path, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", site.server.port, timeout=60)
    connection.request("POST", path, body, {"Authorization": f"Bearer {site.token}"} | headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_half_sent_bodies_hold_up_nobody(site):
    with ExitStack() as stack:
        for _ in range(400):
            stack.enter_context(site.server.send_half_a_form())
        assert site.server.call("GET", "/sign-in/")[0] == site.server.call("GET", "/health")[0] == 200


def test_unread_downloads_hold_up_nobody(site):
    visitor = Visitor(site.server, site.token)
    with ExitStack() as stack:
        for _ in range(16):
            download = stack.enter_context(site.server.leave_unread("/leads/export.csv", visitor.cookies))
            assert download.recv(12) == b"HTTP/1.1 200"
        assert site.server.call("GET", "/health")[0] == 200
        assert visitor.open("/leads/export.csv").text.count("\n") == 3001


def test_a_chunked_body_is_read(site):
    status, text = post(site, "/api/v1/score", iter([b'{"external_id": "a", ', b'"product": "pump"}']))
    assert (status, json.loads(text)["external_id"]) == (200, "a")


def test_a_body_that_is_cut_short_is_not_used(site):
    head = f"POST /api/v1/leads HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {site.token}\r\n"
    lead = {"external_id": "cut", "product": "pump"}
    with site.server.send(f"{head}Content-Length: 999\r\n\r\n{json.dumps(lead)}") as connection:
        connection.shutdown(socket.SHUT_WR)
        connection.recv(100)
    assert site.server.call("POST", "/api/v1/leads", site.token, lead)[0] == 201


@pytest.mark.parametrize("chunked", [False, True])
def test_a_client_that_sends_too_much_is_told_so(site, chunked):
    body = [bytes(2**20)] * 48
    status, text = post(site, "/api/v1/score", iter(body) if chunked else b"".join(body))
    assert status == 413 and "32 MB" in text


def test_a_file_past_the_limit_is_refused_before_it_is_sent(site):
    headers = {"Content-Length": str(2**31), "Content-Type": "multipart/form-data; boundary=a"}
    status, text = post(site, "/files/", None, **headers)
    assert status == 413 and "1024 MB" in text


def test_an_upload_larger_than_other_bodies_arrives_whole(site):
    content = b"product\n" + b"pump\n" * 2**23
    Visitor(site.server, site.token).send_form("/files/", {"file": ("a.csv", content)}, kind="score")
    assert site.python("print(sum(len(part.data) for part in FilePart.objects.all()))") == str(len(content))


@pytest.mark.parametrize(("path", "status"), [("/%E7%BA%BF%FF/", 404), ("/a%00", 400), ("/sign%2Din/", 200)])
def test_paths_are_decoded_once(site, path, status):
    assert site.server.call("GET", path)[0] == status


def test_static_files_are_served(site):
    url = "/static/bootstrap/bootstrap.min.css"
    assert "Bootstrap" in site.server.call("GET", url)[1] and site.server.call("HEAD", url) == (200, "")
    assert site.server.call("GET", url, Range="bytes=0-7") == (206, "@charset")


def test_a_running_request_outlasts_a_stop(installation):
    token, server = installation.run("create_token", "a"), installation.start("--processes", 1, "--no-worker")
    head = f"POST /api/v1/score HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    with server.send(f"{head}Expect: 100-continue\r\nContent-Length: 16\r\n\r\n") as connection:
        assert b"100 Continue" in connection.recv(100)
        server.process.terminate()
        wait_for(lambda: not server.answers())
        connection.sendall(b'{"product": "a"}')
        assert connection.recv(12) == b"HTTP/1.1 200"
    assert server.process.wait(30) == 0
