"""Comparing rows with their stored leads: three ways where an export says what the lead was, or else two."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from classifier.fields import BY_NAME, Field, Type
from classifier.files import lead_cells
from classifier.files.reading import Chunk
from classifier.files.references import Reference
from classifier.models import LabelAction, Lead
from classifier.models.derivation import GIVEN
from classifier.services.transfer.differences import Change, Difference, Fate
from classifier.services.transfer.matching import Matcher, Matches, said_in

# Why a cell that differs is no change. These too are counts of a `Tally`, but of rows that are in another.
_NEWER, _RESPELT, _BLANK_LABEL = "newer", "respelt", "blank_labels"
_LABELLED_BY = "label_action__source"


@dataclass(frozen=True)
class Comparison:
    differences: list[Difference]
    remarks: Counter[str]


class _Cell(NamedTuple):
    """A cell that does not say what its lead does."""

    place: int  # of its row in the chunk
    field: Field
    stored: str
    in_file: str
    lead: Mapping[str, Any] = {}

    @property
    def was_never_sent(self) -> bool:
        return bool(self.field.key) and self.field.key not in self.lead["fields"]


_Judged = Iterator[tuple[_Cell, str]]


def _differing(chunk: Chunk, fields: Sequence[Field], matches: Matches, *also: str) -> Iterator[_Cell]:
    if not (fields and matches.leads):
        return
    names = {name for field in fields for name in lead_cells.names_behind(field)}
    found = Lead.objects.filter(pk__in=matches.leads.values()).values("id", *names, *also)
    by_id = {lead["id"]: lead for lead in found}
    leads = {index: by_id[lead_id] for index, lead_id in matches.leads.items() if lead_id in by_id}
    for field in fields:
        behind, indexes = lead_cells.names_behind(field), list(leads)
        if field.key or field.name not in GIVEN:  # equal values need not be spelt out to be compared
            indexes = sorted(
                {i for name in behind for i, lead in leads.items() if lead[name] != chunk.columns[name][i]}
            )
        stored = lead_cells.stated(lead_cells.columns_of([leads[i] for i in indexes], behind), field)
        for index, ours, theirs in zip(indexes, stored, said_in(chunk, indexes, field, matches.exported)):
            if ours != theirs:
                yield _Cell(index, field, ours, theirs, leads[index])


@dataclass(frozen=True)
class Merger:
    matcher: Matcher
    labels_only: bool
    is_csv: bool

    def _three_ways(self, cell: _Cell, exported: Reference) -> str:
        if exported.stated(cell.field, cell.in_file):
            return _NEWER
        # A field that the site added after the export is in no checksum.
        if not (exported.stated(cell.field, cell.stored) or cell.was_never_sent):
            return Fate.CONFLICT
        return _RESPELT if self.is_csv and lead_cells.is_respelt(cell.stored, cell.in_file) else Fate.CHANGED

    def _two_ways(self, cell: _Cell) -> str:
        if cell.field.type == Type.LABEL and not cell.in_file:
            return _BLANK_LABEL
        return Fate.CONFLICT if self.labels_only and cell.stored else Fate.CHANGED

    def _of_identified(self, chunk: Chunk, matches: Matches) -> _Judged:
        for cell in _differing(chunk, self.matcher.fields, matches):
            exported, name = matches.exported.get(cell.place), lead_cells.column_of(cell.field)
            if exported and exported.encoded:
                yield cell, self._three_ways(cell, exported)
            elif name in GIVEN and chunk.columns[name][cell.place] == cell.lead[name]:
                continue  # the same flag, given on one side and derived on the other
            elif cell.in_file or name != "external_id":
                yield cell, self._two_ways(cell)

    def _of_repeats(self, chunk: Chunk, repeats: dict[int, int]) -> _Judged:
        """A repeat says what it said before, so all that it can bring is a label or a field that is new."""
        fields = [field for field in self.matcher.fields if field.key or field.type == Type.LABEL]
        for cell in _differing(chunk, fields, Matches(repeats, {}), _LABELLED_BY):
            if cell.field.key:
                yield cell, Fate.CHANGED if cell.was_never_sent else _NEWER
            elif cell.stored and cell.in_file and cell.lead[_LABELLED_BY] != LabelAction.Source.IMPORT:
                yield cell, Fate.CONFLICT
            else:
                yield cell, self._two_ways(cell)

    def _of_missing(self, chunk: Chunk, matches: Matches) -> _Judged:
        for index, edits in self.matcher.edits(chunk, matches.deleted).items():
            yield from ((_Cell(index, field, "", text), Fate.CONFLICT) for field, text in edits.items())
        if self.labels_only:
            for index, label in enumerate(chunk.columns["label"]):
                if index not in matches.leads and index not in matches.exported:
                    yield _Cell(index, BY_NAME["label"], "", label or ""), Fate.UNKNOWN

    def compare(self, chunk: Chunk, matches: Matches, repeats: dict[int, int]) -> Comparison:
        """`repeats` gives the leads of the rows that an earlier import stored without an id."""
        changes: dict[int, list[Change]] = defaultdict(list, {index: [] for index in matches.deleted})
        remarks = set()
        judged = chain(
            self._of_identified(chunk, matches),
            self._of_repeats(chunk, repeats),
            self._of_missing(chunk, matches),
        )
        for (index, field, stored, in_file, _lead), fate in judged:
            if isinstance(fate, Fate):
                values = lead_cells.values_for(chunk.columns, index, field, in_file)
                changes[index].append(Change(lead_cells.column_of(field), stored, in_file, fate, values))
            else:
                remarks.add((index, fate))
        leads, ids = matches.leads | repeats, chunk.columns["external_id"]
        reasons = chunk.columns["reason"] if self.labels_only else [""] * len(ids)
        differences = [
            Difference(chunk.numbers[index], ids[index], leads.get(index), tuple(found), reasons[index])
            for index, found in sorted(changes.items())
        ]
        return Comparison(differences, Counter(remark for _index, remark in remarks))
