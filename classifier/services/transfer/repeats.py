"""Telling which rows without an id came before, by the digests that earlier imports left."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from classifier.bayes import Array
from classifier.evidence.flags import FLAGS
from classifier.evidence.kinds.records import keys_of
from classifier.evidence.sets import among, distinct
from classifier.fields import PUBLIC_FIELDS
from classifier.files.reading import Chunk
from classifier.models import FilePart, Job, Lead, sql
from classifier.models.site_fields import site_fields
from classifier.services.jobs import stored_files
from classifier.services.jobs.records.imports import ImportOutcome

# Stored digests depend on this order. Any other field counts only in rows that give it a value.
_WORDS = ("product", "details", "quantity", "phone", "company", "posted_at")
_LATER = [
    name
    for name in (*PUBLIC_FIELDS, "quantity_text")
    if name not in ("external_id", "label", *_WORDS, *FLAGS)
]
_RECORD = np.dtype([("digest", "<i8"), ("lead", "<i8")])
_LABEL_CODES = {None: 0, "real": 1, "fake": 2}
_SHARED_RUNS = 0.4


def digests(chunk: Chunk, keys: Sequence[str]) -> Array:
    """Of each row without its label. `keys` are those of the site's fields that count."""
    columns = dict(chunk.columns)
    columns["details"] = [text or "" for text in columns["details"]]
    texts = list(map(repr, zip(*[columns[name] for name in (*_WORDS, *FLAGS)])))
    others = {name: columns[name] for name in _LATER}
    others |= {key: [own.get(key) for own in columns["fields"]] for key in sorted(keys)}
    for name, column in others.items():
        if any(column) or 0 in column:
            texts = [text if v in (None, "") else f"{text}{name}={v!r}" for text, v in zip(texts, column)]
    return keys_of(texts)


def _are_telling(chunk: Chunk, keys: Sequence[str]) -> list[bool]:
    """Flags, categories and counts are shared by many leads. Words and ids are not."""
    ids = [field.key for field in site_fields() if field.links and field.key in keys]
    columns = [chunk.columns[name] for name in _WORDS]
    columns += [[own.get(key) for own in chunk.columns["fields"]] for key in ids]
    return list(map(any, zip(*columns)))


def remember(job: Job, row_digests: Array, lead_ids: Sequence[int]) -> None:
    records = np.empty(len(lead_ids), _RECORD)
    records["digest"], records["lead"] = row_digests, lead_ids
    stored_files.store_blocks(job, FilePart.Role.DIGESTS, [records.tobytes()])


