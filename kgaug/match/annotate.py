"""A table's matches, by their places in its grid."""

from msgspec import Struct
from msgspec.structs import replace

from kgaug.interpret import Interpretation, Reading
from kgaug.kb import KnowledgeBase
from kgaug.match.clusters import Clusters
from kgaug.match.matcher import Match
from kgaug.match.model import Alignment, Link, MatchContext, Method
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
    return Match(frame, kb, replace(context, prior=clusters.prior(frame, kb)), method)


def better_key(matched: Match, meaning: Interpretation) -> int | None:
    frame, certainty = matched.frame, meaning.probability("key")
    entities = [{link.iri for link in matched.links_in(column).values()} for column in range(len(frame.headers))]
    best = max(range(len(entities)), key=lambda column: len(entities[column]))
    own = 0 if frame.key is None else len(entities[frame.key])
    has_enough = len(entities[best]) > max(_BETTER_KEY * own, _KNOWN_KEYS * len(frame.records))
    outweighs = len(entities[best]) * (1 - certainty) > own * certainty
    return best if has_enough and outweighs else None


def annotate(
    file: str, reading: Reading, kb: KnowledgeBase, context: MatchContext, clusters: Clusters, method: Method
) -> Annotation:
    table = reading.table
    annotation = Annotation(table.id or f"{file}#{table.index}", file, table.index, None, None, {}, {}, {}, {})
    regions = zip((as_rows(reading, frame) for frame in reading.frames), reading.interpretations, strict=True)
    # The longest region comes last, and so gives the table its concept and its key.
    for frame, meaning in sorted(regions, key=lambda region: len(region[0].records)):
        matched = match_frame(frame, kb, context, clusters, method)
        key = None if reading.kind == "key-value" else better_key(matched, meaning)
        if key is not None:
            matched = match_frame(replace(frame, key=key), kb, context, clusters, method)
        annotation = _with_region(annotation, matched)
    return annotation


def _with_region(annotation: Annotation, matched: Match) -> Annotation:
    frame = matched.frame
    for column, header in enumerate(frame.headers):
        for (record, name), link in matched.links_in(column).items():
            cell = frame.records[record].cells[column]
            if is_whole(name, cell, header):
                annotation.cells[cell.row, cell.column] = link
    # A transposed frame, or one of columns side by side, has no one key column in the grid.
    if frame.key is None or len({cell.column for cell in frame.column(frame.key)}) > 1:
        return annotation
    places = [cell.column for cell in frame.records[0].cells]
    for column, (place, header) in enumerate(zip(places, frame.headers, strict=True)):
        annotation.headers[place] = header.name
        if concept := matched.concept_of(column):
            annotation.concepts[place] = concept
        if matched.concept and (alignment := matched.alignment(column)):
            annotation.properties[place] = alignment
    return replace(annotation, concept=matched.concept, key_column=places[frame.key])
