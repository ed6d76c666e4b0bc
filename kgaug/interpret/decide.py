"""Decide what a region says, one decision after another. Each rests on those before it."""

from typing import TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from kgaug.interpret.classes import CLASS, ClassCase, sampled
from kgaug.interpret.kb_classes import classes_named
from kgaug.interpret.key import KEY, key_options
from kgaug.interpret.model import ColumnRole, EntityClass, Interpretation, RegionPin
from kgaug.interpret.region import Region, RegionColumn
from kgaug.interpret.relation import PATTERN, pattern_options
from kgaug.interpret.roles import HOLDS, ROLE, HoldsCase, RoleCase
from kgaug.interpret.subject import SUBJECT, SubjectOption, subject_options
from kgaug.interpret.wording import WORDING, WordingOption, wording_options
from kgaug.models.chooser import likeliest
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

_Value = TypeVar("_Value")
_Option = TypeVar("_Option")


def interpret(region: Region, pin: RegionPin) -> Interpretation:
    found = _with_subject(Interpretation(region.frame.start), region, pin)
    if region.shape != "pairs":
        found = _with_key(found, region, pin)
        key = next((field for field in region.fields if field.place == found.key), None)
        if key:
            found = _with_relation(found, key, pin)
        found = _with_roles(found, region, key, pin)
    if region.table.role == "infobox" and region.table.index is None and pin.holds is UNSET:
        return found  # a site's own infobox describes its page, without conditions
    return _with_holds(found, region, pin)


def key_probabilities(region: Region) -> dict[int, float]:
    """Return how likely each column is to be the key, by this table alone."""
    options = key_options(region)
    scores = region.knowledge.chooser.rate(KEY, options)
    return _normalised(
        {each.field.place if each.field else NO_KEY: score for each, score in zip(options, scores, strict=True)}
    )


def _with_subject(found: Interpretation, region: Region, pin: RegionPin) -> Interpretation:
    chooser = region.knowledge.chooser
    about = "named" if pin.subject else pin.about
    if about is UNSET and region.table.owner:
        return replace(found, about="named", subject=region.table.owner)
    if about is UNSET and region.table is region.page.own_box and region.table.index is None and region.page.name:
        return found
    options = subject_options(region)
    if about is UNSET:
        scores = _normalised(dict(enumerate(chooser.rate(SUBJECT, options))))
        best = max(scores, key=scores.__getitem__)
        return _noted(replace(found, about=options[best].about, subject=options[best].name), subject=scores[best])
    if about == "page" and not region.page.name:
        return replace(found, about="none")

    def is_right(option: SubjectOption) -> bool:
        return option.about == about and fold(option.name) == fold(pin.subject)

    if any(map(is_right, options)):
        chooser.rate(SUBJECT, options, is_right)
    elif fold(pin.subject) == fold(region.page.name):
        return found
    else:  # no option has the name, so the best that could be chosen is nobody
        chooser.rate(SUBJECT, options, lambda option: option.about == "none")
    return replace(found, about=about, subject=pin.subject)


def _with_key(found: Interpretation, region: Region, pin: RegionPin) -> Interpretation:
    if region.shape == "list":
        return replace(found, key=region.fields[0].place)
    if pin.key is not UNSET:
        key = pin.key if pin.key in region.frame.places else None
        options = key_options(region)
        region.knowledge.chooser.rate(KEY, options, lambda each: (each.field.place if each.field else None) == key)
        return replace(found, key=key)
    scores = _pooled(key_probabilities(region), region.siblings.keys, region.siblings.pages)
    scores = {place: score for place, score in scores.items() if place not in pin.columns}
    best = max(scores, key=scores.__getitem__)
    return _noted(replace(found, key=None if best == NO_KEY else best), key=scores[best])


def _with_relation(found: Interpretation, key: RegionColumn, pin: RegionPin) -> Interpretation:
    region, chooser = key.region, key.region.knowledge.chooser
    title = region.nearest_title + region.group or " "
    names = ClassCase(
        sampled(_key_items(key)), key.name, region.knowledge, region.page.language, title, region.titled_patterns
    )
    row_classes = chooser.weigh(CLASS, names, _settled(pin.row_class))
    row_class, class_probability = likeliest(row_classes)
    found = _noted(replace(found, row_class=row_class), row_class=class_probability)
    if found.about == "none":
        return found
    pattern, pattern_probability = _pattern(found, key, row_classes, pin)
    sure_pattern = pattern if pattern_probability >= _SURE_PATTERN else ""
    options = wording_options(region, key, found.subject or region.page.name, row_class, sure_pattern)
    wording, wording_probability = _wording(options, _settled_wordings(key, pin), region)
    if not sure_pattern and wording_probability > pattern_probability:
        pattern = ""
    return _noted(
        replace(found, pattern=pattern, relation=wording), pattern=pattern_probability, relation=wording_probability
    )


def _pattern(
    found: Interpretation, key: RegionColumn, row_classes: dict[EntityClass, float], pin: RegionPin
) -> tuple[str, float]:
    chooser = key.region.knowledge.chooser
    options = pattern_options(key, _subject_class(found, key.region), row_classes)
    if pin.pattern is not UNSET:
        chooser.rate(PATTERN, options, lambda option: option.name == pin.pattern)
        return pin.pattern, float(bool(pin.pattern))
    if pin.relation is not UNSET:
        return "", 0.0
    best, probability = _best(options, chooser.rate(PATTERN, options))
    return (best.name, probability) if best else ("", 0.0)


