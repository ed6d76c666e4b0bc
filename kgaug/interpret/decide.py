"""Decide what a region says, one decision after another. Each rests on those before it."""

from typing import TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from kgaug.interpret.classes import CLASS, ClassCase, sampled
from kgaug.interpret.kb_classes import classes_named
from kgaug.interpret.key import KEY, KeyOption, key_options
from kgaug.interpret.model import ColumnRole, EntityClass, Interpretation, RegionPin
from kgaug.interpret.region import Region, RegionColumn
from kgaug.interpret.relation import PATTERN, pattern_options
from kgaug.interpret.roles import HOLDS, ROLE, HoldsCase, RoleCase
from kgaug.interpret.subject import SUBJECT, SubjectOption, subject_options
from kgaug.interpret.wording import WORDING, WordingOption, wording_options
from kgaug.models.chooser import likeliest
from kgaug.structure import is_sites_infobox
from kgaug.tables.fields import lead_of
from kgaug.tables.items import Item, items
from kgaug.values import Text, fold

NO_KEY = -1  # stands for the answer that no column is the key, among the numbers of columns
OWN_HEADER, OWN_GROUP = "@header", "@group"  # as a pinned relation: each list is named by its header, or its label

_LEAST_RELATION = 0.15  # a relation that is less likely is not even held for review
_SURE_PATTERN = 0.5  # from which a pattern names the relation, however good the page's own words are
_SURE_ATTRIBUTE = 0.55  # under this a column is kept as a qualifier, which is never false
_SURE_ALWAYS = 0.65  # under this, facts are kept to their qualifiers, which is safe too
_SIBLINGS_WEIGHT = 2.0  # the most that the other tables of a signature count, beside a table's own 1
_LONGER_WORDING = 4  # characters before a right wording, such as 主要, that leave it right
_NAMES_OF_A_CELL = 3  # that are looked at to tell the rows' class

_Value = TypeVar("_Value")
_Option = TypeVar("_Option")


def interpret(region: Region, pin: RegionPin) -> Interpretation:
    meaning = _with_subject(Interpretation(region.frame.start), region, pin)
    if region.shape != "pairs":
        meaning = _with_key(meaning, region, pin)
        key = next((column for column in region.columns if column.place == meaning.key), None)
        if key:
            meaning = _with_relation(meaning, key, pin)
        meaning = _with_roles(meaning, region, key, pin)
    if is_sites_infobox(region.table) and pin.holds is UNSET:
        return meaning  # a site's own infobox describes its page, without conditions
    return _with_holds(meaning, region, pin)


def key_probabilities(region: Region) -> dict[int, float]:
    """Return how likely each column is to be the key, by this table alone."""
    options = key_options(region)
    shares = region.knowledge.chooser.share_out(KEY, options)
    return dict(zip(map(_place_of, options), shares, strict=True))


def _place_of(option: KeyOption) -> int:
    return option.column.place if option.column else NO_KEY


def _with_subject(meaning: Interpretation, region: Region, pin: RegionPin) -> Interpretation:
    chooser = region.knowledge.chooser
    about = "named" if pin.subject else pin.about
    if about is UNSET and region.table.owner:
        return replace(meaning, about="named", subject=region.table.owner)
    if about is UNSET and region.table is region.page.own_box and region.table.index is None and region.page.name:
        return meaning
    options = subject_options(region)
    if about is UNSET:
        best, probability = likeliest(dict(enumerate(chooser.share_out(SUBJECT, options))))
        meaning = replace(meaning, about=options[best].about, subject=options[best].name)
        return _with_probabilities(meaning, subject=probability)
    if about == "page" and not region.page.name:
        return replace(meaning, about="none")

    def is_right(option: SubjectOption) -> bool:
        return option.about == about and fold(option.name) == fold(pin.subject)

    if any(map(is_right, options)):
        chooser.rate(SUBJECT, options, is_right)
    elif fold(pin.subject) == fold(region.page.name):
        return meaning
    else:  # no option has the name, so the best that could be chosen is nobody
        chooser.rate(SUBJECT, options, lambda option: option.about == "none")
    return replace(meaning, about=about, subject=pin.subject)


