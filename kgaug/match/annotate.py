"""A table's matches, by their places in its grid."""

from msgspec import Struct
from msgspec.structs import replace

from kgaug.interpret import Interpretation, Reading
from kgaug.kb import KnowledgeBase
from kgaug.match.clusters import Clusters
from kgaug.match.matcher import FEWEST_TYPED, Match
from kgaug.match.model import Alignment, Link, MatchContext, Method
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.items import items
from kgaug.values import Header, read_header

_SURE_KEY = 0.9  # the probability from which a reading's key stands, whatever the KB has. A pinned one has 1
# Another column may take the place of a less sure key if it has, for each row, so many different cells and so many
# entities of one concept, and if it has so many times as many of those as the key.
_VARIED, _KNOWN, _BETTER = 0.8, 0.3, 1.2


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


def annotate(
    file: str, reading: Reading, kb: KnowledgeBase, context: MatchContext, clusters: Clusters, method: Method
) -> Annotation:
    table = reading.table
    annotation = Annotation(table.id or f"{file}#{table.index}", file, table.index, None, None, {}, {}, {}, {})
    regions = []
    for frame, meaning in zip(reading.frames, reading.interpretations, strict=True):
        matched = match_frame(as_rows(reading, frame), kb, context, clusters, method)
        if reading.kind != "key-value" and (key := _better_key(matched, meaning)) is not None:
            matched = matched.with_key(key, clusters.prior(replace(frame, key=key), kb))
        regions.append(matched)
    # The last region gives the table its concept and its key: the longest of those that match something.
    for matched in sorted(regions, key=lambda region: (bool(region.concept), len(region.frame.records))):
        annotation = _with_region(annotation, matched)
    return annotation


def _better_key(matched: Match, meaning: Interpretation) -> int | None:
    """Return a column that names the KB's entities, each once, where the key is in doubt and names fewer."""
    frame = matched.frame
    if meaning.probability("key") >= _SURE_KEY:
        return None
    rows = len(frame.records)
    counts = {}
    for column, place in enumerate(frame.places):
        has_settled_role = meaning.probabilities.get(str(place)) == 1
        texts = {cell.text for cell in frame.column(column) if cell.text}
        if not has_settled_role and len(texts) >= _VARIED * rows:
            counts[column] = _count_entities(matched, column)
    best = max(counts, key=counts.__getitem__, default=None)
    own = 0 if frame.key is None else _count_entities(matched, frame.key)
    if best is None or counts[best] < max(FEWEST_TYPED, _KNOWN * rows) or counts[best] <= _BETTER * own:
        return None
    return best


def _count_entities(matched: Match, column: int) -> int:
    """Count the entities that a column names, if most have one concept."""
    if not matched.concept_of(column):
        return 0
    return len({link.iri for link in matched.links_in(column).values()})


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
