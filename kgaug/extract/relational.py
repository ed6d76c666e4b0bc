"""Relational tables: how the page stands to each row, and what the columns say of the row's entity."""

from collections.abc import Iterator

from msgspec.structs import replace

from kgaug.corpus.pages import is_same_name
from kgaug.extract import enumeration, matrix
from kgaug.extract.columns import Use, is_contest, use_of
from kgaug.extract.model import Candidate, Qualifiers
from kgaug.extract.naming import Name
from kgaug.extract.scene import Scene, Thing, qualifiers_of, qualify
from kgaug.match import Match
from kgaug.tables import Frame, Record
from kgaug.tables.items import Item, items
from kgaug.tables.shapes import shape
from kgaug.values import Header, Number, Text, fold, synonyms

_STEADY_UNITS = ("m", "m²", "m³", "kg", "s")  # a figure in one of these does not go out of date


def extract(scene: Scene, frame: Frame) -> Iterator[Candidate]:
    if (key := frame.key) is None:
        yield from matrix.extract(scene, replace(frame, key=0))
        return
    matched = scene.match(frame)
    frame = replace(frame, key=(key := key if matched.key is None else matched.key))
    rows = enumeration.members(scene, frame, matched)
    relation = enumeration.relation(scene, frame.headers[key], rows)
    others = (header.name for n, header in enumerate(frame.headers) if n != key and len(header.name) > 2)
    if relation and relation.source == "heading" and relation.text.endswith(tuple(others)):
        relation = replace(relation, fitness=0.1)  # it names what the table gives of each row, and not the rows
    paired = bool(scene.subject and (scene.titles or relation))
    uses = {n: use_of(scene, frame, n, matched, paired) for n in range(len(frame.headers)) if n != key}
    qualifying, roles = ([n for n, (use, _) in uses.items() if use is wanted] for wanted in (Use.QUALIFIER, Use.ROLE))
    winners = [n for n in qualifying if frame.headers[n].says("winner_header") and _names_page(scene, frame.records, n)]
    key_signs = _key_signs(scene, frame)
    named = [frame.headers[n].text for n in qualifying if frame.headers[n].name]
    signs = key_signs | {
        "unnamed_columns": len(qualifying) - len(named) > 1,
        "repeated_columns": len(set(named)) + 2 < len(named),
    }
    numbers = {id(record): number for number, record in enumerate(frame.records)}
    for record, item, entity in rows:
        qualifiers = qualifiers_of(scene, [frame.headers[n] for n in qualifying], [record.cells[n] for n in qualifying])
        if record.group:
            qualify(qualifiers, scene.word("group"), record.group.text.partition("\n")[0])
        asserted = not scene.says("past_title") and all(_names_page(scene, [record], n) for n in winners)
        names = [name for n in roles for name in scene.roles(record.cells[n].text)]
        for name in names or filter(None, [relation]):
            if scene.subject and entity.term != scene.subject.term:
                source = record.cells[key], frame.headers[key], item
                yield scene.candidate(scene.subject, name, entity, source, qualifiers, asserted, **signs)
        wrapped = (
            "\n" in record.cells[key].text and not item.target and len(items(record.cells[key], frame.headers[key])) > 1
        )
        for column, (use, strength) in uses.items():
            if use is Use.ATTRIBUTE:
                doubts = key_signs | {"column": strength - 1, "wrapped_key": wrapped}
                yield from _attributes(scene, frame, numbers[id(record)], column, entity, matched, doubts)


def _attributes(
    scene: Scene, frame: Frame, number: int, column: int, entity: Thing, matched: Match, doubts: dict[str, float]
) -> Iterator[Candidate]:
    cell = frame.records[number].cells[column]
    header = frame.headers[column] if frame.headers[column].name else Header(scene.word("description"))
    prose = header.says("description_header") and shape(cell.text) != "empty"
    for item in [Item(cell.text, Text(cell.text))] if prose else items(cell, header):
        value = scene.value(item, header, matched.links.get((number, column, item.name)))
        if scene.subject and item.name and fold(item.name) == fold(scene.page.subject.name):
            value = replace(scene.subject, label=item.name)
        qualifiers: Qualifiers = {}
        qualify(qualifiers, scene.word("time" if header.note[:4].isdigit() else "note"), header.note)
        if isinstance(item.value, Number) and item.value.unit not in _STEADY_UNITS:
            qualify(qualifiers, scene.word("time"), scene.year)
        if value.term != entity.term:
            name = _property(scene, header, matched, column)
            yield scene.candidate(
                entity,
                name,
                value,
                (cell, header, item),
                qualifiers,
                asserted=True,
                attribute=1,
                renamed=name.source == "column's values" and fold(name.text) not in synonyms(header.name),
                to_scale=column in matched.properties and matched.properties[column].to_scale,
                **doubts,
            )


def _key_signs(scene: Scene, frame: Frame) -> dict[str, float]:
    """Return the signs that the key column is not what the rows are about."""
    header, key = frame.headers[frame.key or 0], frame.key or 0
    return {
        "contest": is_contest(frame),
        "unfamiliar_key": bool(header.name) and not scene.library.familiarity(header.name),
        "headerless": not header.name,
        "attribute_key": header.says("own_header") and not header.says("name_header") and key > 0,
        "late_key": key > 1 and not header.says("name_header") and not header.says("award_header"),
    }


def _property(scene: Scene, header: Header, matched: Match, column: int) -> Name:
    """Name a column's property. A header that the KB uses is the page's own word, whatever its values agree with."""
    aligned, named = matched.properties.get(column), scene.kb.properties.named(header.name)
    if scene.kb.profile.schema == "open":
        spelled = bool(named)
    else:  # Nationality is not birth place, though they mostly agree
        spelled = bool(aligned and aligned.iri not in named and any(map(scene.kb.properties.uses, named)))
    if not aligned or (aligned.by != "user" and (spelled or aligned.score < 0.6)):
        return scene.header_name(header)
    return Name(scene.kb.properties.label(aligned.iri), f"column's {aligned.by}", aligned.score, aligned.iri)


def _names_page(scene: Scene, records: tuple[Record, ...] | list[Record], column: int) -> bool:
    return any(is_same_name(record.cells[column].text, scene.page.subject.name) for record in records)
