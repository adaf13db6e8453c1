"""Log lines that hold no phone number and no lead text."""

import logging
import traceback
from typing import Any

from classifier.evidence.masks import mask_phones


class PrivateFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S")

    def formatMessage(self, record: logging.LogRecord) -> str:
        # Each part alone: joined, a status and a duration would pass for a phone number.
        parts = record.args if isinstance(record.args, tuple) else ()
        masked = tuple(part if isinstance(part, int | float) else mask_phones(str(part)) for part in parts)
        record.message = mask_phones(str(record.msg)) % masked if masked else mask_phones(record.message)
        return super().formatMessage(record)

    def formatException(self, ei: Any) -> str:
        """Where it happened and its type. Its message is left out, since databases quote the failing row."""
        kind, error, trace = ei
        cause = error.__cause__
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
        return f"{''.join(traceback.format_tb(trace))}{kind.__module__}.{kind.__qualname__} {code}"