def _subject_class(found: Interpretation, region: Region) -> EntityClass:
    """A named subject shows its class by its last word. One that the markup gives is what its heading lists."""
    if found.about == "page":
        return region.page.entity_class
    is_listed = found.subject == region.table.owner and region.table.headings
    classes = classes_named(region.table.headings[-1] if is_listed else found.subject)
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
        return any(own.endswith(fold(each)) and len(own) <= len(fold(each)) + _LONGER_WORDING for each in settled)

    chooser.rate(WORDING, options, is_right)
    return (settled[0], 1.0) if settled else ("", 0.0)


def _settled_wordings(key: RegionColumn, pin: RegionPin) -> list[str] | None:
    if pin.relation is UNSET:
        return None
    own = {OWN_HEADER: key.header.name, OWN_GROUP: key.region.group.strip(" :：")}
    wordings = (own.get(each, each) for each in (pin.relation, *(pin.other_wordings or ())))
    return [each for each in wordings if each]


def _with_roles(found: Interpretation, region: Region, key: RegionColumn | None, pin: RegionPin) -> Interpretation:
    siblings = region.siblings
    has_usual_key = bool(siblings.keys) and max(siblings.keys, key=siblings.keys.__getitem__) == (
        NO_KEY if found.key is None else found.key
    )
    columns: dict[int, ColumnRole] = {}
    probabilities = {}
    for field in region.fields:
        if field is key:
            continue
        settled = pin.columns.get(field.place)
        scores = region.knowledge.chooser.weigh(ROLE, RoleCase(field, key, found), settled)
        if not settled and has_usual_key:
            scores = _pooled(scores, siblings.roles.get(field.place, {}), siblings.pages)
        columns[field.place] = settled or _safest_role(scores, has_key=key is not None)
        probabilities[str(field.place)] = scores[columns[field.place]]
    found = _noted(replace(found, columns=columns), **probabilities)
    if "series" not in columns.values():
        return found
    options = wording_options(region, None, found.subject or region.page.name, found.row_class, "")
    settled_measure = None if pin.measure is UNSET else [each for each in [pin.measure] if each]
    measure, probability = _wording(options, settled_measure, region)
    return _noted(replace(found, measure=measure), measure=probability)


def _with_holds(found: Interpretation, region: Region, pin: RegionPin) -> Interpretation:
    said = HoldsCase(region, found)
    scores = region.knowledge.chooser.weigh(HOLDS, said, _settled(pin.holds))
    holds, probability = likeliest(scores)
    if holds == "always" and not said.has_periods:  # without a period, what holds during one is stated plainly too
        probability += scores["during"]
    if holds == "always" and probability < _SURE_ALWAYS and "qualifier" in found.columns.values():
        holds, probability = likeliest({each: score for each, score in scores.items() if each != "always"})
    if holds == "during":  # what holds always holds during its period too
        probability += scores["always"]
    return _noted(replace(found, holds=holds), holds=probability)


def _safest_role(scores: dict[ColumnRole, float], has_key: bool) -> ColumnRole:
    possible = {role: score for role, score in scores.items() if has_key or role not in ("attribute", "relation")}
    role, probability = likeliest(possible)
    is_doubtful = role == "attribute" and probability < _SURE_ATTRIBUTE
    return "qualifier" if is_doubtful and scores["qualifier"] > scores["nothing"] else role


def _key_items(key: RegionColumn) -> list[Item]:
    found: list[Item] = []
    for cell in key.cells:
        lead = lead_of(cell.text)
        found += [Item(lead[0], Text(lead[0]))] if lead else items(cell, key.header)[:3]
    return found


def _pooled(own: dict[_Value, float], siblings: dict[_Value, float], pages: int) -> dict[_Value, float]:
    """Decide the tables of one signature together: mix a table's probabilities with the mean of them all."""
    weight = min(pages - 1, _SIBLINGS_WEIGHT) if siblings else 0
    return {each: (score + weight * siblings.get(each, 0.0)) / (1 + weight) for each, score in own.items()}


def _normalised(scores: dict[_Value, float]) -> dict[_Value, float]:
    """Turn the separate probabilities of rival options into those of one choice among them."""
    odds = {each: score / (1 - min(score, 0.9999)) for each, score in scores.items()}
    total = sum(odds.values())
    return {each: value / total for each, value in odds.items()}


def _best(options: list[_Option], scores: list[float]) -> tuple[_Option | None, float]:
    best, score = max(zip(options, scores, strict=True), key=lambda pair: pair[1], default=(None, 0.0))
    return (best, score) if score >= _LEAST_RELATION else (None, 0.0)


def _noted(found: Interpretation, **probabilities: float) -> Interpretation:
    rounded = {name: round(probability, 3) for name, probability in probabilities.items()}
    return replace(found, probabilities=found.probabilities | rounded)


def _settled(value: _Value | UnsetType) -> _Value | None:
    return None if value is UNSET else value