def _with_key(meaning: Interpretation, region: Region, pin: RegionPin) -> Interpretation:
    if region.shape == "list":
        return replace(meaning, key=region.columns[0].place)
    if pin.key is not UNSET:
        key = pin.key if pin.key in region.frame.places else None
        place = NO_KEY if key is None else key
        region.knowledge.chooser.rate(KEY, key_options(region), lambda option: _place_of(option) == place)
        return replace(meaning, key=key)
    scores = _pooled(key_probabilities(region), region.siblings.keys, region.siblings.pages)
    scores = {place: score for place, score in scores.items() if place not in pin.columns}
    best, probability = likeliest(scores)
    return _with_probabilities(replace(meaning, key=None if best == NO_KEY else best), key=probability)


def _with_relation(meaning: Interpretation, key: RegionColumn, pin: RegionPin) -> Interpretation:
    region, chooser = key.region, key.region.knowledge.chooser
    title = region.nearest_title + region.group or " "
    names = ClassCase(
        sampled(_key_items(key)), key.name, region.knowledge, region.page.language, title, region.titled_patterns
    )
    row_classes = chooser.weigh(CLASS, names, _settled(pin.row_class))
    row_class, class_probability = likeliest(row_classes)
    meaning = _with_probabilities(replace(meaning, row_class=row_class), row_class=class_probability)
    if meaning.about == "none":
        return meaning
    pattern, pattern_probability = _pattern(meaning, key, row_classes, pin)
    sure_pattern = pattern if pattern_probability >= _SURE_PATTERN else ""
    options = wording_options(region, key, meaning.subject or region.page.name, row_class, sure_pattern)
    wording, wording_probability = _wording(options, _settled_wordings(key, pin), region)
    if not sure_pattern and wording_probability > pattern_probability:
        pattern = ""
    meaning = replace(meaning, pattern=pattern, relation=wording)
    return _with_probabilities(meaning, pattern=pattern_probability, relation=wording_probability)


def _pattern(
    meaning: Interpretation, key: RegionColumn, row_classes: dict[EntityClass, float], pin: RegionPin
) -> tuple[str, float]:
    chooser = key.region.knowledge.chooser
    options = pattern_options(key, _subject_class(meaning, key.region), row_classes)
    if pin.pattern is not UNSET:
        chooser.rate(PATTERN, options, lambda option: option.name == pin.pattern)
        return pin.pattern, float(bool(pin.pattern))
    if pin.relation is not UNSET:
        return "", 0.0
    best, probability = _best(options, chooser.rate(PATTERN, options))
    return (best.name, probability) if best else ("", 0.0)


def _subject_class(meaning: Interpretation, region: Region) -> EntityClass:
    """A named subject shows its class by its last word. One that the markup gives is what its heading lists."""
    if meaning.about == "page":
        return region.page.entity_class
    is_listed = meaning.subject == region.table.owner and region.table.headings
    classes = classes_named(region.table.headings[-1] if is_listed else meaning.subject)
    return min(classes) if len(classes) == 1 else "Thing"


def _wording(options: list[WordingOption], settled: list[str] | None, region: Region) -> tuple[str, float]:
    chooser = region.knowledge.chooser
    if settled is None:
        best, probability = _best(options, chooser.rate(WORDING, options))
        return (best.text, probability) if best else ("", 0.0)

    def is_right(option: WordingOption) -> bool:
        own = fold(option.text)
        if option.source == "KB":
            return bool(settled or option.pattern)
        rights = map(fold, settled)
        return any(own.endswith(right) and len(own) <= len(right) + _LONGER_WORDING for right in rights)

    chooser.rate(WORDING, options, is_right)
    return (settled[0], 1.0) if settled else ("", 0.0)


