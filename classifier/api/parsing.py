"""Reading a JSON body, at a cost that its size bounds."""

import json
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

from classifier.api.schemas import MAX_BATCH

# Room for a full batch of leads, each with every field of ours and a hundred of the site's own.
MAX_VALUES = 125 * MAX_BATCH


class TooManyValues(Exception):
    """Parsed and checked, two bytes of JSON can take a thousand of memory."""


def _separators(text: bytes) -> int:
    """Each value in a list or an object follows one of these."""
    return sum(map(text.count, (b",", b"[", b"{")))


def _has_too_many_values(body: bytes) -> bool:
    if len(body) <= MAX_VALUES or _separators(body) <= MAX_VALUES:
        return False
    # Those within strings do not count. A value has four quotes at most: its key's and its own.
    pieces = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MAX_VALUES + 2)
    return _separators(b"".join(pieces[::2])) > MAX_VALUES


class BoundedParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        if _has_too_many_values(request.body):
            raise TooManyValues
        return json.loads(request.body.decode("utf-8-sig", "surrogatepass"))
