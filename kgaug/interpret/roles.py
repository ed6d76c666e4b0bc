"""What each column other than the key describes, and whether the facts hold without their qualifiers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.interpret.key import HEADER_WORDS, agreement
from kgaug.interpret.model import ColumnRole, EntityClass, Holds, Interpretation
from kgaug.interpret.region import SAMPLED_COLUMNS, Region, RegionColumn
from kgaug.models.decisions import ScoredDecision
from kgaug.structure.traits import AT, PROFILE, Traits, commonest_endings, grams, reads_as, share_of_figures
from kgaug.tables.shapes import shape, share
from kgaug.values import fold, is_property_name

_ROLES: tuple[ColumnRole, ...] = get_args(ColumnRole)
_HOLDS: tuple[Holds, ...] = get_args(Holds)
_ROW_CLASSES: tuple[EntityClass, ...] = (*NAMED_CLASSES, "Text")
_MOSTLY = 0.5


class RoleCase(NamedTuple):
    """A column of a region whose subject, key and relation are decided."""

    column: RegionColumn
    key: RegionColumn | None
    so_far: Interpretation


ROLE: ScoredDecision[RoleCase, ColumnRole] = ScoredDecision("role", _ROLES)


@ROLE.features(("keyed", "has_subject", "related", "has_pattern", "records", "columns", "transposed", "plain"))
def table(case: RoleCase) -> Sequence[float]:
    """What is decided of the region, and its size."""
    region, so_far = case.column.region, case.so_far
    decided = case.key is not None, so_far.about != "none", so_far.relates, bool(so_far.pattern)
    return *decided, len(region.frame.records), len(region.columns), region.shape == "columns", region.table.plain


@ROLE.features(NAMED_CLASSES)
def page_class(case: RoleCase) -> Sequence[float]:
    """The class of the page's subject."""
    return [case.column.region.page.entity_class == name for name in NAMED_CLASSES]


@ROLE.features(_ROW_CLASSES)
def row_class(case: RoleCase) -> Sequence[float]:
    """The class of the rows' entities."""
    return [case.key is not None and case.so_far.row_class == name for name in _ROW_CLASSES]


@ROLE.features(PROFILE)
def cells(case: RoleCase) -> Traits:
    """The column's cells."""
    return case.column.profile


@ROLE.features(("number", "from_key", "from_right"))
def position(case: RoleCase) -> Sequence[float]:
    """Where the column stands."""
    number = case.column.number
    from_key = number - case.key.number if case.key else 0
    from_right = len(case.column.region.columns) - 1 - number
    return min(number, 8), max(min(from_key, 6), -3), min(from_right, 4)  # greater distances tell nothing more


@ROLE.features((*HEADER_WORDS, "kin_header"))
def header_says(case: RoleCase) -> Sequence[float]:
    """The words of its header."""
    return [case.column.says(name) for name in (*HEADER_WORDS, "kin_header")]


@ROLE.features(
    ("present", "known", "like_property", "is_time", "is_figure", "has_unit", "repeated", "reads_as_property")
)
def header(case: RoleCase) -> Sequence[float]:
    """What its header looks like."""
    column = case.column
    known = column.region.knowledge.library.familiarity(column.name)
    is_repeated = sum(other.name == column.name for other in column.region.columns) > 1
    shapes = shape(column.name) == "time", shape(column.name) in ("number", "ordinal")
    return (
        bool(column.name),
        known,
        is_property_name(column.name),
        *shapes,
        bool(column.header.unit),
        is_repeated,
        reads_as(column.name)[0],
    )


@ROLE.features(("of_pattern", "pattern_ends", "pattern_dates_rows", "pattern_begins"))
def pattern(case: RoleCase) -> Sequence[float]:
    """What the region's pattern says."""
    knowledge, name = case.column.region.knowledge, case.so_far.pattern
    if name not in knowledge.patterns:
        return [-1] * 4
    own = knowledge.patterns[name]
    return name in knowledge.headed(case.column.name), own.holds != "always", bool(own.date), own.begins


@ROLE.features(("key_unique", "in_table", "across_pages"))
def varies(case: RoleCase) -> Sequence[float]:
    """Whether one entity has different values in it, as it has of no attribute: in this table, and on other pages."""
    if not case.key:
        return [-1] * 3
    values: dict[str, list[str]] = defaultdict(list)
    for key_cell, cell in zip(case.key.cells, case.column.cells, strict=True):
        if key_cell.text and shape(cell.text) != "empty":
            values[key_cell.text].append(cell.text)
    repeated = [len(set(texts)) > 1 for texts in values.values() if len(texts) > 1]
    across = case.column.region.siblings.varying.get(case.key.place, {}).get(case.column.place, -1)
    return case.key.profile[AT["unique"]], share(repeated) if repeated else -1, across


@ROLE.features(("uses", "of_row_class", "agreement", "rows_have_it"))
def in_kb(case: RoleCase) -> Sequence[float]:
    """Whether the KB gives such a property, and these values, to entities like the rows'."""
    column, key, knowledge = case.column, case.key, case.column.region.knowledge
    if not knowledge.kb or not knowledge.classes or not key:
        return column.header_uses, -1, -1, -1
    named = knowledge.kb.properties.named(column.header.name)[:3] if column.name else []
    subjects = knowledge.classes.of_subjects(named[0]) if named else {}
    entities = [entity for namesakes in key.entities.values() for entity in namesakes if entity.size]
    having = share(any(iri in entity.values for iri in named) for entity in entities) if entities else -1
    return (
        column.header_uses,
        subjects.get(case.so_far.row_class, 0.0) if subjects else -1,
        agreement(key, column),
        having,
    )


