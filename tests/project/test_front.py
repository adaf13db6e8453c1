"""The front, between a pretend client and a small application. tests/operating has it on real sockets."""

import asyncio
import threading
import weakref
from types import SimpleNamespace

import pytest
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpResponse, StreamingHttpResponse

from classifier.services.site import disk
from leadcheck import front

STALL = object()


class Client:
    """The part of granian's protocol that the front uses."""

    def __init__(self, *sends, reads=True):
        self.sends, self.reads, self.status, self.got, self.aborted = list(sends), reads, None, b"", False

    def reader(self):
        return self

    async def read(self):
        if (data := self.sends.pop(0)) is STALL:
            await asyncio.Future()
        return data, not self.sends

    async def __aiter__(self):
        while self.sends:
            yield self.sends.pop(0)

    def write_bytes(self, status, headers, content=b""):
        self.status, self.got = status, content

    write = write_bytes

    def writer(self, status, headers):
        async def write_bytes(block):
            self.got += block
            if not self.reads:
                await asyncio.Future()

        self.status = status
        return SimpleNamespace(write_bytes=write_bytes, abort=lambda: setattr(self, "aborted", True))

    def visit(self, served, path="/"):
        headers = {"host": "localhost"} | ({"transfer-encoding": "chunked"} if self.sends else {})
        places = {"server": "127.0.0.1:80", "client": "127.0.0.1:5", "scheme": "http", "http_version": "1.1"}
        return served(
            SimpleNamespace(method="POST", path=path, query_string="", headers=headers, **places), self
        )


def serving(view):
    def application(environ, start_response):
        response = view(WSGIRequest(environ))
        start_response(f"{response.status_code} OK", list(response.items()))
        return response

    return front.Front(application)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(front, "STALL_SECONDS", 0.05)


def test_a_body_that_stalls_is_dropped_unanswered():
    seen = []
    asyncio.run((client := Client(b"half", STALL)).visit(serving(seen.append)))
    assert (client.status, seen) == (408, [])


@pytest.mark.parametrize("reads", [True, False], ids=["the stream fails", "the client stalls"])
def test_a_download_that_cannot_finish_is_broken_off_and_closed(reads):
    def blocks():
        yield b"first"
        raise ValueError

    response = StreamingHttpResponse(blocks())
    asyncio.run((client := Client(reads=reads)).visit(serving(lambda _: response)))
    assert (client.got, client.aborted, response.closed) == (b"first", True, True)


def test_any_number_of_requests_take_the_same_few_threads():
    served = serving(lambda _: HttpResponse(str(threading.get_native_id())))
    clients = [Client() for _ in range(100)]

    async def burst():
        await asyncio.gather(*[client.visit(served) for client in clients])

    asyncio.run(burst())
    threads = {int(client.got) for client in clients}
    assert len(threads) <= front.THREADS and threads <= {each.native_id for each in threading.enumerate()}


def test_health_goes_ahead_of_waiting_requests(monkeypatch):
    monkeypatch.setattr(front, "THREADS", 1)
    order, all_are_waiting = [], threading.Event()

    def view(request):
        all_are_waiting.wait()
        order.append(request.path)
        return HttpResponse()

    async def burst(served):
        visits = asyncio.gather(*[Client().visit(served, path) for path in ["/"] * 9 + ["/health"]])
        await asyncio.sleep(0)
        all_are_waiting.set()
        await visits

    asyncio.run(burst(serving(view)))
    assert "/health" in order[:2]


@pytest.mark.parametrize(("size", "seconds"), [(9 * 2**20, 999), (1, 0)], ids=["by size", "by time"])
def test_requests_in_cycles_are_freed(monkeypatch, size, seconds):
    monkeypatch.setattr(front, "_SECONDS_BETWEEN_COLLECTIONS", seconds)
    requests = []

    def view(request):
        request.cycle = (request, request.body)
        requests.append(weakref.ref(request))
        return HttpResponse()

    served = serving(view)
    for _ in range(6):
        asyncio.run(Client(bytes(size)).visit(served))
    assert sum(request() is not None for request in requests) <= 1


@pytest.mark.parametrize("path", ["/api/v1/score", "/files/"])
def test_a_body_that_the_disk_has_no_room_for_is_refused(monkeypatch, path):
    monkeypatch.setattr(disk, "is_nearly_full", lambda: True)
    client = Client(*[bytes(2**20)] * 9)
    asyncio.run(client.visit(front.Front(WSGIHandler()), path))
    assert client.status == 507 and b"disk" in client.got
