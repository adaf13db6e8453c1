"""Holding a job while it runs."""

import random
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from classifier.models import Job, typed_json
from classifier.services.jobs.records import Outcome

LEASE = timedelta(seconds=15)
_SECONDS_BETWEEN_REPORTS = 0.5
Progress = Callable[[str, int, int], None]


class LostJob(Exception):
    """Another process has taken the job over."""


class Run:
    """One process's hold on a job."""

    def __init__(self, job: Job, on_progress: Progress | None = None) -> None:
        self.job, self._on_progress, self._reported = job, on_progress, 0.0

    def save(self, **fields: Any) -> None:
        """Within a transaction, this also keeps anyone from taking the job until it ends."""
        held = Job.objects.filter(pk=self.job.pk, holder=self.job.holder)
        if not held.update(lease_until=timezone.now() + LEASE, **fields):
            raise LostJob
        for name, value in fields.items():
            setattr(self.job, name, value)

    def progress(self, phase: str, done: int = 0, total: int = 0) -> None:
        if phase != self.job.phase or time.monotonic() - self._reported > _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            self.save(phase=phase, done=done, total=total)
            if self._on_progress:
                self._on_progress(phase, done, total)

    def take_turn(self, phases: tuple[str, ...]) -> None:
        """Enter the first of these phases once no other import is in any. Leaving them ends the turn.

        Each says that it is in before it looks, so of two that come at once, at least one steps back.
        """
        while True:
            self.progress(phases[0])
            if not _running_imports().filter(phase__in=phases).exclude(pk=self.job.pk).exists():
                return
            self.progress("turn")
            time.sleep(random.uniform(0.1, 1))

    def note(self, outcome: Outcome, **fields: Any) -> None:
        """Save the outcome so far. What a subclass of its type has noted stays."""
        self.save(outcome=self.job.outcome | typed_json.dump(outcome), **fields)

    def ask(self, question: str) -> None:
        self.note(replace(self.job.outcome_as(Outcome), question=question))
        self.finish(Job.State.ASKING)

    def finish(self, state: str = Job.State.DONE) -> None:
        self.save(state=state, attempts=0)

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        """Renews the lease through steps that report no progress."""
        stop = threading.Event()

        def renew() -> None:
            while not stop.wait(LEASE.total_seconds() / 4):
                with suppress(LostJob, DatabaseError):
                    self.save()
                connection.close()

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            stop.set()


def take(job: Job, on_progress: Progress | None = None) -> Run | None:
    """None if someone else has taken it since it was read."""
    hold = {
        "holder": secrets.token_hex(16),
        "state": Job.State.RUNNING,
        "lease_until": timezone.now() + LEASE,
        "attempts": job.attempts + 1,
    }
    if not Job.objects.filter(pk=job.pk, holder=job.holder, state=job.state).update(**hold):
        return None
    job.refresh_from_db()
    return Run(job, on_progress)


def take_next() -> Run | None:
    abandoned = Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    job = Job.objects.filter(Q(state=Job.State.WAITING) | abandoned, command_key="").order_by("id").first()
    return take(job) if job else None


def _running_imports() -> QuerySet[Job]:
    return Job.objects.filter(step=Job.Kind.IMPORT, state=Job.State.RUNNING, lease_until__gt=timezone.now())


def an_import_is_running() -> bool:
    return _running_imports().exists()
