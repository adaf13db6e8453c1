"""Which stored lead each row of a file is: the one it was exported from, or else the one with its id."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from classifier.fields import BY_NAME, FIELDS, Field
from classifier.files import lead_cells, references
from classifier.files.headers import REFERENCE
from classifier.files.reading import Chunk
from classifier.files.references import Reference
from classifier.files.validation import Validated
from classifier.models import Lead, Settings, sql
from classifier.models.derivation import GIVEN


@dataclass(frozen=True)
class Matches:
    """By the index of a chunk's row."""

    leads: dict[int, int]
    exported: dict[int, Reference]

    @property
    def deleted(self) -> dict[int, Reference]:
        return {index: found for index, found in self.exported.items() if index not in self.leads}


def _lead_ids(column: str, wanted: Iterable[Any]) -> dict[Any, int]:
    found: dict[Any, int] = {}
    for some in sql.chunks(wanted):
        among = f"{column} IN ({sql.marks(len(some))})"
        found.update(sql.rows(f"SELECT {column}, id FROM {Lead._meta.db_table} WHERE {among}", *some))
    return found


def said_in(chunk: Chunk, indexes: Sequence[int], field: Field, exported: dict[int, Reference]) -> list[str]:
    """As `lead_cells.stated`, of some rows. A derived flag's cell says something only if it was edited."""
    columns = {name: [chunk.columns[name][i] for i in indexes] for name in lead_cells.names_behind(field)}
    said = lead_cells.stated(columns, field)
    if exported and not field.key and field.name in GIVEN:
        is_filled = chunk.columns[f"{field.name}_filled"]
        for place, (index, word) in enumerate(zip(indexes, lead_cells.texts(columns, field))):
            if word and is_filled[index] and (reference := exported.get(index)) and reference.encoded:
                said[place] = "" if reference.derived(field, word) else word
    return said


class Matcher:
    def __init__(self, validated: Validated, may_restore: bool) -> None:
        """With `may_restore`, an export none of whose leads is left is taken for a file of new ones."""
        self._validated, self._site_id = validated, Settings.load().site_id
        reader = validated.reader
        self.fields = (*(field for field in FIELDS if field.name in reader.places), *reader.site_fields)
        self.is_export = REFERENCE in reader.places
        self._copies: set[int] = set()
        self._is_restoring = False
        if self.is_export:
            claims = Counter(
                reference.lead_id
                for chunk in validated.good_chunks()
                for reference in self.exported(chunk).values()
            )
            if may_restore and not any(_lead_ids("id", some) for some in sql.chunks(claims)):
                self._is_restoring = True
            elif contested := {lead_id for lead_id, count in claims.items() if count > 1}:
                self._copies = set(self._copies_among(contested))

    def exported(self, chunk: Chunk) -> dict[int, Reference]:
        """The rows that stand for this site's own leads."""
        if not self.is_export:
            return {}
        found = {
            index: reference
            for index, reference in enumerate(map(references.parse, chunk.columns[REFERENCE]))
            if reference and reference.site_id == self._site_id and chunk.numbers[index] not in self._copies
        }
        if not self._is_restoring:
            return found
        # A lead that is back under its id may have changed since, like any other.
        ids = chunk.columns["external_id"]
        back = _lead_ids("external_id", filter(None, map(ids.__getitem__, found)))
        return {index: reference for index, reference in found.items() if ids[index] in back}

    def edits(self, chunk: Chunk, exported: dict[int, Reference]) -> dict[int, dict[Field, str]]:
        """What each of these rows says that its lead did not when it was exported."""
        edits: dict[int, dict[Field, str]] = {index: {} for index in exported}
        for field in self.fields:
            for (index, reference), text in zip(
                exported.items(), said_in(chunk, list(exported), field, exported)
            ):
                if reference.encoded and not reference.stated(field, text):
                    edits[index][field] = text
        return edits

    def _copies_among(self, contested: set[int]) -> Iterator[int]:
        """People copy a row to start a new lead. The one least edited is the exported lead's own."""
        rivals: dict[int, list[tuple[bool, int, int]]] = defaultdict(list)
        for chunk in self._validated.good_chunks():
            exported = {i: found for i, found in self.exported(chunk).items() if found.lead_id in contested}
            for index, edits in self.edits(chunk, exported).items():
                rank = BY_NAME["external_id"] in edits, len(edits), chunk.numbers[index]
                rivals[exported[index].lead_id].append(rank)
        for rows in rivals.values():
            yield from (number for _has_new_id, edits, number in sorted(rows)[1:] if edits)

    def match(self, chunk: Chunk) -> Matches:
        ids: Sequence[str] = chunk.columns["external_id"]
        exported, by_id = self.exported(chunk), _lead_ids("external_id", filter(None, ids))
        leads = {index: by_id[key] for index, key in enumerate(ids) if key in by_id}
        stored = _lead_ids("id", {reference.lead_id for reference in exported.values()})
        leads |= {index: found.lead_id for index, found in exported.items() if found.lead_id in stored}
        return Matches(leads, exported)

    def unidentified(self) -> Iterator[Chunk]:
        """The rows that have neither an id nor an exported lead."""
        for chunk in self._validated.good_chunks():
            ids = chunk.columns["external_id"]
            exported = {} if all(ids) else self.exported(chunk)
            if indexes := [index for index, key in enumerate(ids) if not key and index not in exported]:
                yield chunk.only(indexes)
