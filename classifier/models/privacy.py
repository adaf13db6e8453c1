"""What must be remembered of contacts that may not be stored: keyed digests, and nothing readable."""

import secrets

from django.conf import settings
from django.db import models


def new_digest_key() -> str:
    return secrets.token_hex(32)


class DigestKey(models.Model):
    """One row. It is not the secret key, since erasures must outlast a move to another server."""

    key = models.CharField(max_length=64, default=new_digest_key)


class ErasedContact(models.Model):
    """One number, address or name that was erased, so that imports can leave it out."""

    digest = models.CharField(max_length=32, primary_key=True)
    erased_at = models.DateTimeField()
    # For a name, which may stand anywhere in a text: its spacing ("xx xxxx"), and a hash to find it by.
    shape = models.TextField(blank=True)
    rolling_hash = models.BigIntegerField(default=0)


class Guesses(models.Model):
    """The phone numbers that an operator has tried today, among those that look the same when masked."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="+")
    day = models.DateField(db_index=True)
    mask = models.CharField(max_length=16)
    digests = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "day", "mask"], name="guesses_once")]