def _settled_wordings(key: RegionColumn, pin: RegionPin) -> list[str] | None:
    if pin.relation is UNSET:
        return None
    own = {OWN_HEADER: key.header.name, OWN_GROUP: key.region.group.strip(" :：")}
    wordings = (own.get(given, given) for given in (pin.relation, *(pin.other_wordings or ())))
    return list(filter(None, wordings))


def _with_roles(meaning: Interpretation, region: Region, key: RegionColumn | None, pin: RegionPin) -> Interpretation:
    siblings = region.siblings
    own_key = NO_KEY if meaning.key is None else meaning.key
    has_usual_key = bool(siblings.keys) and likeliest(siblings.keys)[0] == own_key
    columns: dict[int, ColumnRole] = {}
    probabilities = {}
    for column in region.columns:
        if column is key:
            continue
        settled = pin.columns.get(column.place)
        scores = region.knowledge.chooser.weigh(ROLE, RoleCase(column, key, meaning), settled)
        if not settled and has_usual_key:
            scores = _pooled(scores, siblings.roles.get(column.place, {}), siblings.pages)
        columns[column.place] = settled or _safest_role(scores, has_key=key is not None)
        probabilities[str(column.place)] = scores[columns[column.place]]
    meaning = _with_probabilities(replace(meaning, columns=columns), **probabilities)
    if "series" not in columns.values():
        return meaning
    options = wording_options(region, None, meaning.subject or region.page.name, meaning.row_class, "")
    settled_measure = None
    if pin.measure is not UNSET:
        settled_measure = [pin.measure] if pin.measure else []
    measure, probability = _wording(options, settled_measure, region)
    return _with_probabilities(replace(meaning, measure=measure), measure=probability)


def _with_holds(meaning: Interpretation, region: Region, pin: RegionPin) -> Interpretation:
    case = HoldsCase(region, meaning)
    scores = region.knowledge.chooser.weigh(HOLDS, case, _settled(pin.holds))
    holds, probability = likeliest(scores)
    if holds == "always" and not case.has_periods:  # without a period, what holds during one is stated plainly too
        probability += scores["during"]
    if holds == "always" and probability < _SURE_ALWAYS and "qualifier" in meaning.columns.values():
        holds, probability = likeliest({label: score for label, score in scores.items() if label != "always"})
    if holds == "during":  # what holds always holds during its period too
        probability += scores["always"]
    return _with_probabilities(replace(meaning, holds=holds), holds=probability)


def _safest_role(scores: dict[ColumnRole, float], has_key: bool) -> ColumnRole:
    possible = {role: score for role, score in scores.items() if has_key or role not in ("attribute", "relation")}
    role, probability = likeliest(possible)
    is_doubtful = role == "attribute" and probability < _SURE_ATTRIBUTE
    return "qualifier" if is_doubtful and scores["qualifier"] > scores["nothing"] else role


def _key_items(key: RegionColumn) -> list[Item]:
    named: list[Item] = []
    for cell in key.cells:
        if lead := lead_of(cell.text):
            named.append(Item(lead[0], Text(lead[0])))
        else:
            named += items(cell, key.header)[:_NAMES_OF_A_CELL]
    return named


def _pooled(own: dict[_Value, float], siblings: dict[_Value, float], pages: int) -> dict[_Value, float]:
    """Decide the tables of one signature together: mix a table's probabilities with the mean of them all."""
    weight = min(pages - 1, _SIBLINGS_WEIGHT) if siblings else 0
    return {label: (score + weight * siblings.get(label, 0.0)) / (1 + weight) for label, score in own.items()}


def _best(options: list[_Option], scores: list[float]) -> tuple[_Option | None, float]:
    best, score = max(zip(options, scores, strict=True), key=lambda pair: pair[1], default=(None, 0.0))
    return (best, score) if score >= _LEAST_RELATION else (None, 0.0)


def _with_probabilities(meaning: Interpretation, **probabilities: float) -> Interpretation:
    rounded = {name: round(probability, 3) for name, probability in probabilities.items()}
    return replace(meaning, probabilities=meaning.probabilities | rounded)


def _settled(value: _Value | UnsetType) -> _Value | None:
    return None if value is UNSET else value
