"""A site's end of a webhook, on loopback."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import standardwebhooks


class Message(NamedTuple):
    path: str
    headers: dict
    body: bytes
    at: float

    def verified(self, secret):
        return standardwebhooks.Webhook(secret).verify(self.body, self.headers)


class Receiver:
    """`answer` is a status, "hang", "drip" or "garbage"; or a function of the message that gives one."""

    def __init__(self, answer=204, port=0, location=None):
        self.answer, self.messages, self._closed = answer, [], threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                receiver.messages.append(message := Message(self.path, dict(self.headers), body, time.time()))
                match receiver.answer(message) if callable(receiver.answer) else receiver.answer:
                    case "hang":
                        receiver._closed.wait()
                    case "drip":
                        self.wfile.write(b"HTTP/1.1 200 OK\r\n")
                        while not receiver._closed.wait(0.05):
                            self.wfile.write(b"x")
                    case "garbage":
                        self.wfile.write(b"hello\r\n")
                    case status:
                        self.send_response(status)
                        if location:
                            self.send_header("Location", location)
                        self.end_headers()

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self._server.handle_error = lambda *_: None  # the sender hangs up on a slow answer
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def decisions(self, secret):
        return [
            one for message in list(self.messages) for one in message.verified(secret)["data"]["decisions"]
        ]
