"""The counts in the database: a snapshot, then one delta for each later version.

Each version has a random stamp, and each delta names its parent's. A process can therefore tell a
version it has seen from one of the same number after a rollback or a restore.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.db import transaction

from classifier.bayes import Array
from classifier.evidence.kinds import Kinds
from classifier.evidence.tables import Change
from classifier.fields import Field
from classifier.models import Settings, sql
from classifier.models.site_fields import site_fields_at
from classifier.scoring.counts import Counts

SNAPSHOT = 0  # as a parent: these changes start from empty counts
_PART_BYTES = 2**21
_MAX_DELTAS = 200
_DELTAS_KEPT = 50
_INTEGERS = [(f"<i{size}", 2 ** (8 * size - 1)) for size in (1, 2, 4, 8)]


class State(NamedTuple):
    version: int
    stamp: int
    fingerprint: str
    recounts_due: int
    changes: int  # learned since the installation began
    first_waiting: int | None
    region: str
    settings_stamp: int
    rules_stamp: int
    campaigns_stamp: int
    kinds: Kinds

    @property
    def needs_recount(self) -> bool:
        return self.recounts_due > 0 or self.fingerprint != self.kinds.fingerprint


_POLL = f"""
    SELECT version, stamp, fingerprint, recounts_due, changes, (SELECT min(id) FROM derived_change),
        coalesce((SELECT phone_region FROM classifier_settings), '{Settings().phone_region}'),
        (SELECT stamp FROM derived_stamp WHERE name = 'settings'),
        (SELECT stamp FROM derived_stamp WHERE name = 'rules'),
        (SELECT stamp FROM derived_stamp WHERE name = 'campaigns')
    FROM derived_state"""


@lru_cache(maxsize=2)
def _kinds(region: str, fields: tuple[Field, ...]) -> Kinds:
    return Kinds(region, fields)


@lru_cache(maxsize=2)
def _kinds_at(region: str, settings_stamp: int) -> Kinds:
    return _kinds(region, site_fields_at(settings_stamp))


def poll() -> State:
    """The one query that a score needs."""
    *progress, region, settings_stamp, rules_stamp, campaigns_stamp = sql.rows(_POLL)[0]
    kinds = _kinds_at(region, settings_stamp)
    return State._make((*progress, region, settings_stamp, rules_stamp, campaigns_stamp, kinds))


def new_stamp() -> int:
    return secrets.randbits(62) + 1


def _narrowed(values: Array) -> Array:
    extreme = max(int(values.max()), -1 - int(values.min()))
    return values.astype(next(dtype for dtype, bound in _INTEGERS if extreme < bound))


def encode(changes: Iterable[Change]) -> list[bytes]:
    """Parts of a bounded size, each a line of JSON and then the arrays it describes."""
    groups: list[tuple[list[object], bytearray]] = [([], bytearray())]
    for change in changes:
        if len(groups[-1][1]) > _PART_BYTES:
            groups.append(([], bytearray()))
        header, body = groups[-1]
        keys, amounts = _narrowed(change.keys), _narrowed(change.amounts)
        header.append([change.table, change.label, len(keys), keys.dtype.str, amounts.dtype.str])
        body += keys.tobytes() + amounts.tobytes()
    return [json.dumps(header).encode() + b"\n" + body for header, body in groups]


def _decode(part: bytes) -> Iterator[Change]:
    at = part.index(b"\n") + 1
    for table, label, count, key_type, amount_type in json.loads(part[:at]):
        keys = np.frombuffer(part, key_type, count, at)
        amounts = np.frombuffer(part, amount_type, count, at + keys.nbytes)
        at += keys.nbytes + amounts.nbytes
        yield Change(table, label, keys.astype(np.int64), amounts)


def _write(version: int, parent: int, stamp: int, parts: list[bytes]) -> None:
    for number, data in enumerate(parts):
        sql.run(
            f"INSERT INTO derived_counts VALUES ({sql.marks(6)})",
            version,
            parent,
            number,
            stamp,
            len(data),
            data,
        )


def publish(state: State, parts: list[bytes], learned: int, is_recount: bool = False) -> bool:
    """Within a transaction: take the learner's lock and write the next version, unless someone else has."""
    stamp = new_stamp()
    if not sql.run(
        "UPDATE derived_state SET version = version + 1, stamp = %s, fingerprint = %s, recounts_due = 0,"
        " changes = changes + %s WHERE stamp = %s AND recounts_due = %s",
        *(stamp, state.kinds.fingerprint, learned, state.stamp, state.recounts_due),
    ):
        return False
    if is_recount:
        sql.run("DELETE FROM derived_counts")
    _write(state.version + 1, SNAPSHOT if is_recount else state.stamp, stamp, parts)
    return True


