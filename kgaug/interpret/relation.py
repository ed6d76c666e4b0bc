"""Which pattern joins the subject to the rows, if any does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.interpret.model import EntityClass
from kgaug.interpret.patterns import REVERSED, Pattern
from kgaug.interpret.region import SAMPLED_COLUMNS, Region, RegionColumn
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.structure.traits import grams
from kgaug.values import fold, simplified

_SOURCES = ("group", "title row", "caption", "lead", "heading", "outer heading")
_LEAST_FIT = 0.3  # the probability that the rows are of a pattern's class, from which its words count
_ANY_SUBJECT = 0.5  # how well a subject fits a pattern that takes any


class Cues(NamedTuple):
    """The words around a table that suggest one pattern."""

    sources: tuple[str, ...]  # of the titles that do
    nearness: int  # 0 if no title does, and the most if the nearest does
    cover: float  # the share of that title that the pattern's words make up
    key: bool
    headers: int


class PatternOption(NamedTuple):
    key: RegionColumn
    subject_class: EntityClass
    row_classes: dict[EntityClass, float]
    name: str
    cues: dict[str, Cues]  # of every pattern that is suggested

    @property
    def pattern(self) -> Pattern:
        return self.key.region.knowledge.patterns[self.name]

    def merits(self, name: str) -> tuple[float, ...]:
        """Return what speaks for this pattern or a rival."""
        pattern, cues = self.key.region.knowledge.patterns[name], self.cues[name]
        subject_fits = self.subject_class in pattern.subject if pattern.subject else _ANY_SUBJECT
        row_fits = sum(self.row_classes[name] for name in pattern.row)
        if not subject_fits or row_fits <= _LEAST_FIT:
            return subject_fits, row_fits, 0, 0, 0
        return subject_fits, row_fits, cues.nearness, cues.cover, cues.key + cues.headers


def pattern_options(
    key: RegionColumn, subject_class: EntityClass, row_classes: dict[EntityClass, float]
) -> list[PatternOption]:
    """Offer the patterns that a title suggests, or the key's header and another."""
    region, knowledge = key.region, key.region.knowledge
    headers: Counter[str] = Counter()
    for column in region.columns[:SAMPLED_COLUMNS]:
        if column is not key:
            headers.update(knowledge.headed(column.name))
    keyed = knowledge.keyed(key.name)
    titles = _titles(region, key)
    suggested = {name for text, _ in titles for name in knowledge.titled(text)} | (keyed & headers.keys())
    cues = {}
    for name in sorted(suggested):
        sources: list[str] = []
        nearness, cover = 0, 0.0
        for distance, (text, source) in enumerate(titles):
            if match := knowledge.patterns[name].title_words.search(text):
                if not sources:
                    nearness, cover = len(_SOURCES) - distance, len(match[0]) / len(text)
                sources.append(source)
        cues[name] = Cues(tuple(sources), nearness, cover, name in keyed, headers[name])
    return [PatternOption(key, subject_class, row_classes, name, cues) for name in cues]


def _titles(region: Region, key: RegionColumn) -> list[tuple[str, str]]:
    labels = [text for text in (region.group, key.name if region.shape == "list" else "") if text]
    titles = [(text, "group") for text in labels] + [(title.text, title.source) for title in region.titles]
    return [(simplified(text), source) for text, source in titles[: len(_SOURCES)]]


PATTERN: ScoredDecision[PatternOption, YesNo] = ScoredDecision("pattern", YES_NO)
_MERITS = ("subject_fits", "row_fits", "nearness", "cover", "headers")


@PATTERN.features(_SOURCES)
def suggested_by(option: PatternOption) -> Sequence[float]:
    """The titles that have the pattern's words."""
    return [source in option.cues[option.name].sources for source in _SOURCES]


@PATTERN.features(("nearness", "cover", "key", "headers"))
def cues(option: PatternOption) -> Sequence[float]:
    """How near and how fully a title has the pattern's words, and which headers have."""
    return option.cues[option.name][1:]


@PATTERN.features(_MERITS)
def fit(option: PatternOption) -> Sequence[float]:
    """Whether the classes of the subject and the rows are the pattern's, and its words where they are."""
    return option.merits(option.name)


@PATTERN.features(_MERITS)
def lead(option: PatternOption) -> Sequence[float]:
    """How far it is ahead of the best other pattern."""
    rivals = [option.merits(name) for name in option.cues if name != option.name]
    best = [max(values) for values in zip(*rivals, strict=True)] or [0.0] * len(_MERITS)
    return [own - other for own, other in zip(option.merits(option.name), best, strict=True)]


@PATTERN.features(("headed_key", "generic_key", "other_key", "list", "subject_unknown"))
def table(option: PatternOption) -> Sequence[float]:
    """Whether the key's header says anything, and whether that speaks for other patterns alone."""
    key = option.key
    keyed = key.region.knowledge.keyed(key.name)
    is_other = bool(keyed) and option.name not in keyed
    return (
        bool(key.name),
        key.says("generic_header"),
        is_other,
        key.region.shape == "list",
        option.subject_class == "Thing",
    )


@PATTERN.features(("page_is_like_rows", "other_subject_class"))
def page(option: PatternOption) -> Sequence[float]:
    """The page's name ends as the pattern's rows do, or the page is known to be of a class that it does not have."""
    region, subjects = option.key.region, option.pattern.subject
    is_other = bool(subjects) and option.subject_class not in (*subjects, "Thing")
    return option.name in region.knowledge.keyed(simplified(region.page.name)[-2:]), is_other


@PATTERN.feature
def surely_other_class(option: PatternOption) -> float:
    """The table is about its page, whose class is sure and is none of the pattern's."""
    page, subjects = option.key.region.page, option.pattern.subject
    if not subjects or not page.is_class_sure or option.subject_class != page.entity_class:
        return -1
    return page.entity_class not in subjects


@PATTERN.feature
def page_in_other_column(option: PatternOption) -> float:
    """The greatest share of a column's cells that name the page, as those under a film's cast do an actor's."""
    return max((column.naming_the_page for column in option.key.region.columns[:SAMPLED_COLUMNS]), default=0)


@PATTERN.feature
def kb_agrees(option: PatternOption) -> float:
    """How many rows the KB already joins to the page by one of the pattern's properties."""
    kb = option.key.region.knowledge.kb
    if not kb:
        return -1
    names = (name for name in option.pattern.properties if not name.startswith(REVERSED))
    return sum(option.key.page_joins[iri] for name in names for iri in kb.properties.named(name))


@PATTERN.words
def cue_words(option: PatternOption) -> Iterator[str]:
    key = option.key
    yield f"{option.name} of {option.subject_class}"
    yield f"{option.name} key={fold(key.name)}"
    for title in key.region.titles[:2]:
        yield from grams(option.name, title.text)
    for column in key.region.columns[:SAMPLED_COLUMNS]:
        if column is not key and column.name:
            yield f"{option.name} beside {fold(column.name)[-2:]}"
            if column.naming_the_page > 0:
                yield f"{option.name} with the page under {fold(column.name)[-2:]}"
