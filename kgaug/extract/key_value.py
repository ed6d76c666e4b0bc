"""Key-value tables: (the page's entity, key, value)."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kgaug import words
from kgaug.corpus.pages import box_name, is_same_name
from kgaug.extract.model import Candidate, Qualifiers
from kgaug.extract.naming import Name
from kgaug.extract.scene import Scene, Thing, qualifiers_of, qualify
from kgaug.match.annotate import as_rows
from kgaug.tables import Frame, Record
from kgaug.tables.items import Item, items
from kgaug.values import HAN, Header, Text, is_property_name, is_time, read_header, simplified, split_bracket, width

_COORDINATES = re.compile(r"[\d.°′″ ]+[NS],? [\d.°′″ ]+[EW]")


def extract(scene: Scene, frame: Frame) -> Iterator[Candidate]:
    if not (subject := _subject(scene)):
        return
    links = scene.match(as_rows(scene.reading, frame)).links
    repeats = Counter(
        key for key, _ in {(each.cells[0].text, each.group and each.group.text) for each in frame.records}
    )
    beside = Counter((each.cells[0].row, each.cells[0].origin) for each in frame.records)
    any_marked = any(each.cells[0].marked for each in frame.records)
    for number, record in enumerate(frame.records):
        key, cell = record.cells[:2]
        header, qualifiers, asserted = _key(scene, frame, record, repeated=repeats[key.text] > 1)
        found = items(cell, header) if key.text != cell.text and not header.says("idle_header") else ()
        signs = {
            "infobox": scene.reading.table.role == "infobox",
            "wide_row": beside[key.row, key.origin] > 1,
            "unmarked_key": not key.marked and any_marked,
            "other_subject": subject is not scene.subject,
            "sectioned": not asserted and record.group is not None,
        }
        for item in (each for each in found if "." in each.text or not header.says("website_header")):
            for name in _names(scene, _by_sort(scene, header, item, found)):
                value = scene.value(item, header, links.get((0, number, item.name)))
                if value.term != subject.term:
                    yield scene.candidate(subject, name, value, (cell, header, item), qualifiers, asserted, **signs)


def _subject(scene: Scene) -> Thing | None:
    """A box that bears another name than its page's is about another thing."""
    name = split_bracket(box_name(scene.reading))[0]
    if scene.reading is scene.page.box or not name or is_same_name(name, scene.page.subject.name):
        return scene.subject
    if scene.library.familiarity(name):  # a topic, or the label of the row that holds the box
        return None if scene.reading.table.role == "infobox" else scene.subject
    return scene.entity(Item(name, Text(name))) if width(name) > 4 else None  # a shorter title is mostly a section's


def _key(scene: Scene, frame: Frame, record: Record, repeated: bool) -> tuple[Header, Qualifiers, bool]:
    """Read a key with what stands over it. Also tell whether its value is true without that."""
    header, over = read_header(record.cells[0].text), frame.headers[1]
    qualifiers, asserted = qualifiers_of(scene, frame.headers[2:], record.cells[2:]), True
    if basis := words.pattern("per_amount").search(
        " ".join(
            (
                frame.headers[0].text,
                over.text,
                record.group.text if record.group else "",
                scene.reading.table.caption,
                *scene.reading.titles,
            )
        )
    ):
        qualifiers[scene.word("basis")], asserted = basis[0], False
    elif over.says("share_header"):  # of what, only the title says
        qualify(qualifiers, scene.word("topic"), " ".join([*(each.text for each in scene.titles[:1]), over.name]))
        asserted = False
    section = read_header(record.group.text.partition("\n")[0]) if record.group else Header()
    if header.says("relative_key") and is_property_name(section.name) and not section.says("section_title"):
        if header.name[:4].isdigit():
            header = replace(section, note=header.name, unit=header.unit)
        else:
            header = replace(header, name=("" if HAN.search(section.name) else " ").join((section.name, header.name)))
        qualify(qualifiers, scene.word("time"), section.note)
    elif section.name and (repeated or header.says("pair_header") or header.says("succession_key")):
        qualify(qualifiers, scene.word("group"), section.text)
        asserted = asserted and words.has("section_title", simplified(section.name))
    qualify(qualifiers, scene.word("time" if header.note[:4].isdigit() else "note"), header.note)
    return replace(header, unit=header.unit or over.unit), qualifiers, asserted


def _by_sort(scene: Scene, header: Header, item: Item, found: Sequence[Item]) -> Header:
    """Some keys hold several properties: 出生 is 出生日期, then 出生地. A name before the date is neither."""
    if _COORDINATES.match(item.text):
        return replace(header, name=scene.word("coordinates"))
    if not (both := words.table("time_and_place").get(simplified(header.name).casefold())):
        return header
    if is_time(item.value):
        return replace(header, name=both[0])
    before_date = any(is_time(each.value) for each in found[found.index(item) :])
    return (
        replace(header, name=both[1])
        if item.name and not before_date and not re.search(r"\d{3}", item.text)
        else Header()
    )


def _names(scene: Scene, header: Header) -> list[Name]:
    whole = is_property_name(header.name) and ("、" not in header.name or scene.library.familiarity(header.name) == 1)
    if whole and not header.says("relative_key_alone"):
        return [replace(scene.header_name(header), source="key")]
    return [] if whole else list(scene.roles(header.name))
