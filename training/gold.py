"""The English matching benchmarks: their tables, and scores against their gold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kgaug.interpret import HAS_RECORDS, Knowledge, Reading, read
from kgaug.match import MatchContext
from kgaug.match.annotate import Annotation
from kgaug.tables import Table
from kgaug.tables.grid import grid_of
from training import datasets

SETS = ("t2dv2", "toughtables-dbpedia", "250wt", "limaye")
RDFS_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_COVERED = 0.5  # the share of a table's entities that the KB must have, for its class and properties to be asked for

Labels = dict[str, Any]  # one line of a set's `gold.jsonl.xz`


@dataclass(frozen=True)
class GoldTable:
    source: str  # the set
    group: str  # copies of one table share it, across sets too
    reading: Reading
    context: MatchContext
    labels: Labels


@dataclass(frozen=True)
class Comparison:
    """The answers to one task, each with its table's id."""

    said: set[tuple[object, ...]] = field(default_factory=set)
    true: set[tuple[object, ...]] = field(default_factory=set)


def tables(
    data: Path, knowledge: Knowledge, sources: Sequence[str] = SETS, wanted: Callable[[Labels], object] = bool
) -> Iterator[GoldTable]:
    """Read the tables whose labels are `wanted`."""
    for source in sources:
        folder = data / "en" / source
        contents, golds = datasets.json_lines(folder / "tables.jsonl.xz"), datasets.json_lines(folder / "gold.jsonl.xz")
        for content, labels in zip(contents, golds, strict=True):
            if wanted(labels):
                reading = read(Table(0, grid_of(content["rows"]), plain=True, id=content["id"]), knowledge, HAS_RECORDS)
                context = MatchContext(text=content.get("pageTitle", ""))
                yield GoldTable(source, content.get("family", content["id"]), reading, context, labels)


def typed_entities(data: Path) -> set[str]:
    return set(datasets.text(data / "en/dbpedia-2014-kb/typed-entities.txt.xz").split("\n"))


def compared(answers: Iterable[tuple[GoldTable, Annotation]], present: set[str]) -> dict[str, Comparison]:
    """Compare T2Dv2's rows, properties and classes, and the cells of each other set.

    Gold that is not `present` in the KB is not asked for, but a namesake in its place is wrong.
    """
    tasks: dict[str, Comparison] = defaultdict(Comparison)
    for table, answer in answers:
        if table.source == "t2dv2":
            _compare_t2d(table.labels, answer, present, tasks)
        else:
            _compare_cells(table.labels, answer, present, tasks[table.source])
    return tasks


def _compare_t2d(labels: Labels, answer: Annotation, present: set[str], tasks: dict[str, Comparison]) -> None:
    name = answer.id
    rows = {(name, row, iri) for row, _, iri in labels["cells"]}
    absent = {row for row in rows if row[2] not in present}
    is_covered = bool(rows) and len(rows - absent) >= _COVERED * len(rows)
    tasks["rows"].true.update(rows - absent)
    if is_covered:
        properties = labels["properties"].items()
        tasks["properties"].true.update((name, int(column), iri) for column, iri in properties if iri != RDFS_LABEL)
        tasks["classes"].true.add((name, labels["class"]))
    if not answer.concept:
        return
    keys = {(name, row, link.iri) for (row, column), link in answer.cells.items() if column == answer.key_column}
    tasks["rows"].said.update(keys - absent)
    if is_covered or not labels["class"]:
        tasks["properties"].said.update((name, column, aligned.iri) for column, aligned in answer.properties.items())
        tasks["classes"].said.add((name, answer.concept))


def _compare_cells(labels: Labels, answer: Annotation, present: set[str], task: Comparison) -> None:
    """A cell may have several right IRIs, for which the first stands."""
    for row, column, *iris in labels["cells"]:
        link, is_asked = answer.cells.get((row, column)), not present.isdisjoint(iris)
        if is_asked:
            task.true.add((answer.id, row, column, iris[0]))
        if link and link.iri not in iris:
            task.said.add((answer.id, row, column, link.iri))
        elif link and is_asked:
            task.said.add((answer.id, row, column, iris[0]))
