"""What each column other than the key describes, and whether the facts hold without their qualifiers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.interpret.key import HEADER_WORDS, agreement
from kgaug.interpret.model import ColumnRole, EntityClass, Holds, Interpretation
from kgaug.interpret.region import Region, RegionColumn
from kgaug.models.decisions import Decision
from kgaug.structure.traits import AT, PROFILE, Traits, commonest_endings, grams, reads_as
from kgaug.tables.shapes import shape, share
from kgaug.values import fold, is_property_name

_ROLES: tuple[ColumnRole, ...] = get_args(ColumnRole)
_HOLDS: tuple[Holds, ...] = get_args(Holds)
_ROW_CLASSES: tuple[EntityClass, ...] = (*NAMED_CLASSES, "Text")
_MOSTLY = 0.5


class RoleCase(NamedTuple):
    """A column of a region whose subject, key and relation are decided."""

    field: RegionColumn
    key: RegionColumn | None
    so_far: Interpretation


ROLE: Decision[RoleCase, ColumnRole] = Decision("role", _ROLES)


@ROLE.features(("keyed", "has_subject", "related", "has_pattern", "records", "fields", "transposed", "plain"))
def table(column: RoleCase) -> Sequence[float]:
    """What is decided of the region, and its size."""
    region, so_far = column.field.region, column.so_far
    decided = column.key is not None, so_far.about != "none", so_far.relates, bool(so_far.pattern)
    return *decided, len(region.frame.records), len(region.fields), region.shape == "columns", region.table.plain


@ROLE.features(NAMED_CLASSES)
def page_class(column: RoleCase) -> Sequence[float]:
    """The class of the page's subject."""
    return [column.field.region.page.entity_class == name for name in NAMED_CLASSES]


@ROLE.features(_ROW_CLASSES)
def row_class(column: RoleCase) -> Sequence[float]:
    """The class of the rows' entities."""
    return [column.key is not None and column.so_far.row_class == name for name in _ROW_CLASSES]


@ROLE.features(PROFILE)
def cells(column: RoleCase) -> Traits:
    """The column's cells."""
    return column.field.profile


@ROLE.features(("number", "from_key", "from_right"))
def position(column: RoleCase) -> Sequence[float]:
    """Where the column stands."""
    number = column.field.number
    from_key = number - column.key.number if column.key else 0
    return min(number, 8), max(min(from_key, 6), -3), min(len(column.field.region.fields) - 1 - number, 4)


@ROLE.features((*HEADER_WORDS, "kin_header"))
def header_says(column: RoleCase) -> Sequence[float]:
    """The words of its header."""
    return [column.field.says(name) for name in (*HEADER_WORDS, "kin_header")]


@ROLE.features(
    ("present", "known", "like_property", "is_time", "is_figure", "has_unit", "repeated", "reads_as_property")
)
def header(column: RoleCase) -> Sequence[float]:
    """What its header looks like."""
    field = column.field
    known = field.region.knowledge.library.familiarity(field.name)
    is_repeated = sum(other.name == field.name for other in field.region.fields) > 1
    shapes = shape(field.name) == "time", shape(field.name) in ("number", "ordinal")
    return (
        bool(field.name),
        known,
        is_property_name(field.name),
        *shapes,
        bool(field.header.unit),
        is_repeated,
        reads_as(field.name)[0],
    )


@ROLE.features(("of_pattern", "pattern_ends", "pattern_dates_rows", "pattern_begins"))
def pattern(column: RoleCase) -> Sequence[float]:
    """What the region's pattern says."""
    knowledge, name = column.field.region.knowledge, column.so_far.pattern
    if name not in knowledge.patterns:
        return [-1] * 4
    found = knowledge.patterns[name]
    return name in knowledge.headed(column.field.name), found.holds != "always", bool(found.date), found.begins


@ROLE.features(("key_unique", "in_table", "across_pages"))
def varies(column: RoleCase) -> Sequence[float]:
    """Whether one entity has different values in it, as it has of no attribute: in this table, and on other pages."""
    if not column.key:
        return [-1] * 3
    values: dict[str, list[str]] = defaultdict(list)
    for key_cell, cell in zip(column.key.cells, column.field.cells, strict=True):
        if key_cell.text and shape(cell.text) != "empty":
            values[key_cell.text].append(cell.text)
    repeated = [len(set(texts)) > 1 for texts in values.values() if len(texts) > 1]
    across = column.field.region.siblings.varying.get(column.key.place, {}).get(column.field.place, -1)
    return column.key.profile[AT["unique"]], share(repeated) if repeated else -1, across


@ROLE.features(("uses", "of_row_class", "agreement", "rows_have_it"))
def in_kb(column: RoleCase) -> Sequence[float]:
    """Whether the KB gives such a property, and these values, to entities like the rows'."""
    field, key, knowledge = column.field, column.key, column.field.region.knowledge
    if not knowledge.kb or not knowledge.classes or not key:
        return field.header_uses, -1, -1, -1
    named = knowledge.kb.properties.named(field.header.name)[:3] if field.name else []
    subjects = knowledge.classes.of_subjects(named[0]) if named else {}
    entities = [entity for found in key.entities.values() for entity in found if entity.size]
    having = share(any(iri in entity.values for iri in named) for entity in entities) if entities else -1
    return (
        field.header_uses,
        subjects.get(column.so_far.row_class, 0.0) if subjects else -1,
        agreement(key, field),
        having,
    )


