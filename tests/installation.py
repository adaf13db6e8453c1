"""A real installation in its own processes, for the tests and benchmarks that need one."""

import http.client
import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent
POSTGRESQL = os.environ.get("DATABASE_URL", "")
PASSWORD = "correct-horse-42"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return found


def administer(statement):
    import psycopg

    with psycopg.connect(POSTGRESQL, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.log, self.url = process, port, log, f"http://127.0.0.1:{port}"

    def wait_until_serving(self):
        wait_for(lambda: "is running" in self.log.read_text() or self.process.poll() is not None, 300)
        assert self.process.poll() is None, self.log.read_text()
        return self

    @property
    def setup_link(self):
        return re.search(r"\S+/setup/\S+", self.log.read_text())[0]

    def processes(self):
        """The ids of `start` and all that it started."""
        return subprocess.check_output(["pgrep", "-g", str(self.process.pid)], text=True).split()

    def send(self, text):
        """A connection on which this has been sent, and nothing read."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=120)
        connection.sendall(text.encode())
        return connection

    def send_half_a_form(self):
        return self.send(
            f"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken={'a' * 32}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99\r\n\r\nusername="
        )

    def leave_unread(self, path, cookies):
        cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
        return self.send(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookie}\r\n\r\n")

    def answers(self):
        with suppress(OSError), self.send("GET /health HTTP/1.0\r\n\r\n") as connection:
            connection.settimeout(2)
            return bool(connection.recv(1))
        return False

    def call(self, method, path, token="", body=None, **headers):
        """The status and the answer, parsed if it is JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            connection.request(method, path, body and json.dumps(body), headers)
            response = connection.getresponse()
            is_json = "json" in response.headers.get("Content-Type", "")
            return response.status, json.load(response) if is_json else response.read().decode()
        finally:
            connection.close()


def kill(process):
    """kill -9, for it and all that it started."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Installation:
    def __init__(self, folder, on_postgresql=bool(POSTGRESQL), command=(sys.executable, ROOT / "manage.py")):
        self.folder, self.command, self._processes, self._database = folder, command, [], None
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("LEADCHECK_", "DJANGO_", "DATABASE_URL"))
        } | {"LEADCHECK_DATA_DIR": str(self.data), "LEADCHECK_TIME_ZONE": "Asia/Shanghai"}
        if on_postgresql:
            self._database = f"test_leadcheck_{secrets.token_hex(6)}"
            administer(f"CREATE DATABASE {self._database}")
            self.environment["DATABASE_URL"] = urlsplit(POSTGRESQL)._replace(path=self._database).geturl()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._processes:
            kill(process)
        if self._database:
            administer(f"DROP DATABASE {self._database} WITH (FORCE)")

    def database_connections(self):
        """How many PostgreSQL has for this site. SQLite's show as open files."""
        query = f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{self._database}' AND usename > ''"
        return administer(query)[0][0] if self._database else 0

    def attempt(self, *arguments, **environment):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment | environment,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )

    def run(self, *arguments, **environment):
        done = self.attempt(*arguments, **environment)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def python(self, code):
        return self.run("shell", "--verbosity=0", "--command", f"from classifier.models import *\n{code}")

    def add_users(self, **roles):
        self.run("migrate")
        self.python(
            "from django.contrib.auth.models import User\n"
            "from classifier.services.site.roles import Role, set_role\n"
            f"for name, role in {roles!r}.items():\n"
            f"    set_role(User.objects.create_user(name, password={PASSWORD!r}), Role[role])"
        )

    def launch(self, *arguments, **environment):
        log = self.folder / f"process-{len(self._processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment | environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._processes.append(process)
        return process, log

    def start(self, *options, port=None, **environment):
        port = port or free_port()
        process, log = self.launch("start", "--port", port, *options, **environment)
        return Server(process, port, log).wait_until_serving()

    def logs(self):
        return "".join(log.read_text() for log in sorted(self.folder.glob("process-*.log")))
