"""Annotations in the files of the SemTab challenge."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import Self

from kgaug.errors import InputError
from kgaug.match.annotate import Annotation
from kgaug.sources import list_files

_PLACES = {"cea": 2, "cta": 1, "cpa": 2}  # how many numbers follow the table's id


class Submission:
    """Writes `cea.csv`, `cta.csv` and `cpa.csv`. With target files, it answers what they ask and no more."""

    def __init__(self, folder: Path, targets: Sequence[Path] = (), row_first: bool = False) -> None:
        self._folder, self._row_first = folder, row_first
        self._targets = dict(_read_targets(file) for path in targets for file in list_files(path))

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._files = ExitStack()
        opened = {
            task: (self._folder / f"{task}.csv").open("w", encoding="utf-8", newline="")
            for task in self._targets or _PLACES
        }
        self._writers = {
            task: csv.writer(self._files.enter_context(file), quoting=csv.QUOTE_ALL) for task, file in opened.items()
        }
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def add(self, annotation: Annotation) -> None:
        name = PurePath(annotation.file).stem if annotation.id == f"{annotation.file}#0" else annotation.id
        for task, places, iri in self._answers(annotation):
            target = (name, *map(str, places))
            if task in self._writers and (not self._targets or target in self._targets[task]):
                self._writers[task].writerow([*target, iri])

    def _answers(self, annotation: Annotation) -> Iterator[tuple[str, tuple[object, ...], str]]:
        for (row, column), link in sorted(annotation.cells.items()):
            yield "cea", (row, column) if self._row_first else (column, row), link.iri
        for column, concept in sorted(annotation.concepts.items()):
            yield "cta", (column,), concept
        for column, aligned in sorted(annotation.properties.items()):
            yield "cpa", (annotation.key_column, column), aligned.iri


def _read_targets(file: Path) -> tuple[str, set[tuple[str, ...]]]:
    task = next((task for task in _PLACES if task in file.name.lower()), None)
    if not task:
        raise InputError(f"{file}: the name of a target file must hold CEA, CTA or CPA")
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return task, {tuple(field.strip() for field in row[: _PLACES[task] + 1]) for row in csv.reader(lines)}
