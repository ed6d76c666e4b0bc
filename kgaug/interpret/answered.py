"""A language model's answer, fitted to a table: the one that it saw, a later form of that, or another of its kind.

Only what the two tables share is carried over. Row numbers stay behind, and so does all that a title may have decided.
"""

import re
from collections.abc import Callable, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from kgaug.identity import digest
from kgaug.interpret.decide import OWN_GROUP, OWN_HEADER
from kgaug.interpret.model import Pin, Reading, RegionPin
from kgaug.interpret.region import titles_of
from kgaug.interpret.reviewed import Outline, ReviewedPin, outlines_of
from kgaug.structure import Structure
from kgaug.structure.model import RECORD_SHAPES
from kgaug.tables import Table
from kgaug.values import fold

_CARRIED = 0.97  # the chance that an answer which is right of one table is right of another with its headers
_FIGURES = re.compile(r"\d+")

ReadAs = Callable[[Pin], Reading]


def as_seen(reading: Reading) -> tuple[Outline, ...]:
    """Describe a table, read as an answer says, so that the answer can be fitted to others."""
    titles, layout = _titles_key(reading), _layout_key(reading.table)
    return tuple(replace(each, titles=titles, layout=layout) for each in outlines_of(reading))


def is_as_seen(answer: ReviewedPin, table: Table) -> bool:
    """Tell whether this is the table that was asked about, with its rows as they stood."""
    return answer.is_own and all(each.layout == _layout_key(table) for each in answer.outlines[:1])


def stands_by(words: str, table: Table) -> bool:
    """Tell whether some words stand in a table or over it."""
    wanted = fold(words)
    around = *table.headings, table.caption, table.lead, table.owner
    texts = (*around, *(cell.text for row in table.grid for cell in row))
    return bool(wanted) and any(wanted in fold(text) for text in texts)


def with_answer(own: Reading, pins: Sequence[ReviewedPin], read_as: ReadAs) -> tuple[Reading, list[ReviewedPin]]:
    """Give a table the structure of the last answer among its pins, and put that answer in the table's own numbers.

    `own` is kgaug's reading. An answer that does not fit the table is left out.
    """
    answers, of_people = [each for each in pins if each.by_model], [each for each in pins if not each.by_model]
    answer = answers[-1] if answers else None
    if not answer or not answer.outlines or not answer.pin.structure:  # it says no more than that there is nothing
        return own, answers[-1:] + of_people
    said, seen, confidence = answer.pin.structure, answer.outlines[0], answer.pin.confidence
    if is_as_seen(answer, own.table):
        reading = read_as(Pin(said))
        regions = [replace(answer.pin.of_region(frame.start), start=frame.start) for frame in reading.frames]
    elif restructured := _restructured(own, said, seen, read_as):
        reading, regions = restructured, answer.regions_of(restructured)
        confidence *= _CARRIED
    else:
        return own, of_people
    carried = tuple(_carried(region, reading, seen, answer.is_own) for region in regions)
    fitted = ReviewedPin(Pin(interpretations=carried, confidence=round(confidence, 3)), by_model=True)
    return replace(reading, signature=own.signature), [fitted, *of_people]


def _restructured(own: Reading, said: Structure, seen: Outline, read_as: ReadAs) -> Reading | None:
    """Give a table the shape of an answer, if it then has the headers that the answer had."""
    decided = own.structure
    has_same_cells = decided.cells == said.cells or bool(said.cells_by_row)  # irregular rows are kgaug's to decide
    if (decided.shape, decided.stub) == (said.shape, said.stub) and has_same_cells and _has_headers(own, seen):
        return replace(own, structure=replace(decided, probability=1.0))
    if said.shape not in RECORD_SHAPES and (said.cells_by_row or len(said.cells) != len(own.table.grid[0])):
        return None
    # Its notes and sections are its own. Its headers are where kgaug found them, or else where the answer's stood.
    for titles, headers in ((decided.titles, decided.headers if said.headers else ()), (said.titles, said.headers[:1])):
        reading = read_as(
            Pin(replace(said, titles=titles, headers=headers, groups=decided.groups, notes=decided.notes))
        )
        if _has_headers(reading, seen):
            return reading
    return None


def _carried(said: RegionPin, reading: Reading, seen: Outline, is_own: bool) -> RegionPin:
    """Return what an answer says of a region, without what kgaug must decide anew for this table."""
    table, has_same_titles = reading.table, _titles_key(reading) == seen.titles
    is_subject_here = is_own and (not said.subject or stands_by(said.subject, table))
    if not has_same_titles or not (is_subject_here or said.about == "none"):  # a book's box is on its author's page too
        said = replace(said, about=UNSET, subject="")
    if not has_same_titles:  # the same headers stand under 导演作品 and under 参演作品
        return replace(said, pattern=UNSET, relation=UNSET, measure=UNSET, holds=UNSET)
    if said.relation and said.relation not in (OWN_HEADER, OWN_GROUP) and not stands_by(said.relation, table):
        said = replace(said, relation=UNSET)
    if said.measure and not stands_by(said.measure, table):
        said = replace(said, measure=UNSET)
    return said


def _has_headers(reading: Reading, seen: Outline) -> bool:
    return bool(reading.frames) and outlines_of(reading)[0].headers == seen.headers


def _titles_key(reading: Reading) -> str:
    return _key([title.text for title in titles_of(reading)])


def _layout_key(table: Table) -> str:
    """It changes when a row or a column comes, goes or moves, and seldom when a value changes."""
    firsts = [next((cell.text for cell in row if cell.text), "") for row in table.grid]
    return digest(_key(firsts), len(table.grid[0]))[:12]


def _key(texts: list[str]) -> str:
    """Texts that differ only in their figures, such as a year, are the same."""
    return digest(*(_FIGURES.sub("0", fold(text)) for text in texts))[:12]
