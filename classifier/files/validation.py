"""Reading a whole file before anything is done with it. The parsed rows wait on disk, not in memory."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from types import TracebackType
from typing import Self

from django.utils.translation import gettext as _

from classifier import scratch
from classifier.fields import PUBLIC_FIELDS
from classifier.files import Cell
from classifier.files.reading import Chunk, Problem, Reader


def _check_ids(chunk: Chunk, seen: dict[str, int], column: str) -> Chunk:
    """A row repeated whole is kept once; another row under the same id is a problem."""
    site_values = map(tuple, map(dict.values, chunk.columns["fields"]))
    fixed = [chunk.columns[name] for name in (*PUBLIC_FIELDS, "quantity_text")]
    contents = list(map(hash, zip(*fixed, site_values)))
    ids, repeats = chunk.columns["external_id"], set()
    for index in chunk.good_indexes():
        if not (key := ids[index]):
            continue
        if key not in seen:
            seen[key] = contents[index]
        elif seen[key] == contents[index]:
            repeats.add(index)
        else:
            cause = _("An earlier row has this id, with other content.")
            chunk.problems.append(Problem(chunk.numbers[index], column, key, cause))
    kept = chunk.only([index for index in range(len(ids)) if index not in repeats])
    kept.problems = sorted(chunk.problems, key=lambda problem: problem.row)
    return kept


class Validated:
    """Every row that holds something is the header, `left_out`, or among `rows`: good, bad or a repeat."""

    def __init__(
        self, reader: Reader, progress: Callable[[int], None], keep_cells: bool, unique_ids: bool
    ) -> None:
        self.reader = reader
        self._spool = scratch.file()
        self._keys: Mapping[str, str] = {}
        try:
            self._read(progress, keep_cells, unique_ids)
            while reader.should_read_again():
                self._read(progress, keep_cells, unique_ids)
        except BaseException:
            self._spool.close()
            raise
        self.left_out = len(reader.body.left_out)

    def _read(self, progress: Callable[[int], None], keep_cells: bool, unique_ids: bool) -> None:
        self._spool.seek(0)
        self._chunks = self.rows = self.bad_rows = self.noted_rows = self.repeats = 0
        seen: dict[str, int] = {}
        for whole in self.reader.chunks():
            chunk, cells = whole, whole.cells
            if unique_ids and (place := self.reader.places.get("external_id")) is not None:
                chunk = _check_ids(whole, seen, self.reader.table.names[place])
            bad = {problem.row for problem in chunk.problems}
            bad_cells = {number: row for number, row in zip(whole.numbers, cells) if number in bad}
            self.rows += len(whole.numbers)
            self.repeats += len(whole.numbers) - len(chunk.numbers)
            self.bad_rows += len(bad)
            self.noted_rows += len({note.row for note in chunk.notes} - bad)
            chunk.cells = chunk.cells if keep_cells else []
            pickle.dump((chunk, bad_cells), self._spool, pickle.HIGHEST_PROTOCOL)
            self._chunks += 1
            progress(self.rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._spool.close()

    def change_keys(self, keys: Mapping[str, str]) -> None:
        """For site fields that were read before they were created, and so before they had their keys."""
        self._keys = keys
        self.reader.site_fields = tuple(
            replace(own, key=keys.get(own.key, own.key)) for own in self.reader.site_fields
        )

    def _stored(self) -> Iterator[tuple[Chunk, dict[int, list[Cell]]]]:
        self._spool.seek(0)
        for _number in range(self._chunks):
            yield pickle.load(self._spool)

    def chunks(self) -> Iterator[Chunk]:
        for chunk, _bad_cells in self._stored():
            if keys := self._keys:
                chunk.columns["fields"] = [
                    {keys.get(key, key): text for key, text in own.items()} for own in chunk.columns["fields"]
                ]
            yield chunk

    def good_chunks(self) -> Iterator[Chunk]:
        return (chunk.only(chunk.good_indexes()) for chunk in self.chunks())

    def bad(self) -> Iterator[tuple[list[Cell], list[Problem]]]:
        """Each bad row's cells, and what is wrong with it."""
        for chunk, cells in self._stored() if self.bad_rows else ():
            for number, problems in groupby(chunk.problems, lambda problem: problem.row):
                yield cells[number], list(problems)

    def problems(self) -> Iterator[Problem]:
        return (problem for _cells, problems in self.bad() for problem in problems)
