"""Runs the web server and keeps a worker beside it. Neither outlives this process."""

import errno
import logging
import multiprocessing
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connections
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from classifier import locks
from leadcheck.installation import PACKAGE

logger = logging.getLogger("leadcheck")
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
# Requests that a process holds at once. One that is waiting for its client costs only a connection.
_OPEN_REQUESTS = 10_000
# By default glibc gives each thread a heap of its own, and keeps the large arrays it has finished with.
_ALLOCATOR = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**21),
    "MALLOC_TRIM_THRESHOLD_": str(2**23),
}


@contextmanager
def claimed_address(host: str, port: int) -> Iterator[str]:
    """The server itself would silently share a busy port with another of its kind."""
    with ExitStack() as stack:
        try:
            if not 0 < port < 65536:
                raise OSError(0, "a port is a number from 1 to 65535")
            family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
            with socket.socket(family) as probe:
                if os.name != "nt":
                    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(address)
            # Another `start` may have found the port free too, and not be listening yet.
            name = f"{address[0]}-{port}".replace(":", "_")
            if not stack.enter_context(locks.held(settings.DATA_DIR, name, wait=False)):
                raise OSError(errno.EADDRINUSE, os.strerror(errno.EADDRINUSE))
        except OSError as error:
            raise CommandError(
                f"Cannot serve on {host}:{port}: {error.strerror}. Try another --port or --host."
            ) from None
        yield str(address[0])


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def url_of(host: str, port: int) -> str:
    return f"http://{_in_url(_EVERY_ADDRESS.get(host, host))}:{port}"


def allow_host(host: str) -> None:
    """On every address, any name may lead here, unless the settings name the ones that do."""
    named = os.environ.get("LEADCHECK_ALLOWED_HOSTS", "").strip()
    if host in _EVERY_ADDRESS and (named or settings.PUBLIC_URL):
        return
    allowed = "*" if host in _EVERY_ADDRESS else _in_url(host)
    os.environ["LEADCHECK_ALLOWED_HOSTS"] = f"{named},{allowed}".strip(",")  # for the serving processes


class _Worker:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._process = self._launch()
        threading.Thread(target=self._keep_running, daemon=True).start()

    def _launch(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "leadcheck", "worker", "--until-input-ends"]
        environment = os.environ | {"LEADCHECK_DATA_DIR": str(settings.DATA_DIR)}
        return subprocess.Popen(command, stdin=subprocess.PIPE, cwd=PACKAGE.parent, env=environment)

    def _keep_running(self) -> None:
        while True:
            code = self._process.wait()
            if self._stopping.wait(1):
                return
            logger.warning("The worker ended with code %d; starting another.", code)
            self._process = self._launch()

    def stop(self) -> None:
        self._stopping.set()
        self._process.terminate()
        self._process.wait()


def _load_application() -> Any:
    """In each serving process."""
    from leadcheck.wsgi import application  # isort: skip - it sets Django up
    from leadcheck.front import Front

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    return Front(application)


def _greet(address: str, port: int, greeting: str) -> None:
    while True:
        try:
            socket.create_connection((_EVERY_ADDRESS.get(address, address), port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            os.write(sys.stdout.fileno(), f"{greeting}\n".encode())
            return


def _allow_many_connections() -> None:
    """The usual limit of 256 or 1,024 open files is soon met by clients that stall."""
    if sys.platform != "win32":
        import resource

        usual, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_REQUESTS if most == resource.RLIM_INFINITY else min(_OPEN_REQUESTS, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual, wanted), most))


def serve(address: str, port: int, processes: int, with_worker: bool, greeting: str) -> None:
    os.environ.update(_ALLOCATOR | dict(os.environ))
    _allow_many_connections()
    connections.close_all()
    sys.stdout.flush()
    server = Granian(
        "leadcheck.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.RSGI,
        http=HTTPModes.http1,
        workers=processes,
        backpressure=_OPEN_REQUESTS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        log_level=LogLevels.error,
    )
    worker = _Worker() if with_worker else None
    threading.Thread(target=_greet, args=(address, port, greeting), daemon=True).start()
    try:
        server.serve(target_loader=_load_application, wrap_loader=False)
    finally:
        if worker:
            worker.stop()
