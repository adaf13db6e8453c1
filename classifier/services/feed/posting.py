"""One signed message to one address, as the Standard Webhooks specification has it."""

import base64
import hmac
import socket
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit, urlunsplit

from django.utils import timezone
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext, gettext_noop

from classifier.models import Webhook
from classifier.models.webhooks import SECRET_PREFIX

TIMEOUT_SECONDS = 10.0
_TOO_SLOW = gettext_noop("The receiver did not answer in time")
_UNREACHABLE = gettext_noop("The connection failed")
_NOT_HTTP = gettext_noop("The answer was not HTTP")
_REDIRECTED = gettext_noop("The receiver redirects, and redirects are not followed")
_REFUSED = gettext_noop("The receiver answered with an error")


class NotDelivered(Exception):
    """Its text is kept in English, and holds nothing of the answer but its status."""

    def __init__(self, cause: str, detail: object) -> None:
        super().__init__(f"{cause} ({detail})")


def in_users_language(error: str) -> str:
    cause, bracket, detail = error.partition(" (")
    return (cause and gettext(cause)) + bracket + detail


def _headers(hook: Webhook, message_id: str, body: bytes) -> dict[str, str]:
    now, secrets = int(time.time()), [hook.secret]
    if hook.old_secret_until and hook.old_secret_until > timezone.now():
        secrets.append(hook.old_secret)
    keys = [base64.b64decode(secret.removeprefix(SECRET_PREFIX)) for secret in secrets]
    digests = [hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256") for key in keys]
    return {
        "Content-Type": "application/json",
        "User-Agent": "leadcheck",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": " ".join(f"v1,{base64.b64encode(digest).decode()}" for digest in digests),
    }


def _hang_up(connection: HTTPConnection) -> None:
    if line := connection.sock:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)


def post(hook: Webhook, message_id: str, body: bytes) -> None:
    """Straight to the webhook's address: `http.client` knows no redirects and no proxies."""
    url = urlsplit(hook.url)
    kind = HTTPSConnection if url.scheme == "https" else HTTPConnection
    target = iri_to_uri(urlunsplit(("", "", url.path or "/", url.query, "")))
    connection = kind(url.hostname or "", url.port or kind.default_port, timeout=TIMEOUT_SECONDS)
    # The socket's own timeout starts again with every byte, so an answer could drip for ever.
    timer = threading.Timer(TIMEOUT_SECONDS, _hang_up, [connection])
    deadline, status = time.monotonic() + TIMEOUT_SECONDS, 0
    timer.start()
    try:
        with closing(connection):
            connection.connect()
            if time.monotonic() < deadline:
                connection.request("POST", target, body, _headers(hook, message_id, body))
                with connection.getresponse() as response:
                    status = response.status
    except (OSError, HTTPException) as error:
        if time.monotonic() < deadline:
            if isinstance(error, OSError):
                raise NotDelivered(_UNREACHABLE, error.strerror or error) from error
            raise NotDelivered(_NOT_HTTP, type(error).__name__) from error
    finally:
        timer.cancel()
    if time.monotonic() >= deadline:
        raise NotDelivered(_TOO_SLOW, f"{TIMEOUT_SECONDS:g} s")
    if status // 100 != 2:
        raise NotDelivered(_REDIRECTED if status // 100 == 3 else _REFUSED, f"HTTP {status}")