@ROLE.features(("figures", "time_headers", "known_headers", "first_is_time", "contest", "role_title"))
def other_columns(column: RoleCase) -> Sequence[float]:
    """What the region's columns hold, taken together."""
    region = column.field.region
    fields = region.fields[:12]
    return (
        share(field.profile[AT["number"]] > _MOSTLY for field in fields),
        share(shape(field.name) == "time" for field in fields),
        share(region.knowledge.library.familiarity(field.name) for field in fields),
        fields[0].profile[AT["time"]],
        any(field.says("contest_header") for field in fields),
        region.says("role_title", region.nearest_title),
    )


@ROLE.feature
def names_the_page(column: RoleCase) -> float:
    """The share of its cells that have the page's name."""
    return column.field.naming_the_page


@ROLE.words
def header_words(column: RoleCase) -> Iterator[str]:
    field, so_far = column.field, column.so_far
    yield from grams("keyed" if column.key else "keyless", field.name)
    yield from commonest_endings("cell", [cell.text for cell in field.cells], most=3)
    if column.key:
        name = fold(field.name)
        yield from (
            f"{name} of {so_far.row_class}",
            f"{name[-2:]}$ of {so_far.row_class}",
            f"{name} in {so_far.pattern}",
        )
        yield f"{name} beside {fold(column.key.name)}"


@ROLE.words
def context_words(column: RoleCase) -> Iterator[str]:
    """Some relations have qualifiers, as a career has, and in others every column describes the row."""
    so_far, region = column.so_far, column.field.region
    if column.key:
        contents = Counter(shape(cell.text) for cell in column.field.cells if cell.text).most_common(1)
        sort = contents[0][0] if contents else "empty"
        relation = so_far.pattern or fold(so_far.relation)[-2:]
        yield from (f"in {relation}", f"{sort} in {relation}", f"{sort} beside {fold(column.key.name)[-2:]}")
        yield f"{sort} of {so_far.row_class} on {region.page.entity_class}"


class HoldsCase(NamedTuple):
    """A region whose other decisions are all made."""

    region: Region
    so_far: Interpretation

    @property
    def qualifiers(self) -> list[RegionColumn]:
        roles = self.so_far.columns  # a box has none
        return [field for field in self.region.fields if roles and roles.get(field.place) == "qualifier"]

    @property
    def has_periods(self) -> bool:
        """Whether a column or a title ties the facts to a time."""
        is_past = self.region.is_dated or self.region.says("past_title", self.region.nearest_title)
        return is_past or any(map(_is_time, self.qualifiers))


HOLDS: Decision[HoldsCase, Holds] = Decision("holds", _HOLDS)


@HOLDS.features(("pairs", "list", "infobox", "keyed", "related", "records", "dated_title"))
def form(said: HoldsCase) -> Sequence[float]:
    """The region's shape, and whether a title gives a year."""
    region, so_far = said.region, said.so_far
    shapes = region.shape == "pairs", region.shape == "list", region.table.role == "infobox"
    return *shapes, so_far.key is not None, so_far.relates, len(region.frame.records), region.is_dated


@HOLDS.features(_HOLDS)
def pattern_holds(said: HoldsCase) -> Sequence[float]:
    """What its pattern says."""
    found = said.region.knowledge.patterns.get(said.so_far.pattern)
    return [found.holds == each if found else -1 for each in _HOLDS]


@HOLDS.features(_ROLES)
def role_count(said: HoldsCase) -> Sequence[float]:
    """How many columns have each role."""
    roles = list(said.so_far.columns.values())
    return [roles.count(role) for role in _ROLES]


@HOLDS.features(("time", "figures", "contest"))
def qualifiers(said: HoldsCase) -> Sequence[float]:
    """What its qualifiers are."""
    fields = said.qualifiers
    times = sum(map(_is_time, fields))
    figures = sum(field.profile[AT["number"]] > _MOSTLY for field in fields)
    return times, figures, any(field.says("contest_header") for field in fields)


@HOLDS.features(("per_amount", "past_title", "current_title", "share_header", "figures"))
def wording(said: HoldsCase) -> Sequence[float]:
    """The words of its titles and headers, and the share of figures among a box's values."""
    region = said.region
    text = " ".join((region.nearest_title, region.group, *(field.header.text for field in region.fields[:3])))
    figures = region.fields[1].profile[AT["number"]] if region.shape == "pairs" else -1
    return *(region.says(name, text) for name in ("per_amount", "past_title", "current_title", "share_header")), figures


@HOLDS.words
def title_words(said: HoldsCase) -> Iterator[str]:
    yield from grams(said.region.shape, said.region.nearest_title)
    yield from (f"header={fold(field.name)}" for field in said.region.fields[:8])
    yield from grams("relation", said.so_far.relation)


def _is_time(field: RegionColumn) -> bool:
    return field.profile[AT["time"]] > _MOSTLY or field.says("time_header")
