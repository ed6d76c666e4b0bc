"""Where the rest of a row agrees with what the KB says of a candidate."""

from collections.abc import Iterator, Sequence

from kgaug.kb import Entity
from kgaug.match.candidates import Mention, Option
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import Date, Number, Text, Value, fold, parse, similarity

_WIDEST = 30  # columns compared with one another


def compare_rows(frame: Frame, columns: Sequence[list[Mention]]) -> None:
    """Note each option's agreements: its own values in other cells, and their entities' links to it."""
    by_record: dict[int, list[tuple[int, Option]]] = {}
    for column, found in enumerate(columns[:_WIDEST]):
        for mention in found:
            by_record.setdefault(mention.record, []).extend((column, option) for option in mention.options)
    for record, options in by_record.items():
        if not options:
            continue
        cells = zip(frame.records[record].cells[:_WIDEST], frame.headers, strict=False)
        row = [_comparable(cell.text, items(cell, header)) for cell, header in cells]
        others: dict[str, list[tuple[int, Option]]] = {}
        for column, option in options:
            others.setdefault(option.entity.iri, []).append((column, option))
        for column, option in options:
            for other, (keys, figures) in enumerate(row):
                if other != column:
                    for iri, score in agreements(option.entity, keys, figures):
                        key = other, iri, True
                        option.agreements[key] = max(score, option.agreements.get(key, 0.0))
            _note_links(column, option, others)


def agreements(entity: Entity, keys: Sequence[str], figures: Sequence[Value]) -> Iterator[tuple[str, float]]:
    """Yield the properties of an entity that hold a name or a figure, and how nearly."""
    for key in keys:
        yield from ((iri, 1.0) for iri in entity.texts.get(key, ()))
    for figure in figures:
        for iri, value in entity.figures:
            if _may_agree(figure, value) and (score := similarity(figure, value)) > 0.3:
                yield iri, score


def _note_links(column: int, option: Option, others: dict[str, list[tuple[int, Option]]]) -> None:
    links = option.entity.links
    for target in links.keys() & others.keys():
        for other, tail in others[target]:
            if other != column:
                for iri in links[target]:
                    option.agreements[other, iri, True] = tail.agreements[column, iri, False] = tail.similarity


def _comparable(text: str, found: Sequence[Item]) -> tuple[list[str], list[Value]]:
    names = [text, *(item.text for item in found), *text.split(", ")[:4]] if found and len(text) < 300 else []
    figures = [item.value for item in found if not isinstance(item.value, Text)]
    if not figures and len(text) < 60 and text[:1].isdigit():  # `1,234 m / 4,049 ft`
        figures = [value for value in [parse(text.split()[0])] if not isinstance(value, Text)]
    return list(dict.fromkeys(map(fold, names))), figures[:5]


def _may_agree(a: Value, b: Value) -> bool:
    """Rule out most pairs before the exact comparison, which is slow."""
    if a.__class__ is Date is b.__class__:
        return a.year == b.year  # type: ignore[union-attr]
    if a.__class__ is Number is b.__class__:
        return bool(a.unit or b.unit) or abs(a.amount.adjusted() - b.amount.adjusted()) < 2  # type: ignore[union-attr]
    return True
