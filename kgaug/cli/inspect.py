"""`tables` and `match`, which show what kgaug sees and record nothing."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Option

from kgaug.cli import options
from kgaug.cli.console import output, print_heading, print_json, print_table, printable, reporting, shortened
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.match.annotate import Annotation
    from kgaug.pipeline.inspecting import InspectedTable
    from kgaug.tables import Frame

_WORTH_SHOWING = 0.95  # a row whose roles are likelier than this is not listed
_WIDEST_CELL = 40


def tables(
    inputs: options.Inputs,
    kb: options.Kb = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    rows: Annotated[int, Option(min=0, metavar="N", help="How many records of each table to show.")] = 8,
    subject: options.Subject = "",
    profile: options.Profile = "",
    interpretations: options.Interpretations = None,
    patterns: options.Patterns = None,
    sites: options.Sites = None,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Show what each table is taken to say, and how sure that is."""
    results = options.workspace(folder, workers).tables(
        inputs,
        kb or (),
        profile=profile,
        subject=subject,
        sites=sites or (),
        interpretations=interpretations,
        patterns=patterns,
    )
    for shown in reporting(results):
        if json:
            print_json(_reading_record(shown))
        else:
            _print_reading(shown, rows)


def match(
    inputs: options.Inputs,
    kb: options.Kb = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    method: Annotated[str, Option(metavar="NAME", help=options.METHODS)] = "default",
    mappings: options.Mappings = None,
    interpretations: options.Interpretations = None,
    sssom: Annotated[Path | None, Option(metavar="FILE", help="Also write the columns' properties as SSSOM.")] = None,
    semtab: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write SemTab's cea.csv, cta.csv and cpa.csv.")
    ] = None,
    targets: Annotated[
        list[Path] | None, Option(metavar="PATH", help="SemTab's target files, or their folder.")
    ] = None,
    row_first: Annotated[bool, Option("--row-first", help="CEA files give the row before the column.")] = False,
    subject: options.Subject = "",
    profile: options.Profile = "",
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Annotate tables with entities, properties and a class. Nothing is written back."""
    from kgaug.match.semtab import Submission
    from kgaug.match.sssom import HeaderMapping, write_mappings
    from kgaug.workspace.outputs import require_free

    if targets and not semtab:
        raise UsageError("--targets needs --semtab, the folder for the answers")
    if sssom and mappings and sssom.resolve() == mappings.resolve():
        raise UsageError(f"{sssom} holds your own mappings; give --sssom another file")
    workspace = options.workspace(folder, workers)
    answers = [semtab / name for name in ("cea.csv", "cta.csv", "cpa.csv")] if semtab else []
    for file in filter(None, (sssom, *answers)):
        require_free(workspace.folder, file, [*inputs, *map(str, targets or ())], kb or ())
    results = workspace.match(
        inputs,
        kb or (),
        profile=profile,
        subject=subject,
        method=cast(Any, method),
        mappings=mappings,
        interpretations=interpretations,
    )
    aligned: set[HeaderMapping] = set()
    with ExitStack() as files:
        submission = files.enter_context(Submission(semtab, targets or (), row_first)) if semtab else None
        for annotation in reporting(results):
            if submission:
                submission.add(annotation)
            if json:
                print_json(_annotation_record(annotation))
            elif not submission:
                _print_annotation(annotation)
            for column, alignment in annotation.properties.items():
                aligned.add(
                    HeaderMapping(annotation.headers[column], alignment.iri, alignment.by, round(alignment.score, 2))
                )
    if sssom:
        with output(sssom, workspace) as out:
            write_mappings(aligned, out)


def _reading_record(shown: "InspectedTable") -> dict[str, object]:
    from msgspec.structs import replace

    reading, table = shown.reading, shown.reading.table
    frames = [
        {
            "headers": [header.text for header in frame.headers],
            "key": frame.key,
            "records": [[cell.text for cell in record.cells] for record in frame.records],
            "groups": [record.group and record.group.text for record in frame.records],
        }
        for frame in reading.frames
    ]
    about = {"file": shown.file, "table": table.index, "position": shown.position, "signature": reading.signature}
    kind = {"kind": reading.kind, "probability": round(reading.probability, 3)}
    around = {"subject": shown.subject, "headings": table.headings, "caption": table.caption, "titles": reading.titles}
    certainties = reading.structure.certainties
    uncertain = {row: of_row for row, of_row in certainties.items() if min(of_row) < _WORTH_SHOWING}
    structure = replace(reading.structure, probability=round(reading.probability, 3), certainties=uncertain)
    meaning = {"structure": structure, "interpretations": reading.interpretations}
    named = {"id": table.id} if table.id else {}
    return {**named, **about, **kind, **around, **meaning, "grid": table.texts, "frames": frames}


def _print_reading(shown: "InspectedTable", rows: int) -> None:
    from kgaug.interpret.sentences import region_in_words, shape_in_words

    reading, table = shown.reading, shown.reading.table
    numbered = "" if table.index is None else f"table {table.index}"
    name = table.id or numbered or table.role or "module"
    around = " › ".join(filter(None, (shown.subject, *table.headings, table.caption, *reading.titles)))
    print_heading(f"{shown.file}, {name}: {reading.kind}  {around}")
    print(f"  {shape_in_words(reading)}")
    for frame, meaning in zip(reading.frames, reading.interpretations, strict=True):
        for sentence in region_in_words(frame, meaning, shown.subject):
            print(f"  {printable(sentence)}")
        if rows:
            _print_frame(frame, rows, is_keyed=reading.kind == "relational")
    print()


def _print_frame(frame: "Frame", rows: int, is_keyed: bool) -> None:
    headers = [header.text for header in frame.headers]
    if is_keyed and frame.key is not None:
        headers[frame.key] = f"{headers[frame.key]} [key]".strip()
    lines = [[_on_one_line(cell.text) for cell in record.cells] for record in frame.records[:rows]]
    if any(record.group for record in frame.records):
        headers.insert(0, "[group]")
        for line, record in zip(lines, frame.records, strict=False):
            line.insert(0, _on_one_line(record.group.text) if record.group else "")
    print_table(headers, lines)
    if len(frame.records) > rows:
        print(f"… {len(frame.records):,} records")


def _annotation_record(annotation: "Annotation") -> dict[str, object]:
    links = sorted(annotation.cells.items())
    return {
        "id": annotation.id,
        "file": annotation.file,
        "table": annotation.table,
        "class": annotation.concept,
        "key_column": annotation.key_column,
        "properties": {str(column): alignment.iri for column, alignment in sorted(annotation.properties.items())},
        "cells": [[row, column, link.iri] for (row, column), link in links],
        "column_classes": {str(column): concept for column, concept in sorted(annotation.concepts.items())},
        "links": [{"score": round(link.score, 3), "reasons": link.reasons} for _, link in links],
    }


def _print_annotation(annotation: "Annotation") -> None:
    print_heading(f"{annotation.id}: {annotation.concept or 'no class'}")
    for column, alignment in sorted(annotation.properties.items()):
        header = annotation.headers[column]
        print(printable(f"column {column} ({header}): {alignment.iri}  {alignment.score:.2f}, by its {alignment.by}"))
    rows = []
    for (row, column), link in sorted(annotation.cells.items()):
        rows.append((row, column, link.iri, f"{link.score:.2f}", ", ".join(link.reasons)))
    if rows:
        print_table(["row", "column", "entity", "score", "reasons"], rows)
    print()


def _on_one_line(text: str) -> str:
    return shortened(text.replace("\n", " ⏎ "), _WIDEST_CELL)
