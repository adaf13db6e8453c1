"""Background work, and the files it reads and writes. They live in the database, which all servers share."""

from typing import TypeVar

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from classifier.models import typed_json
from classifier.models.history import actor

T = TypeVar("T")


class Job(models.Model):
    class Kind(models.TextChoices):
        IMPORT = "import", _("Import leads")
        SCORE = "score", _("Score a file")
        LEXICON = "lexicon", _("Import lexicon")
        EXPORT = "export", _("Export leads")
        ERASE = "erase", _("Erase a contact")

    class State(models.TextChoices):
        WAITING = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        ASKING = "asking", _("Needs your answer")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        UNDONE = "undone", _("Undone")

    kind = models.CharField(max_length=7, choices=Kind)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING, db_index=True)
    # What the worker does next: the kind's own work, or "preview", "update" or "undo".
    step = models.CharField(max_length=7)
    user = actor()
    language = models.CharField(max_length=10, default="en")
    created_at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=255, blank=True)
    size = models.BigIntegerField(default=0)
    # Read these through `options_as` and `outcome_as`; their types are in services/jobs/records.
    options = models.JSONField(default=dict)
    outcome = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    # Whoever runs the job renews the lease; every write checks that the holder is still the same.
    holder = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)
    attempts = models.IntegerField(default=0)
    # Set where a command reads the file from its own disk: only that command, run again, can resume.
    command_key = models.CharField(max_length=64, blank=True)
    phase = models.CharField(max_length=10, blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    rows_stored = models.BigIntegerField(default=0)
    # Of the parsed rows that have no id, to recognise the same file saved another way.
    rows_digest = models.CharField(max_length=64, blank=True)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    def options_as(self, kind: type[T]) -> T:
        return typed_json.load(kind, self.options)

    def outcome_as(self, kind: type[T]) -> T:
        return typed_json.load(kind, self.outcome)

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)


class FilePart(models.Model):
    class Role(models.TextChoices):
        UPLOAD = "upload"
        HEAD = "head"  # the first rows, for the preview
        RESULT = "result"
        PROBLEMS = "problems"
        DIGESTS = "digests"  # of imported rows that have no id, each with its lead
        CHANGES = "changes"  # the rows that differ from their stored leads
        REPLACED = "replaced"  # the values that an import overwrote
        TERMS = "terms"  # the ids of the lexicon terms that an import added

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    role = models.CharField(max_length=8, choices=Role)
    data = models.BinaryField()


class Chore(models.Model):
    """Recurring work: who is doing it, what it was last done for, and what it found."""

    name = models.CharField(max_length=20, primary_key=True)
    done_for = models.TextField(blank=True)
    not_before = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    result = models.JSONField(null=True)
