"""Whose table it is: the page's, that of a thing which a title or the box itself names, or nobody's."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kgaug.interpret.kb_classes import NAMED_CLASSES, classes_named
from kgaug.interpret.model import About
from kgaug.interpret.region import Region
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.structure.sketch import SAMPLED_TEXT
from kgaug.structure.traits import grams, reads_as
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.shapes import share
from kgaug.values import fold, is_name, name_similarity, read_header, simplified, split_bracket, unquoted, width
from kgaug.words import Language

_SOURCES = ("name cell", "title row", "caption", "lead", "heading", "outer heading", "start of title")
_SHAPES = ("rows", "columns", "pairs", "list")
_NAME_ROWS = 3  # a box gives its own name among its first pairs
_KEYS = 10  # of a box, that its words are taken from
_RECORDS, _CELLS = 8, 6  # in which the page's name is sought


class SubjectOption(NamedTuple):
    region: Region
    about: About
    name: str = ""
    source: str = ""
    rivals: tuple[tuple[str, str], ...] = ()  # the names that all the region's options offer, with their sources


def subject_options(region: Region) -> list[SubjectOption]:
    page = region.page
    named: dict[str, str] = {}
    for name, source in _names(region):
        if fold(name) != fold(page.name):
            named.setdefault(name, source)
    rivals = tuple(named.items())
    options = [SubjectOption(region, "page", rivals=rivals)] if page.name else []
    options += [SubjectOption(region, "named", name, source, rivals) for name, source in rivals]
    return [*options, SubjectOption(region, "none", rivals=rivals)]


def own_name(frame: Frame, language: Language) -> str:
    """Return the name that a box gives under a key such as 书名 or Name."""
    for record in frame.records[:_NAME_ROWS]:
        key, value = record.cells[0].text, record.cells[1].text.partition("\n")[0]
        if language.has("own_name", simplified(read_header(key).name)) and is_name(value):
            return unquoted(value)
    return ""


def title_name(title: str, language: Language) -> str:
    """Return the name that a title may be."""
    lines = (line for line in title.split("\n") if not language.has("honorific", simplified(line)))
    name = unquoted(next(lines, "").partition(" | ")[0].strip(" :："))
    return name if is_name(split_bracket(name)[0]) else ""


def _names(region: Region) -> Iterator[tuple[str, str]]:
    language = region.page.language
    if region.shape == "pairs":
        for frame in (region.frame, region.reading.frames[0]):
            if name := own_name(frame, language):
                yield name, "name cell"
    for title in region.titles[:3]:
        text = language.pattern("title_number").sub("", title.text)
        owner = language.pattern("title_owner").match(text)
        if owner:
            yield unquoted(next(filter(None, owner.groups()))), "start of title"
        if (name := title_name(text, language)) and not region.says("vague_title", name):
            yield name, title.source


SUBJECT: ScoredDecision[SubjectOption, YesNo] = ScoredDecision("subject", YES_NO)


@SUBJECT.features(("page", "named", "none"))
def option(case: SubjectOption) -> Sequence[float]:
    """Which sort of answer this is."""
    return case.about == "page", case.about == "named", case.about == "none"


@SUBJECT.features(_SOURCES)
def source(case: SubjectOption) -> Sequence[float]:
    """Where the name stands."""
    return [case.source == name for name in _SOURCES]


@SUBJECT.features(
    (*_SHAPES, "infobox", "own_box", "has_own_box", "plain", "section", "records", "headings", "titled_page")
)
def table(case: SubjectOption) -> Sequence[float]:
    """The table's shape, its markup and its place."""
    region, page = case.region, case.region.page
    markup = region.table.role == "infobox", region.table is page.own_box, page.own_box is not None, region.table.plain
    is_section = region.shape == "pairs" and bool(region.group)
    sizes = len(region.frame.records), len(region.table.headings)
    return *(region.shape == name for name in _SHAPES), *markup, is_section, *sizes, bool(page.name)


@SUBJECT.features(NAMED_CLASSES)
def page_class(case: SubjectOption) -> Sequence[float]:
    """The class of the page's subject."""
    return [case.region.page.entity_class == name for name in NAMED_CLASSES]


@SUBJECT.features(
    ("holds_page", "in_page", "similarity", "width", "known_property", "suggests_pattern", "titled", "reads_as_name")
)
def name(case: SubjectOption) -> Sequence[float]:
    """What the name looks like, and how it stands to the page's."""
    if not case.name:
        return [-1] * 8
    region = case.region
    familiarity = region.knowledge.library.familiarity(case.name)
    is_titled = any(f"《{case.name}》" in title.text for title in region.titles)
    suggests = bool(region.knowledge.titled(simplified(case.name))) or region.says("section_title", case.name)
    return (
        *_beside_page(case.name, region.page.name),
        width(case.name),
        familiarity,
        suggests,
        is_titled,
        reads_as(case.name)[1],
    )


