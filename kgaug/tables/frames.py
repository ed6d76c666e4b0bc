"""An outline to frames of simple records, in the way that suits its kind."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from kgaug.tables.fields import split_field, spread
from kgaug.tables.headers import column_headers, header_depth
from kgaug.tables.keys import key_column
from kgaug.tables.library import Library
from kgaug.tables.model import Cell, Row
from kgaug.tables.outline import Line
from kgaug.tables.reading import Frame, Record
from kgaug.tables.shapes import SAMPLE, columns_of, distinct, shape, share, usual_shape
from kgaug.values import Header, fold, is_property_name, read_header


def relational(lines: Sequence[Line], depth: int, library: Library, context: str) -> list[Frame]:
    if is_transposed([line.cells for line in lines], library):
        lines = [Line(column) for column in columns_of([line.cells for line in lines])]
        depth = 1
    frames = [spread(_without_idle(frame), library) for block in _blocks(lines, depth) for frame in _unfolded(block)]
    return [replace(frame, key=key_column(frame, context)) for frame in frames if frame.headers]


def matrix(lines: Sequence[Line], depth: int, library: Library) -> list[Frame]:
    stub = max(1, header_depth(columns_of([line.cells for line in lines[depth:]][:SAMPLE]), library))
    blocks = [frame for block in _blocks(lines, max(depth, 1)) for frame in _unfolded(block)]
    return [replace(frame, key=min(stub, len(frame.headers) - 1) - 1) for frame in blocks if len(frame.headers) > 1]


def key_value(lines: Sequence[Line], depth: int, library: Library) -> list[Frame]:
    if depth and _heads_values(lines[depth - 1].cells, library):
        frames = [frame for block in _blocks(lines, depth) for frame in _unfolded(block)]
        return [replace(_with_units(frame), key=0) for frame in map(_without_idle, frames) if len(frame.headers) > 1]
    records = (record for line in lines for record in _pairs(line, library))
    return [Frame((Header(), Header()), tuple(records), key=0)]


def enumeration(lines: Sequence[Line], depth: int) -> list[Frame]:
    """Give a frame for each header over members. A first column of labels groups them."""
    frames = []
    for block in _blocks(lines, depth):
        grouped = has_group_column([record.cells for record in block.records], block.headers[0])
        members: dict[Header, dict[int, Record]] = {}
        for record in block.records:
            group = record.cells[0] if grouped and record.cells[0].text else record.group
            for header, cell in list(zip(block.headers, record.cells, strict=True))[grouped:]:
                if shape(cell.text) not in ("empty", "ordinal") and not (group and cell.origin == group.origin):
                    members.setdefault(header, {}).setdefault(cell.origin, Record((cell,), group))
        grouping = block.headers[0] if grouped else Header()
        frames += [Frame((header,), tuple(found.values()), 0, grouping) for header, found in members.items()]
    return frames


def has_group_column(rows: Sequence[Row], header: Header) -> bool:
    """Tell whether the first column labels the rest: it is marked, merged, or shorter than lists beside it."""
    rows = rows[:SAMPLE]
    if not rows or len(rows[0]) < 2:
        return False
    first, rest = [row[0] for row in rows], distinct(cell for row in rows for cell in row[1:])
    marked = share(cell.marked for cell in distinct(first)) - share(cell.marked for cell in rest)
    merged = len(distinct(first)) <= 0.7 * sum(bool(cell.text) for cell in first)
    lists = share(shape(cell.text) == "list" for cell in rest) - share(shape(cell.text) == "list" for cell in first)
    return marked > 0.5 or merged or lists > 0.5 or header.says("group_header")


def is_transposed(rows: Sequence[Row], library: Library) -> bool:
    """Tell whether the properties run down the first column, and each further column is an entity."""
    if not 1 < len(rows) <= SAMPLE or len(rows[0]) < 3:
        return False
    down = share(library.familiarity(row[0].text) == 1 for row in rows[1:])
    across = share(library.familiarity(cell.text) for cell in distinct(rows[0][1:]))
    # Where each row has one shape and each column several, the rows are the properties.
    along = share(usual_shape(row[1:])[1] for row in rows if distinct(row[1:]))
    if along > 0.9 and share(usual_shape(column)[1] for column in columns_of(rows[1:])[1:]) < 0.7 and len(rows[0]) > 3:
        return down >= across and all(shape(row[0].text) == "name" for row in rows)
    flat = len(rows[0]) > 3 * len(rows) and all(is_property_name(row[0].text) for row in rows)
    return down - across >= (0.2 if flat else 0.6) and len(distinct(row[0] for row in rows)) == len(rows)


def period(headers: Sequence[Header]) -> int:
    """Return after how many columns the headers repeat. The first of each run may differ: 书记|任期|市长|任期."""
    names = [fold(header.name) for header in headers]
    for size in range(1, len(names) // 2 + 1):
        first = 0 if size == 1 else 1
        repeats = all(name == names[n % size] for n, name in enumerate(names) if n % size >= first)
        if len(names) % size == 0 and repeats and any(names[first:size]):
            return size
    return len(names)


def _blocks(lines: Sequence[Line], depth: int) -> Iterator[Frame]:
    """Cut the table at each header. One that only repeats the first is dropped."""
    if not lines:
        return
    top = [line.cells for line in lines[:depth]]
    repeated = {tuple(cell.text for cell in row) for row in top}
    body = [line for line in lines[depth:] if tuple(cell.text for cell in line.cells) not in repeated]
    headers = column_headers(top, len(lines[0].cells))
    marked = bool(top) and _is_header(top[0]) and share(_is_header(line.cells) for line in body) < 0.4
    for is_header, run in groupby(body, lambda line: marked and _is_header(line.cells)):
        if is_header:
            headers = column_headers([line.cells for line in run], len(headers))
        else:
            yield Frame(headers, tuple(Record(line.cells, line.section) for line in run))


def _is_header(row: Row) -> bool:
    cells = distinct(row)
    return len(cells) > 1 and all(cell.header and shape(cell.text) != "number" for cell in cells)


def _unfolded(frame: Frame) -> list[Frame]:
    """Stack the column groups that stand side by side."""
    size = period(frame.headers)
    stacks: dict[tuple[Header, ...], list[Record]] = {}
    for start in range(0, len(frame.headers), size):
        parts = (Record(record.cells[start : start + size], record.group) for record in frame.records)
        stacks.setdefault(frame.headers[start : start + size], []).extend(
            part for part in parts if distinct(part.cells)
        )
    return [Frame(headers, tuple(records)) for headers, records in stacks.items() if records]


def _without_idle(frame: Frame) -> Frame:
    """Drop the columns of pictures, references and bare row numbers."""

    def idle(number: int) -> bool:
        header, usual = frame.headers[number], usual_shape(frame.column(number))[0]
        counts = usual in ("number", "ordinal") and header.says("ordinal_header")
        return counts or usual == "empty" or header.says("idle_header")

    kept = [number for number in range(len(frame.headers)) if not idle(number)]
    records = (Record(tuple(record.cells[n] for n in kept), record.group) for record in frame.records)
    return Frame(tuple(frame.headers[n] for n in kept), tuple(records))


def _with_units(frame: Frame) -> Frame:
    """Move a column of units into the keys, where other tables have them."""
    place = next((n for n, header in enumerate(frame.headers) if n and header.says("unit_header")), None)
    if place is None or len(frame.headers) < 3:
        return frame
    records = []
    for record in frame.records:
        key, *rest = record.cells
        unit = rest.pop(place - 1).text
        records.append(Record((key if shape(unit) == "empty" else replace(key, text=f"{key.text}（{unit}）"), *rest)))
    return Frame(frame.headers[:place] + frame.headers[place + 1 :], tuple(records))


def _pairs(line: Line, library: Library) -> Iterator[Record]:
    """Find the keys of a line: in every other cell, in the first, or before a colon."""
    cells = list({cell.origin: cell for cell in reversed(line.cells)}.values())[::-1]
    group = line.section
    if all(split_field(cell.text.partition("\n")[0]) for cell in cells if cell.text):
        for cell in cells:
            for name, value in filter(None, map(split_field, cell.text.splitlines())):
                yield Record((replace(cell, text=name), replace(cell, text=value)), group)
        return
    if len(cells) % 2 and len(distinct(cells)) > 2 and _is_key(cells[1], library) and not _is_key(cells[2], library):
        group, cells = cells[0], cells[1:]
    paired = len(cells) % 2 == 0 and all(_is_key(cell, library) or not cell.text for cell in cells[2::2])
    for number in range(1, len(cells), 2 if paired else 1):
        key = cells[number - 1 if paired else 0]
        if key.text and cells[number].text:
            yield Record((key, cells[number]), group)


def _heads_values(row: Row, library: Library) -> bool:
    """Tell a header such as 项目|含量 from a first pair such as 型号|X100."""
    return any(cell.marked or library.familiarity(cell.text) for cell in row[1:2] if shape(cell.text) != "number")


def _is_key(cell: Cell, library: Library) -> bool:
    named = cell.marked or cell.text.endswith((":", "：")) or library.familiarity(cell.text) >= 0.8
    return named and is_property_name(read_header(cell.text).name)
