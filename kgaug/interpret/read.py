"""Read a table: first its structure, which needs only the table, and then what it says on its page."""

from msgspec.structs import replace

from kgaug import words
from kgaug.identity import digest
from kgaug.interpret.decide import interpret
from kgaug.interpret.knowledge import NO_SIBLINGS, Knowledge, PageInfo
from kgaug.interpret.model import NO_PIN, Pin, Reading
from kgaug.interpret.region import Region
from kgaug.structure import Sketch, decide_structure, regions, titles
from kgaug.tables import Table
from kgaug.values import fold, read_header, simplified
from kgaug.words import Language

_SIGNING_KEYS = 6  # of a box: those further down come and go
# This much of a page tells its language.
_SAMPLED_TABLES, _SAMPLED_ROWS, _SAMPLED_CELLS, _SAMPLED_TEXT = 5, 12, 8, 40


def read(table: Table, knowledge: Knowledge, pin: Pin = NO_PIN) -> Reading:
    """Read a table that stands alone."""
    page = PageInfo(language_of(table))
    return with_meaning(with_structure(table, page.language, "", knowledge, pin), page, knowledge, pin)


def with_structure(table: Table, language: Language, site: str, knowledge: Knowledge, pin: Pin = NO_PIN) -> Reading:
    sketch = Sketch(table, knowledge.library, language)
    recalled = None if pin.structure or pin.has_columns else knowledge.recall.structure(table, language)
    structure = recalled or decide_structure(sketch, knowledge.chooser, pin.structure, pin.has_columns)
    frames = tuple(frame.in_language(table.language) for frame in regions(sketch, structure))
    reading = Reading(table, structure, titles(sketch, structure), frames)
    return replace(reading, signature=_signature(reading, site, knowledge), lacked=sketch.library.lacked())


def with_meaning(reading: Reading, page: PageInfo, knowledge: Knowledge, pin: Pin = NO_PIN) -> Reading:
    """Interpret each region, and give its frame the key that was chosen."""
    frames, interpretations = [], []
    for number, frame in enumerate(reading.frames):
        siblings = knowledge.siblings.get(reading.signature, NO_SIBLINGS) if number == 0 else NO_SIBLINGS
        meaning = interpret(Region(reading, frame, page, knowledge, siblings), pin.of_region(frame.start))
        if reading.structure.shape != "pairs":
            frame = replace(frame, key=None if meaning.key is None else frame.places.index(meaning.key))
        frames.append(frame)
        interpretations.append(meaning)
    return replace(reading, frames=tuple(frames), interpretations=tuple(interpretations), answer=pin.confidence)


def language_of(*tables: Table, title: str = "") -> Language:
    """Return the language of a page, by what it declares, and else by its title and the top of its tables."""
    if tables and tables[0].language:
        return words.language_named(tables[0].language)
    rows = (row for table in tables[:_SAMPLED_TABLES] for row in table.grid[:_SAMPLED_ROWS])
    cells = (cell.text[:_SAMPLED_TEXT] for row in rows for cell in row[:_SAMPLED_CELLS])
    return words.language_of(title, *cells)


def _signature(reading: Reading, site: str, knowledge: Knowledge) -> str:
    """Tables that have no headers are alike only under the same heading."""
    if not reading.frames:
        return ""
    frame, heading = reading.frames[0], simplified("".join(reading.table.headings[-1:]))
    if reading.structure.shape == "pairs":
        names = [fold(read_header(record.cells[0].text).name) for record in frame.records[:_SIGNING_KEYS]]
    else:
        names = [fold(header.name) for header in frame.headers]
    sort_of_heading = sorted(knowledge.titled(heading)) if any(names) else [fold(heading)]
    return digest(site, reading.structure.shape, *names, *frame.places, *sort_of_heading)[:12]
