"""API tokens."""

import hashlib
import secrets
from typing import NamedTuple

from classifier.models import Token, sql

_SCOPES = Token.Scope.values  # each includes those before it


class Caller(NamedTuple):
    token_id: int
    scope: str

    def may(self, scope: str) -> bool:
        return _SCOPES.index(self.scope) >= _SCOPES.index(scope)


def _digest(secret: str) -> str:
    # 256 random bits need no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(token: Token) -> str:
    """Save a new token and return its secret, which cannot be shown again."""
    secret = "lc_" + secrets.token_urlsafe(32)
    token.digest = _digest(secret)
    token.save()
    return secret


def caller_with(secret: str) -> Caller | None:
    found = sql.rows(
        "SELECT id, scope FROM classifier_token WHERE digest = %s AND NOT revoked", _digest(secret)
    )
    return Caller(*found[0]) if found else None