@dataclass
class Replica:
    """One process's copy of the counts."""

    counts: Counts
    version: int = 0
    stamp: int = SNAPSHOT

    def _reset(self) -> None:
        self.counts, self.version, self.stamp = Counts(), 0, SNAPSHOT

    def _parts_to_apply(self) -> list[tuple[int, int, int, int]]:
        listing = "SELECT version, parent, part, stamp FROM derived_counts WHERE {} ORDER BY version, part"
        if self.stamp != SNAPSHOT:
            deltas = sql.rows(listing.format("version > %s AND parent <> 0"), self.version)
            if deltas and deltas[0][1] == self.stamp:
                return deltas
            if poll().stamp == self.stamp:
                return []
        self._reset()
        newest = "(SELECT max(version) FROM derived_counts WHERE parent = 0)"
        return sql.rows(listing.format(f"version > {newest} OR version = {newest} AND parent = 0"))

    def _apply(self, parts: list[tuple[int, int, int, int]]) -> bool:
        fetch = (
            "SELECT data FROM derived_counts WHERE version = %s AND parent = %s AND part = %s AND stamp = %s"
        )
        for key in parts:
            if not (found := sql.rows(fetch, *key)):
                return False  # compacted meanwhile
            self.counts.apply(_decode(bytes(found[0][0])))
            self.version, self.stamp = key[0], key[3]
        return True

    def catch_up(self) -> None:
        while True:
            whole = False
            try:
                whole = self._apply(self._parts_to_apply())
            finally:
                if not whole:
                    self._reset()
            if whole:
                return


def compaction_is_due() -> bool:
    [(deltas, delta_bytes, snapshot_bytes)] = sql.rows(
        "SELECT count(*), coalesce(sum(size), 0), (SELECT sum(size) FROM derived_counts WHERE parent = 0)"
        " FROM derived_counts WHERE version > (SELECT max(version) FROM derived_counts WHERE parent = 0)"
    )
    return bool(deltas > _MAX_DELTAS or delta_bytes > max((snapshot_bytes or 0) // 2, _PART_BYTES))


def save_snapshot(version: int, stamp: int, parts: list[bytes]) -> None:
    """Replace the older snapshot and deltas. The last few small deltas stay, for processes just behind."""
    with transaction.atomic():
        sql.run("UPDATE derived_state SET version = version")  # the learner's lock
        [(newest,)] = sql.rows("SELECT max(version) FROM derived_counts WHERE parent = 0")
        is_known = sql.rows("SELECT 1 FROM derived_counts WHERE version = %s AND stamp = %s", version, stamp)
        if not is_known or newest >= version:
            return
        [(last_large,)] = sql.rows(
            "SELECT max(version) FROM derived_counts WHERE size > %s AND version <= %s",
            _PART_BYTES // 8,
            version,
        )
        oldest_kept = max(last_large or 0, version - _DELTAS_KEPT) + 1
        sql.run("DELETE FROM derived_counts WHERE parent = 0 OR version < %s", oldest_kept)
        _write(version, SNAPSHOT, stamp, parts)
