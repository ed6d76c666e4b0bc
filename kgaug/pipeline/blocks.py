"""A page with a very long table, cut into blocks that are extracted apart, in little memory and on any worker.

The table is read as a whole first. Rows that share a name go into one block, since they must be told apart.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.corpus import Corpus, PageView
from kgaug.extract import Place, extract
from kgaug.fuse import Claim, judge
from kgaug.identity import number_of
from kgaug.interpret import Reading
from kgaug.structure.model import Shape
from kgaug.tables import Article, Frame, Record, Table
from kgaug.values import fold, split_note

_BLOCK_RECORDS = 4_000  # far more than an encyclopedia's tables have, and enough for a column's names to vote
# What a column holds is decided by its first records, and its unit by the table's edges. So each block has those.
_EDGE = 50
_DIVISIBLE: tuple[Shape, ...] = ("rows", "list")

_Region = tuple[int, int]  # a table's position, and the number of one of its frames
_Slot = tuple[int, int, int]  # a table's position, a row and a column


class RowBlock(NamedTuple):
    page: PageView  # with only the block's records
    borrowed: frozenset[_Slot] = frozenset()  # the cells that it sees, but whose facts are another block's


def is_long(article: Article) -> bool:
    return any(len(table.grid) > _BLOCK_RECORDS for table in article.tables)


def blocks_of(page: PageView) -> Iterator[RowBlock]:
    """Yield a page's blocks. The first has all that is not divided."""
    long = dict(_long_frames(page))
    if not long:
        yield RowBlock(page)
        return
    count = math.ceil(max(len(frame.records) for frame in long.values()) / _BLOCK_RECORDS)
    shares = {region: _shares(frame, count) for region, frame in long.items()}
    for number in range(count):
        yield _block(page, {region: dealt[number] for region, dealt in shares.items()}, is_first=not number)


def claims_of(block: RowBlock, corpus: Corpus) -> list[Claim]:
    own = (candidate for candidate in extract(block.page, corpus) if _slot(candidate.place) not in block.borrowed)
    return judge(own, corpus.kb, block.page.corrections)


def _block(page: PageView, shares: dict[_Region, list[int]], is_first: bool) -> RowBlock:
    readings, borrowed = [], set[_Slot]()
    for position, reading in enumerate(page.readings):
        frames = []
        for number, frame in enumerate(reading.frames):
            own = shares.get((position, number))
            if own is None:
                frames.append(frame if is_first else replace(frame, records=()))
                continue
            lent = set(range(_EDGE)).difference(own)
            borrowed.update((position, cell.row, cell.column) for place in lent for cell in frame.records[place].cells)
            frames.append(replace(frame, records=tuple(frame.records[place] for place in sorted([*lent, *own]))))
        readings.append(_with_frames(reading, frames))
    return RowBlock(replace(page, readings=tuple(readings)), frozenset(borrowed))


def _slot(place: Place) -> _Slot:
    return place.position, place.row, place.column


def _long_frames(page: PageView) -> Iterator[tuple[_Region, Frame]]:
    for position, reading in enumerate(page.readings):
        if reading.structure.shape in _DIVISIBLE and len(reading.table.grid) > _BLOCK_RECORDS:
            for number, frame in enumerate(reading.frames):
                if len(frame.records) > _BLOCK_RECORDS:
                    yield (position, number), frame


def _shares(frame: Frame, count: int) -> list[list[int]]:
    """Deal out the numbers of a frame's records."""
    shares: list[list[int]] = [[] for _ in range(count)]
    for place, record in enumerate(frame.records):
        name = "" if frame.key is None else fold(split_note(record.cells[frame.key].text)[0])
        shares[(number_of(name) if name else place) % count].append(place)
    return shares


def _with_frames(reading: Reading, frames: list[Frame]) -> Reading:
    """Keep the regions that still have records, and of the grid only the rows that those need."""
    kept = [(frame, meaning) for frame, meaning in zip(frames, reading.interpretations, strict=True) if frame.records]
    records = [record for frame, _ in kept for record in frame.records]
    return replace(
        reading,
        table=_thinned(reading.table, records) if len(reading.table.grid) > _BLOCK_RECORDS else reading.table,
        frames=tuple(frame for frame, _ in kept),
        interpretations=tuple(meaning for _, meaning in kept),
    )


def _thinned(table: Table, records: list[Record]) -> Table:
    """Empty the rows that no record stands in. The others keep their numbers."""
    size = len(table.grid)
    needed = {*range(_EDGE), *range(size - _EDGE, size), *(cell.row for record in records for cell in record.cells)}
    return replace(table, grid=tuple(row if number in needed else () for number, row in enumerate(table.grid)))