@ROLE.features(("figures", "time_headers", "known_headers", "first_is_time", "contest", "role_title"))
def other_columns(case: RoleCase) -> Sequence[float]:
    """What the region's columns hold, taken together."""
    region = case.column.region
    columns = region.columns[:SAMPLED_COLUMNS]
    return (
        share(column.profile[AT["number"]] > _MOSTLY for column in columns),
        share(shape(column.name) == "time" for column in columns),
        share(region.knowledge.library.familiarity(column.name) for column in columns),
        columns[0].profile[AT["time"]],
        any(column.says("contest_header") for column in columns),
        region.says("role_title", region.nearest_title),
    )


@ROLE.feature
def names_the_page(case: RoleCase) -> float:
    """The share of its cells that have the page's name."""
    return case.column.naming_the_page


@ROLE.words
def header_words(case: RoleCase) -> Iterator[str]:
    column, so_far = case.column, case.so_far
    yield from grams("keyed" if case.key else "keyless", column.name)
    yield from commonest_endings("cell", [cell.text for cell in column.cells], most=3)
    if case.key:
        name = fold(column.name)
        yield from (
            f"{name} of {so_far.row_class}",
            f"{name[-2:]}$ of {so_far.row_class}",
            f"{name} in {so_far.pattern}",
        )
        yield f"{name} beside {fold(case.key.name)}"


@ROLE.words
def context_words(case: RoleCase) -> Iterator[str]:
    """Some relations have qualifiers, as a career has, and in others every column describes the row."""
    so_far, region = case.so_far, case.column.region
    if case.key:
        contents = Counter(shape(cell.text) for cell in case.column.cells if cell.text).most_common(1)
        sort = contents[0][0] if contents else "empty"
        relation = so_far.pattern or fold(so_far.relation)[-2:]
        yield from (f"in {relation}", f"{sort} in {relation}", f"{sort} beside {fold(case.key.name)[-2:]}")
        yield f"{sort} of {so_far.row_class} on {region.page.entity_class}"


class HoldsCase(NamedTuple):
    """A region whose other decisions are all made."""

    region: Region
    so_far: Interpretation

    @property
    def qualifiers(self) -> list[RegionColumn]:
        roles = self.so_far.columns  # a box has none
        return [column for column in self.region.columns if roles and roles.get(column.place) == "qualifier"]

    @property
    def has_periods(self) -> bool:
        """Whether a column or a title ties the facts to a time."""
        is_past = self.region.is_dated or self.region.says("past_title", self.region.nearest_title)
        return is_past or any(map(_is_time, self.qualifiers))


HOLDS: ScoredDecision[HoldsCase, Holds] = ScoredDecision("holds", _HOLDS)


@HOLDS.features(("pairs", "list", "infobox", "keyed", "related", "records", "dated_title"))
def form(case: HoldsCase) -> Sequence[float]:
    """The region's shape, and whether a title gives a year."""
    region, so_far = case.region, case.so_far
    shapes = region.shape == "pairs", region.shape == "list", region.table.role == "infobox"
    return *shapes, so_far.key is not None, so_far.relates, len(region.frame.records), region.is_dated


@HOLDS.features(_HOLDS)
def pattern_holds(case: HoldsCase) -> Sequence[float]:
    """What its pattern says."""
    own = case.region.knowledge.patterns.get(case.so_far.pattern)
    return [own.holds == holds if own else -1 for holds in _HOLDS]


@HOLDS.features(_ROLES)
def role_count(case: HoldsCase) -> Sequence[float]:
    """How many columns have each role."""
    roles = list(case.so_far.columns.values())
    return [roles.count(role) for role in _ROLES]


@HOLDS.features(("time", "figures", "contest"))
def qualifiers(case: HoldsCase) -> Sequence[float]:
    """What its qualifiers are."""
    columns = case.qualifiers
    times = sum(map(_is_time, columns))
    figures = sum(column.profile[AT["number"]] > _MOSTLY for column in columns)
    return times, figures, any(column.says("contest_header") for column in columns)


@HOLDS.features(("per_amount", "past_title", "current_title", "share_header", "figures"))
def wording(case: HoldsCase) -> Sequence[float]:
    """The words of its titles and headers, and the share of figures among a box's values."""
    region = case.region
    text = " ".join((region.nearest_title, region.group, *(column.header.text for column in region.columns[:3])))
    figures = share_of_figures(region.columns[1].cells) if region.shape == "pairs" else -1
    return *(region.says(name, text) for name in ("per_amount", "past_title", "current_title", "share_header")), figures


@HOLDS.words
def title_words(case: HoldsCase) -> Iterator[str]:
    yield from grams(case.region.shape, case.region.nearest_title)
    yield from (f"header={fold(column.name)}" for column in case.region.columns[:8])
    yield from grams("relation", case.so_far.relation)


def _is_time(column: RegionColumn) -> bool:
    return column.profile[AT["time"]] > _MOSTLY or column.says("time_header")