def _pairs(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """The places of equal values: the nth copy in one goes with the nth copy in the other."""
    our_order, their_order = ours.argsort(kind="stable"), theirs.argsort(kind="stable")
    ours, theirs = ours[our_order], theirs[their_order]
    partner = theirs.searchsorted(ours) + np.arange(len(ours)) - ours.searchsorted(ours)
    found = partner < theirs.searchsorted(ours, "right")
    return our_order[found], their_order[partner[found]]


def _runs(rows: Array, length: int) -> Array:
    """A key for each distinct stretch of so many rows."""
    keys = np.zeros(len(rows) - length + 1, np.int64)
    for start in range(length):
        keys = keys * 1_000_003 + rows[start : start + len(keys)]
    return distinct(keys)


def resemble(ours: Array, theirs: Array) -> bool:
    """Whether two files' digests are too alike for two batches of leads, however few kinds of row they hold.

    Either they hold nearly the same rows, where chance leaves a difference of about the root of their
    number; or they share many stretches of rows, each too long to recur by chance.
    """
    size = max(len(ours), len(theirs))
    if size - len(_pairs(ours, theirs)[0]) <= math.sqrt(size) / 2:
        return True
    shares = np.unique(theirs, return_counts=True)[1] / len(theirs)
    bits_in_a_row = -math.log2(shares @ shares)
    length = math.ceil((math.log2(size) + 5) / max(bits_in_a_row, 0.1))
    if 2 * length > min(len(ours), len(theirs)):
        return False
    shorter, longer = (_runs(rows, length) for rows in sorted((ours, theirs), key=len))
    return bool(among(shorter, longer).mean() >= _SHARED_RUNS)


@dataclass(frozen=True)
class _Earlier:
    records: Array
    is_remainder: bool  # it left out the rows that a still earlier import had stored


def _earlier_imports(job: Job) -> dict[tuple[str, ...], list[_Earlier]]:
    """By the site's fields that their digests cover."""
    parts, blocks = FilePart.objects.filter(role=FilePart.Role.DIGESTS).exclude(job=job), defaultdict(list)
    for job_id, data in parts.order_by("id").values_list("job", "data").iterator(100):
        blocks[job_id].append(data)
    found = defaultdict(list)
    for earlier in Job.objects.filter(pk__in=parts.values("job")).order_by("id").only("outcome"):
        outcome = earlier.outcome_as(ImportOutcome)
        if data := b"".join(blocks[earlier.pk]):
            found[outcome.field_keys].append(_Earlier(np.frombuffer(data, _RECORD), outcome.overlap > 0))
    return found


def _candidates(rows: Array, telling: Array, imports: list[_Earlier]) -> Array:
    """A telling row may repeat any earlier one; any other only one of a file that resembles its own."""
    records = np.concatenate([earlier.records for earlier in imports])
    chosen, common = among(records["digest"], rows[telling]), distinct(rows[~telling])
    if len(common):
        alike = [
            among(earlier.records["digest"], common).any() and resemble(rows, earlier.records["digest"])
            for earlier in imports
        ]
        related = [any(alike) and (is_alike or one.is_remainder) for is_alike, one in zip(alike, imports)]
        chosen |= np.repeat(np.array(related), [len(earlier.records) for earlier in imports])
    return records[chosen]


def _still_stored(records: Array) -> tuple[Array, Array]:
    """The records whose leads have not been deleted, and the codes of their labels."""
    labels: dict[int, str | None] = {}
    for ids in sql.chunks(records["lead"].tolist()):
        select = f"SELECT id, label FROM {Lead._meta.db_table} WHERE id IN ({sql.marks(len(ids))})"
        labels.update(sql.rows(select, *ids))
    records = records[np.isin(records["lead"], list(labels))]
    return records, np.array([_LABEL_CODES[labels[key]] for key in records["lead"].tolist()], np.int64)


def _pair_off(leads: Array, rows: Array, labels: Array, records: Array) -> None:
    """Fill in `leads`. Among equal rows, those with equal labels go together first."""
    records, stored_labels = _still_stored(records)
    for ours, theirs in ((rows ^ labels, records["digest"] ^ stored_labels), (rows, records["digest"])):
        open_rows, free = np.flatnonzero(leads == 0), np.flatnonzero(~np.isin(records["lead"], leads))
        our_places, their_places = _pairs(ours[open_rows], theirs[free])
        leads[open_rows[our_places]] = records["lead"][free[their_places]]


@dataclass(frozen=True)
class Overlap:
    """How the rows without an id compare with those of earlier imports."""

    leads: dict[int, int] = field(default_factory=dict)  # by row number, the lead that it was stored as
    is_whole: bool = False  # every row came before
    same_as: int | None = None  # the import that had just these rows, with these labels or with none
    digest: str = ""


def _whole_digest(rows: Array) -> str:
    return hashlib.sha256(np.sort(rows).tobytes()).hexdigest()


def find_overlap(chunks: Iterable[Chunk], job: Job, keys: tuple[str, ...]) -> Overlap:
    """`chunks` hold the rows that nothing else identifies, and `keys` are their site fields'."""
    earlier = {
        covered: found for covered, found in _earlier_imports(job).items() if set(covered) <= set(keys)
    }
    numbers, codes = [], []
    parts: dict[tuple[str, ...], list[Array]] = {covered: [] for covered in (keys, *earlier)}
    telling: dict[tuple[str, ...], list[bool]] = {covered: [] for covered in earlier}
    for chunk in chunks:
        numbers += chunk.numbers
        codes += [_LABEL_CODES[label] for label in chunk.columns["label"]]
        for covered, part in parts.items():
            part.append(digests(chunk, covered))
        for covered, flags in telling.items():
            flags += _are_telling(chunk, covered)
    if not numbers:
        return Overlap()
    rows = {covered: np.concatenate(part) for covered, part in parts.items()}
    labels, leads = np.array(codes, np.int64), np.zeros(len(numbers), np.int64)
    for covered in sorted(earlier, key=len, reverse=True):
        records = _candidates(rows[covered], np.array(telling[covered]), earlier[covered])
        _pair_off(leads, rows[covered], labels, records)
    whole, same_as = _whole_digest(rows[keys] ^ labels), None
    if leads.all():
        same = Job.objects.filter(rows_digest__in=[whole, _whole_digest(rows[keys])], state=Job.State.DONE)
        same_as = same.order_by("id").values_list("id", flat=True).first()
    paired = {number: lead_id for number, lead_id in zip(numbers, leads.tolist()) if lead_id}
    return Overlap(paired, bool(leads.all()), same_as, whole)