@SUBJECT.feature
def name_in_kb(case: SubjectOption) -> float:
    """The KB has an entity of that name."""
    kb = case.region.knowledge.kb
    return bool(kb.names.exact(case.name)) if kb and case.name else -1


@SUBJECT.feature
def name_in_cells(case: SubjectOption) -> float:
    """One of the first cells has that name too."""
    cells = (cell for record in case.region.records[:_NAME_ROWS] for cell in record.cells)
    return _any_holds(cells, fold(case.name)) if case.name else -1


@SUBJECT.features(("holds_page", "in_page", "similarity", "in_this_section"))
def name_cell(case: SubjectOption) -> Sequence[float]:
    """How the name that the box gives itself stands to the page's."""
    region = case.region
    if region.shape != "pairs":
        return [-1] * 4
    here = own_name(region.frame, region.page.language)
    given = here or own_name(region.reading.frames[0], region.page.language)
    return (*_beside_page(given, region.page.name), bool(here)) if given else [-1] * 4


@SUBJECT.features(_SOURCES)
def rival_source(case: SubjectOption) -> Sequence[float]:
    """Where other names than the page's stand."""
    sources = {source for _, source in case.rivals}
    return [name in sources for name in _SOURCES]


@SUBJECT.features(("in_title", "as_value", "in_cells"))
def page_name(case: SubjectOption) -> Sequence[float]:
    """Where the table has the page's name. A box that has it as a value, such as its author, is about another thing."""
    region, key = case.region, fold(case.region.page.name)
    if not key:
        return [-1] * 3
    as_value = region.shape == "pairs" and any(_has_as_value(record, key, region) for record in region.records)
    first_rows = [record.cells[:_CELLS] for record in region.records[:_RECORDS]]
    in_cells = share(_any_holds(cells, key) for cells in first_rows)
    return key in fold(region.nearest_title), as_value, in_cells


@SUBJECT.features(("named_class", "fits_pattern", "like_page"))
def title_owner(case: SubjectOption) -> Sequence[float]:
    """What the name at the start of a title ends in, and whether a suggested pattern or the page is of that class."""
    owner = next((name for name, source in case.rivals if source == "start of title"), "")
    if not owner:
        return [-1] * 3
    region, classes = case.region, classes_named(owner)
    fits = any(classes & set(region.knowledge.patterns[name].subject) for name in region.titled_patterns)
    return bool(classes), fits, fold(owner) in fold(region.page.name) or fold(region.page.name) in fold(owner)


@SUBJECT.feature
def pattern_fits_page(case: SubjectOption) -> float:
    """A title suggests a pattern that such a page may have."""
    region = case.region
    patterns = (region.knowledge.patterns[name] for name in region.titled_patterns)
    return any(region.page.entity_class in pattern.subject for pattern in patterns)


@SUBJECT.feature
def keys_of_page_entity(case: SubjectOption) -> float:
    """The share of a box's keys that the KB gives entities of the page's class."""
    region, kb, classes = case.region, case.region.knowledge.kb, case.region.knowledge.classes
    if not kb or not classes or region.shape != "pairs":
        return -1
    shares = []
    for record in region.records[:_KEYS]:
        for iri in kb.properties.named(read_header(record.cells[0].text).name)[:1]:
            if subjects := classes.of_subjects(iri):
                shares.append(subjects.get(region.page.entity_class, 0.0))
    return share(shares) if shares else -1


@SUBJECT.words
def context_words(case: SubjectOption) -> Iterator[str]:
    region = case.region
    yield from grams("name", case.name)
    yield from grams(f"{case.about} title", region.nearest_title)
    yield f"{case.about} {case.source} {region.page.entity_class} {region.shape}"
    if region.shape == "pairs":
        names = [read_header(record.cells[0].text).name for record in region.records[:_KEYS]]
    else:
        names = [column.name for column in region.columns[:_KEYS]]
    for text in names:
        yield f"{case.about} {region.page.entity_class} {fold(text)}"


def _any_holds(cells: Iterable[Cell], match_key: str) -> bool:
    return any(match_key in fold(cell.text[:SAMPLED_TEXT]) for cell in cells)


def _has_as_value(pair: Record, match_key: str, region: Region) -> bool:
    """Tell whether a pair has a name as its value, under another key than one for the box's own name."""
    key, value = pair.cells[:2]
    return fold(value.text[:SAMPLED_TEXT]) == match_key and not region.says("own_name", read_header(key.text).name)


def _beside_page(text: str, page: str) -> tuple[float, float, float]:
    own, other = fold(split_bracket(text)[0]), fold(page)
    if not own or not other:
        return -1, -1, -1
    shared_letters = len(set(own) & set(other)) / len(set(own + other))
    return other in own, own in other, max(name_similarity(text, page), shared_letters)
