"""The English matching benchmarks: their tables, and scores against their gold."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgaug.interpret import HAS_RECORDS, Knowledge, Reading, read
from kgaug.match import MatchContext
from kgaug.match.annotate import Annotation
from kgaug.tables import Table
from kgaug.tables.grid import grid_of
from training import datasets
from training.learning import f1

SETS = ("t2dv2", "toughtables-dbpedia", "250wt", "limaye")
_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"


@dataclass(frozen=True)
class Case:
    source: str
    group: str  # copies of one table share it, across sets too
    reading: Reading
    context: MatchContext
    gold: dict[str, Any]


def cases(
    data: Path, knowledge: Knowledge, sources: Sequence[str] = SETS, wanted: Callable[[Any], object] = bool
) -> Iterator[Case]:
    """Yield the tables whose gold is `wanted`."""
    for source in sources:
        tables, golds = (datasets.json_lines(data / "en" / source / f"{name}.jsonl.xz") for name in ("tables", "gold"))
        for table, gold in (pair for pair in zip(tables, golds, strict=True) if wanted(pair[1])):
            reading = read(Table(0, grid_of(table["rows"]), plain=True, id=table["id"]), knowledge, HAS_RECORDS)
            yield Case(
                source, table.get("family", table["id"]), reading, MatchContext(text=table.get("pageTitle", "")), gold
            )


def typed_entities(data: Path) -> set[str]:
    return set(datasets.text(data / "en/dbpedia-2014-kb/typed-entities.txt.xz").split("\n"))


def scores(answers: Sequence[tuple[Case, Annotation]], present: set[str]) -> dict[str, float]:
    """Return F1 for T2Dv2's rows, properties and classes, and for the cells of Tough Tables and 250WT."""
    return {task: f1(*pair) for task, pair in compared(answers, present).items()}


def compared(answers: Sequence[tuple[Case, Annotation]], present: set[str]) -> Mapping[str, tuple[set[Any], set[Any]]]:
    """Return what was said and what is true. Gold that the KB lacks is not asked for, but a namesake is wrong."""
    tasks: dict[str, tuple[set[Any], set[Any]]] = {}

    def add(task: str, side: int, name: str, found: Any) -> None:  # noqa: ANN401
        tasks.setdefault(task, (set(), set()))[side].update((name, *each) for each in found)

    for case, answer in answers:
        name, gold = answer.id, case.gold
        if case.source == "t2dv2":
            rows = {(row, iri) for row, _, iri in gold["cells"]}
            wanted = {row for row in rows if row[1] in present}
            covered = bool(rows) and 2 * len(wanted) >= len(rows)
            add("rows", 1, name, wanted)
            if covered:
                add("properties", 1, name, (pair for pair in gold["properties"].items() if pair[1] != _LABEL))
                add("classes", 1, name, [(gold["class"],)])
            if answer.concept:
                keys = {(row, link.iri) for (row, column), link in answer.cells.items() if column == answer.key_column}
                add("rows", 0, name, keys - (rows - wanted))
                if covered or not gold["class"]:
                    add("properties", 0, name, ((str(column), each.iri) for column, each in answer.properties.items()))
                    add("classes", 0, name, [(answer.concept,)])
            continue
        for row, column, *iris in gold["cells"]:
            link, asked = answer.cells.get((row, column)), bool(present.intersection(iris))
            add(case.source, 1, name, [(row, column, iris[0])] if asked else [])
            if link and (asked or link.iri not in iris):
                add(case.source, 0, name, [(row, column, iris[0] if link.iri in iris else link.iri)])
    return tasks
