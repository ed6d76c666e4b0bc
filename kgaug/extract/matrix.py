"""Matrices, timelines and yearly figures: (the page's entity, what is measured, value), qualified by its row."""

from collections.abc import Iterator

from kgaug.extract.model import Candidate, Qualifiers
from kgaug.extract.naming import Name
from kgaug.extract.scene import Scene, qualifiers_of, qualify
from kgaug.tables import Frame
from kgaug.tables.items import items
from kgaug.tables.shapes import shape, share
from kgaug.values import Header, is_property_name, read_header


def extract(scene: Scene, frame: Frame) -> Iterator[Candidate]:
    if not scene.subject:
        return
    stub = (frame.key or 0) + 1
    across = share(scene.library.familiarity(header.name) for header in frame.headers[stub:])
    down = share(scene.library.familiarity(cell.text) for cell in frame.column(stub - 1))
    by_row = down > across or frame.headers[stub - 1].says("generic_header")
    for record in frame.records:
        label = read_header(record.cells[stub - 1].text)
        for header, cell in zip(frame.headers[stub:], record.cells[stub:], strict=True):
            qualifiers = qualifiers_of(scene, frame.headers[: stub - by_row], record.cells[: stub - by_row])
            if by_row:
                qualify(qualifiers, scene.word("time" if shape(header.name) == "time" else "group"), header.name)
            measure = Header(label.name, label.unit or header.unit) if by_row else header
            name = _measure(scene, measure, qualifiers)
            for item in items(cell, measure) if name and qualifiers and not measure.says("idle_header") else ():
                assert name
                source = cell, measure, item
                yield scene.candidate(
                    scene.subject, name, scene.value(item, measure), source, qualifiers, asserted=False
                )


def _measure(scene: Scene, header: Header, qualifiers: Qualifiers) -> Name | None:
    """Name what a cell measures. A title does where the header cannot, and else says what the figures are of."""
    title = next((name for name in scene.titles if name.fitness > 0.1), None)
    if is_property_name(header.name) and not header.says("generic_header"):
        qualify(qualifiers, scene.word("topic"), title.text if title and title.text not in header.name else "")
        return scene.header_name(header)
    qualify(qualifiers, scene.word("time" if shape(header.name) == "time" else "group"), header.name)
    return title
