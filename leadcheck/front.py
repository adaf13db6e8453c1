"""Stands between the network and Django, so that no thread ever waits for a client.

An event loop receives each body whole, and sends each download a block at a time. Django runs on a fixed
pool of threads, which keep their database connections for as long as the process lives.
"""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from granian.rsgi import RSGIProtocolClosed, RSGIReadError, Scope

from classifier.services.site import disk
from leadcheck.middleware import NO_ROOM, body_limit
from leadcheck.pool import Pool

logger = logging.getLogger("leadcheck.requests")
Environ = dict[str, Any]
THREADS = 4
STALL_SECONDS = 60.0
_LINGER_SECONDS = 10
_BODY_IN_MEMORY = 2**20
_BYTES_BETWEEN_COLLECTIONS = 2**24
_SECONDS_BETWEEN_COLLECTIONS = 30


@dataclass(frozen=True)
class _Reply:
    status: int
    headers: list[tuple[str, str]]
    content: bytes = b""
    stream: Any = None  # a streaming response, which is still to be read and closed


def _environ(scope: Scope) -> Environ:
    host, _, port = scope.server.rpartition(":")
    environ: Environ = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if "_" not in name:  # or X_Forwarded_For would pass for the proxy's X-Forwarded-For
            key = name.upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            joint = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + joint + value if key in environ else value
    return environ


async def _receive(protocol: Any, environ: Environ, body: IO[bytes]) -> Any:
    """Fill `body`, and note its length. Of one that is going to be refused, the rest is returned unread."""
    if "CONTENT_LENGTH" not in environ and "HTTP_TRANSFER_ENCODING" not in environ:
        return None
    reader, limit, size, ended = protocol.reader(), body_limit(environ), 0, False
    if int(environ.get("CONTENT_LENGTH", 0)) > limit:
        return reader
    while not ended and size <= limit:
        async with asyncio.timeout(STALL_SECONDS):
            data, ended = await reader.read()
        size += len(data)
        if size > _BODY_IN_MEMORY and disk.is_nearly_full():
            environ[NO_ROOM] = True
            break
        body.write(data)
    environ["CONTENT_LENGTH"] = str(size)
    body.seek(0)
    return None if ended else reader


async def _discard(rest: Any) -> None:
    """Most clients read no reply until they have sent everything, and would see only a broken connection."""
    with suppress(TimeoutError, RSGIReadError):
        async with asyncio.timeout(_LINGER_SECONDS):
            async for _data in rest:
                pass


class Front:
    """An RSGI application around Django's WSGI one."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self._application, self._pool = application, Pool(THREADS)
        self._download_turn = asyncio.Lock()  # all downloads together take one thread
        self._received, self._collected_at = 0, time.monotonic()

    async def __call__(self, scope: Scope, protocol: Any) -> None:
        environ = _environ(scope)
        with SpooledTemporaryFile(_BODY_IN_MEMORY, dir=str(settings.FILE_UPLOAD_TEMP_DIR)) as body:
            environ["wsgi.input"] = body
            try:
                rest = await _receive(protocol, environ, body)
            except (TimeoutError, RSGIReadError):
                protocol.write(408, [("Connection", "close")])
                return
            reply = await self._pool.run(self._answer, environ, first=scope.path == "/health")
        if reply.stream is None:
            protocol.write_bytes(reply.status, reply.headers, reply.content)
        else:
            await self._send(reply.stream, protocol.writer(reply.status, reply.headers))
        self._collect_after(int(environ.get("CONTENT_LENGTH", 0)))
        if rest:
            await _discard(rest)

    def _answer(self, environ: Environ) -> _Reply:
        started: list[Any] = []
        response = self._application(environ, lambda status, headers: started.extend((status, headers)))
        status, headers = int(started[0][:3]), started[1]
        if response.streaming and environ["REQUEST_METHOD"] != "HEAD":
            return _Reply(status, headers, stream=response)
        response.close()
        return _Reply(status, headers, b"" if response.streaming else response.content)

    async def _send(self, stream: Any, writer: Any) -> None:
        """Each block may be made on another thread, so a stream keeps no cursor open between blocks."""
        blocks: Iterator[bytes] = iter(stream)
        try:
            while True:
                async with self._download_turn:
                    block = await self._pool.run(next, blocks, None)
                if block is None:
                    return
                async with asyncio.timeout(STALL_SECONDS):
                    await writer.write_bytes(block)
        except Exception as error:
            writer.abort()  # or a part would pass for the whole file
            if not isinstance(error, TimeoutError | RSGIProtocolClosed):
                logger.exception("A download failed")
        finally:
            await self._pool.run(stream.close)

    def _collect_after(self, received: int) -> None:
        """Python collects by the number of objects, so a quiet site would keep its garbage for hours."""
        self._received += received
        waited = time.monotonic() - self._collected_at
        if self._received >= _BYTES_BETWEEN_COLLECTIONS or waited >= _SECONDS_BETWEEN_COLLECTIONS:
            gc.collect()
            self._received, self._collected_at = 0, time.monotonic()
