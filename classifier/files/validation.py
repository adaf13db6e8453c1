"""Reading a whole file before anything is done with it. The parsed rows wait on disk, not in memory."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Self

from django.conf import settings
from django.utils.translation import gettext as _

from classifier.files.reading import Chunk, Problem, Reader
from classifier.models.lead import PUBLIC_FIELDS


def _check_ids(chunk: Chunk, seen: dict[str, int], column: str) -> Chunk:
    """A row repeated whole is kept once; another row under the same id is a problem."""
    contents = list(map(hash, zip(*[chunk.columns[name] for name in PUBLIC_FIELDS])))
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
    def __init__(
        self, reader: Reader, progress: Callable[[int], None], keep_cells: bool, unique_ids: bool
    ) -> None:
        self.reader = reader
        self._spool = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
        while True:
            self._spool.seek(0)
            self._chunks = self.rows = self.bad_rows = self.repeats = 0
            seen: dict[str, int] = {}
            for chunk in reader.chunks():
                self.rows += (size := len(chunk.numbers))
                if unique_ids and (place := reader.places.get("external_id")) is not None:
                    chunk = _check_ids(chunk, seen, reader.table.names[place])
                self.repeats += size - len(chunk.numbers)
                self.bad_rows += len({problem.row for problem in chunk.problems})
                chunk.cells = chunk.cells if keep_cells else []
                pickle.dump(chunk, self._spool, pickle.HIGHEST_PROTOCOL)
                self._chunks += 1
                progress(self.rows)
            if not reader.should_read_again():
                break

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._spool.close()

    def chunks(self) -> Iterator[Chunk]:
        self._spool.seek(0)
        for _number in range(self._chunks):
            yield pickle.load(self._spool)

    def good_chunks(self) -> Iterator[Chunk]:
        return (chunk.only(chunk.good_indexes()) for chunk in self.chunks())

    def problems(self) -> Iterator[Problem]:
        if self.bad_rows:
            for chunk in self.chunks():
                yield from chunk.problems
