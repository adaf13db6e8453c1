import os
import re
import signal
import socket
import ssl
import stat
import subprocess
from http.cookiejar import CookieJar
from urllib import parse, request

import pytest

from tests.conftest import program
from tests.installation import PASSWORD, POSTGRESQL, ROOT, Server, administer, free_port, kill, wait_for


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def workers(server):
    found = subprocess.run(
        ["pgrep", "-g", str(server.process.pid), "-f", "leadcheck worker"], capture_output=True
    )
    return set(map(int, found.stdout.split()))


def sign_in(url, *handlers):
    """As a browser would. Returns the page that follows."""
    browser = request.build_opener(
        request.ProxyHandler({}), request.HTTPCookieProcessor(CookieJar()), *handlers
    )
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.open(f"{url}/").read().decode())[1]
    form = parse.urlencode({"csrfmiddlewaretoken": token, "username": "boss", "password": PASSWORD})
    return browser.open(request.Request(f"{url}/sign-in/", form.encode(), {"Origin": url}))


def test_start_keeps_its_secret_restarts_its_worker_and_stops_cleanly(installation):
    program("pgrep")
    server = installation.start()
    assert server.call("GET", "/health") == (200, {"status": "ok", "model": "current"})
    assert server.call("GET", "/", Host="elsewhere.example")[0] == 400
    assert not any(
        stat.S_IMODE(path.stat().st_mode) & 0o077
        for path in (installation.data, *installation.data.iterdir())
    )
    [worker] = wait_for(lambda: workers(server))
    os.kill(worker, signal.SIGKILL)
    wait_for(lambda: workers(server) - {worker})
    server.process.terminate()
    assert server.process.wait(30) == 0 and not workers(server) and not is_listening(server.port)
    assert "Traceback" not in installation.logs()
    assert installation.start(port=server.port).setup_link == server.setup_link


def test_nothing_outlives_a_killed_start(installation):
    program("pgrep")
    server = installation.start()
    server.process.kill()
    wait_for(lambda: not workers(server) and not is_listening(server.port))


def test_a_port_in_use_gets_one_line(installation):
    server = installation.start()
    done = installation.attempt("start", "--port", server.port)
    assert done.returncode == 1 and re.fullmatch(r".*already in use.*\n", done.stderr)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LEADCHECK_DATA_DIR", str(ROOT / "manage.py/data")),
        ("DATABASE_URL", "mysql://somewhere"),
        ("LEADCHECK_PUBLIC_URL", "leads.example.com"),
        ("LEADCHECK_PROXIES", "the proxy"),
        ("LEADCHECK_TIME_ZONE", "Nowhere/Land"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_bad_setting_gets_one_line(installation, name, value):
    done = installation.attempt("start", **{name: value})
    assert done.returncode == 1 and re.fullmatch(rf".*{name}.*\n", done.stderr)


def test_lists_in_settings_may_have_spaces(installation):
    server = installation.start("--processes", 1, "--no-worker", LEADCHECK_ALLOWED_HOSTS="a.test, b.test ,")
    found = [server.call("GET", "/sign-in/", Host=host)[0] for host in ("a.test", "b.test", "c.test")]
    assert found == [200, 200, 400]


def test_first_starts_at_once_share_one_installation(installation):
    shared, other = free_port(), free_port()
    servers = []
    for port in (shared, shared, other):
        process, log = installation.launch("start", "--port", port, "--processes", 1, "--no-worker")
        servers.append(Server(process, port, log))
    command, _ = installation.launch("create_token", "early")
    [refused] = wait_for(lambda: [server for server in servers if server.process.poll() is not None])
    assert re.fullmatch(rf".*{shared}.*already in use.*\n", refused.log.read_text())
    servers.remove(refused)
    assert len({server.wait_until_serving().setup_link.split("/setup/")[1] for server in servers}) == 1
    assert command.wait() == 0 and "Traceback" not in installation.logs()


def test_a_damaged_sqlite_file_gets_one_line(installation):
    installation.data.mkdir()
    (installation.data / "leadcheck.sqlite3").write_text("not a database" * 100)
    for command in (["start", "--port", free_port()], ["verify_model"]):
        done = installation.attempt(*command, DATABASE_URL="")
        assert done.returncode == 1 and re.fullmatch(r".*damaged.*restore --overwrite.*\n", done.stderr)


def test_an_old_sqlite_gets_one_line(installation, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sqlite3; sqlite3.sqlite_version_info = (3, 26, 0)")
    done = installation.attempt("start", PYTHONPATH=str(tmp_path), DATABASE_URL="")
    assert done.returncode == 1 and re.fullmatch(r"SQLite 3.26.0 is too old.*\n", done.stderr)


@pytest.mark.skipif(not POSTGRESQL, reason="needs PostgreSQL")
@pytest.mark.parametrize(("encoding", "secret"), [("SQL_ASCII", ""), ("LATIN1", "a secret of our own")])
def test_a_database_that_is_not_utf_8_gets_one_line(installation, encoding, secret):
    name = installation.environment["DATABASE_URL"].rpartition("/")[2]
    administer(f"DROP DATABASE {name}")
    administer(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
    for command in (["start", "--port", free_port()], ["migrate"]):
        done = installation.attempt(*command, LEADCHECK_SECRET_KEY=secret)
        assert done.returncode == 1 and re.fullmatch(rf".*{encoding}, and must be UTF-8.*\n", done.stderr)


def test_migrate_gives_a_working_empty_installation(installation):
    installation.run("migrate")
    assert "0 real and 0 fake" in installation.run("verify_model")


def test_scores_are_utf_8_in_any_locale(installation):
    (installation.folder / "leads.csv").write_text("id,product\n线索一,pump\n", "utf-8")
    assert "线索一" in installation.run("score_leads", "leads.csv", PYTHONIOENCODING="cp1252")


def test_colleagues_can_sign_in_at_another_address(installation):
    installation.add_users(boss="ADMIN")
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("this system has one loopback address")
    server = installation.start("--host", "127.0.0.2")
    assert b"check-form" in sign_in(f"http://127.0.0.2:{server.port}").read()


def test_the_nginx_recipe(installation, tmp_path):
    nginx, port, key = program("nginx", "/usr/sbin/nginx"), free_port(), tmp_path / "leads.pem"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    make_key = [
        program("openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        key,
        "-out",
        key,
    ]
    subprocess.run([*make_key, *subject], check=True, capture_output=True)
    public = {"LEADCHECK_PUBLIC_URL": f"https://localhost:{port}"}
    installation.add_users(boss="ADMIN")
    assert "no issues" in installation.run("check", "--deploy", **public)
    server = installation.start(**public)

    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
    recipe = recipe.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{server.port}")
    recipe = re.sub(r"/etc/ssl/leads\.\w+", str(key), recipe)
    folders = "".join(
        f"{name}_temp_path {name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; pid pid; events {{}} http {{ access_log off; {folders} {recipe} }}"
    )
    proxy = subprocess.Popen(
        [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], start_new_session=True
    )
    try:
        wait_for(lambda: is_listening(port))
        page = sign_in(
            public["LEADCHECK_PUBLIC_URL"],
            request.HTTPSHandler(context=ssl.create_default_context(cafile=key)),
        )
        assert b"check-form" in page.read() and page.headers["Strict-Transport-Security"]
        assert server.call("GET", "/")[0] == 301 and server.call("GET", "/health")[0] == 200
    finally:
        kill(proxy)
