"""A table's matches, by their places in its grid."""

from msgspec import Struct
from msgspec.structs import replace

from kgaug.interpret import Reading
from kgaug.kb import KnowledgeBase
from kgaug.match.clusters import Clusters
from kgaug.match.model import Alignment, Link, Match, MatchContext, Method
from kgaug.match.t2k import match
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.items import items
from kgaug.values import Header, read_header

_KNOWN_KEYS = 0.5  # entities for each row, from which a column may take the place of the key
_BETTER_KEY = 1.2  # times as many entities as the key has, however doubtful that is


class Annotation(Struct, frozen=True):
    """What one table matches."""

    id: str
    file: str
    table: int | None
    concept: str | None  # None where the table matches nothing
    key_column: int | None
    cells: dict[tuple[int, int], Link]  # by row and column
    concepts: dict[int, str]
    properties: dict[int, Alignment]
    headers: dict[int, str]


def as_rows(reading: Reading, frame: Frame) -> Frame:
    """Return a frame as the matcher takes it. Keys and values become the columns of one row."""
    if reading.kind != "key-value":
        return frame
    headers = tuple(read_header(record.cells[0].text) for record in frame.records)
    return Frame(headers, (Record(tuple(record.cells[1] for record in frame.records)),))


def is_whole(name: str, cell: Cell, header: Header) -> bool:
    """Tell whether a name is all that its cell holds. A list is no one entity."""
    return name == cell.text or len(items(cell, header)) == 1


def match_frame(frame: Frame, kb: KnowledgeBase, context: MatchContext, clusters: Clusters, method: Method) -> Match:
    return match(frame, kb, replace(context, prior=clusters.prior(frame, kb)), method)


def better_key(frame: Frame, matched: Match, certainty: float) -> int | None:
    """Return a column that names many of the KB's entities, each once, where the key names few or there is no key.

    The surer the reading is of its key, the more entities another column needs. A key that is pinned never gives way.
    """
    entities: list[set[str]] = [set() for _ in frame.headers]
    for (_, column, _), link in matched.links.items():
        entities[column].add(link.iri)
    best = max(range(len(entities)), key=lambda column: len(entities[column]))
    own = 0 if frame.key is None else len(entities[frame.key])
    has_enough = len(entities[best]) > max(_BETTER_KEY * own, _KNOWN_KEYS * len(frame.records))
    outweighs = len(entities[best]) * (1 - certainty) > own * certainty
    return best if has_enough and outweighs else None


def annotate(
    file: str, reading: Reading, kb: KnowledgeBase, context: MatchContext, clusters: Clusters, method: Method
) -> Annotation:
    table = reading.table
    found = Annotation(table.id or f"{file}#{table.index}", file, table.index, None, None, {}, {}, {}, {})
    regions = zip((as_rows(reading, each) for each in reading.frames), reading.interpretations, strict=True)
    for frame, meaning in sorted(regions, key=lambda region: len(region[0].records)):
        matched = match_frame(frame, kb, context, clusters, method)
        key = None if reading.kind == "key-value" else better_key(frame, matched, meaning.probability("key"))
        if key is not None:
            matched = match_frame(replace(frame, key=key), kb, context, clusters, method)
        places = [cell.column for cell in frame.records[0].cells]
        for (record, column, name), link in matched.links.items():
            cell = frame.records[record].cells[column]
            if is_whole(name, cell, frame.headers[column]):
                found.cells[cell.row, cell.column] = link
        # A transposed frame, or one of columns side by side, has no one key column in the grid.
        if matched.key is not None and len({cell.column for cell in frame.column(matched.key)}) == 1:
            found.concepts.update({places[column]: concept for column, concept in matched.concepts.items()})
            found.headers.update({place: header.name for place, header in zip(places, frame.headers, strict=True)})
            if matched.concept:
                found.properties.update({places[column]: each for column, each in matched.properties.items()})
            found = replace(found, concept=matched.concept, key_column=places[matched.key])
    return found
