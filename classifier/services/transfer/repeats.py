"""Telling which rows of a file are already stored: by id, or else by the digests of earlier imports."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from classifier.bayes import Array
from classifier.evidence.flags import DERIVED_FROM
from classifier.evidence.kinds.records import keys_of
from classifier.fields import PUBLIC_FIELDS
from classifier.files.headers import REFERENCE
from classifier.files.reading import Chunk
from classifier.files.validation import Validated
from classifier.models import FilePart, Job, Lead, sql

_CONTENT = [name for name in PUBLIC_FIELDS if name not in ("external_id", "label")]


def reference(site_id: str, lead_id: int) -> str:
    return f"lc-{site_id}-{lead_id}"


def stored_leads(chunk: Chunk, site_id: str) -> dict[int, dict[str, Any]]:
    """By row index: the stored lead that has the row's id, or that the row was exported from."""
    ours = reference(site_id, 0)[:-1]
    wanted: dict[str, dict[Any, int]] = {"id": {}, "external_id": {}}
    for index, (key, ref) in enumerate(zip(chunk.columns["external_id"], chunk.columns[REFERENCE])):
        if key:
            wanted["external_id"][key] = index
        elif ref.startswith(ours) and (number := ref[len(ours) :]).isdecimal() and len(number) < 18:
            wanted["id"][int(number)] = index
    fields = ("id", *PUBLIC_FIELDS, *[f"{flag}_given" for flag in DERIVED_FROM])
    found: dict[int, Any] = {}
    for column, indexes in wanted.items():
        among = f"SELECT id FROM classifier_lead WHERE {column} IN ({sql.marks(len(indexes))})"
        if indexes and (ids := [key for (key,) in sql.rows(among, *indexes)]):
            found |= {indexes[lead[column]]: lead for lead in Lead.objects.filter(pk__in=ids).values(*fields)}
    return found


def changed_fields(chunk: Chunk, index: int, stored: dict[str, Any], in_file: set[str]) -> list[str]:
    """A column the file lacks, a blank label and a flag derived on both sides are not changes."""
    changed = []
    for name in (name for name in PUBLIC_FIELDS if name in in_file):
        new, old = chunk.columns[name][index], stored[name]
        if isinstance(new, str):
            new, old = new.strip(), (old or "").strip()
        if name in DERIVED_FROM and not chunk.columns[f"{name}_given"][index]:
            is_same = not stored[f"{name}_given"] or new == old
        else:
            is_same = new == old or (name == "label" and new is None)
        if not is_same:
            changed.append(name)
    return changed


def _without_id(chunk: Chunk, site_id: str) -> list[int]:
    indexes = [index for index, key in enumerate(chunk.columns["external_id"]) if not key]
    known = stored_leads(chunk, site_id) if indexes and any(chunk.columns[REFERENCE]) else {}
    return [index for index in indexes if index not in known]


def row_digests(chunk: Chunk) -> tuple[Array, Array]:
    """Of each row without its label, and whether the row says more than its flags."""
    rows = list(zip(*[chunk.columns[name] for name in _CONTENT]))
    texts = (repr((row[0], row[1] or "", *row[2:])) for row in rows)
    return keys_of(texts), np.array([any(row[:6]) for row in rows], bool)


@dataclass(frozen=True)
class Overlap:
    """How the rows without an id compare with those of earlier imports."""

    digest: str
    same_as: Job | None
    numbers: set[int]  # the rows already imported
    rows: int


def _earlier_digests(job: Job) -> Array:
    parts = (
        FilePart.objects.filter(role=FilePart.Role.DIGESTS).exclude(job=job).values_list("data", flat=True)
    )
    return np.sort(np.frombuffer(b"".join(parts.iterator(100)), "<i8"))


def find_overlap(validated: Validated, job: Job, site_id: str) -> Overlap:
    parts = []
    for chunk in validated.good_chunks():
        if indexes := _without_id(chunk, site_id):
            chunk = chunk.only(indexes)
            codes = [{None: 0, "real": 1, "fake": 2}[label] for label in chunk.columns["label"]]
            parts.append((*row_digests(chunk), chunk.numbers, codes))
    if not parts:
        return Overlap("", None, set(), 0)
    digests, telling, numbers, labels = (np.concatenate(column) for column in zip(*parts))
    whole = hashlib.sha256(np.sort(digests ^ labels).tobytes()).hexdigest()
    same_as = Job.objects.filter(rows_digest=whole, state=Job.State.DONE).exclude(pk=job.pk).first()

    # The nth copy of a row is a repeat only if earlier imports had n copies.
    order = digests[telling].argsort(kind="stable")
    digests, numbers, earlier = digests[telling][order], numbers[telling][order], _earlier_digests(job)
    copy = np.arange(len(digests)) - digests.searchsorted(digests)
    repeated = copy < earlier.searchsorted(digests, "right") - earlier.searchsorted(digests)
    return Overlap(whole, same_as, set(numbers[repeated].tolist()), len(labels))
