"""Scoring facts against cells that were drawn at random from `baike-sample` and model-labelled, the *probes*."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from kgaug import Fact, Node
from kgaug.tables.shapes import share
from training import learning

Probe = dict[str, Any]
_RESAMPLES = 1000
_IN_A_TAIL = _RESAMPLES // 40  # the 2.5% that lie beyond each end of a 95% interval
_DISTINCTIVE_LETTERS = 5  # a part of a cell that is longer does not stand in it by chance
_PIECES = re.compile(r"[\s、，,;；。/:：()（）《》&]+")
_LAST_BRACKET = re.compile(r"(?<=.)[（(\[][^（()）]*[）)\]]$")


class Outcome(NamedTuple):
    """What became of one probe. What does not apply to it is None."""

    page: str
    precision: float | None  # the share of its new facts that are right
    confidence: float | None  # their mean
    recall: bool | None  # a wanted cell became a right fact, or a qualifier of the right pair
    asserted: bool | None  # a right fact that is true by itself has its plain triple
    dated: bool | None  # a right fact about the page has the right start and end
    classed: bool | None  # the entity of a right fact has the right class
    first: tuple[bool, float] | None  # whether its first fact is right, held or not, and its confidence


class Scorecard:
    def __init__(self, probes: Iterable[Probe], facts: Iterable[Fact]) -> None:
        self._probes = list(probes)
        self._by_table: dict[tuple[str, int | None], list[tuple[Fact, int, int]]] = defaultdict(list)
        for fact in facts:
            if fact.status not in ("accepted", "known", "held"):
                continue
            for source in fact.sources:
                self._by_table[source.page, source.table].append((fact, source.row, source.column))

    def outcomes(self, threshold: float) -> list[Outcome]:
        return [self._outcome(probe, threshold) for probe in self._probes]

    def _outcome(self, probe: Probe, threshold: float) -> Outcome:
        table = self._by_table[probe["page"], probe["table"]]
        here = [fact for fact, row, column in table if (row, column) == (probe["row"], probe["column"])]
        taken = [fact for fact in here if fact.status == "known" or fact.confidence >= threshold]
        new = [fact for fact in taken if fact.status != "known" and not _is_own_description(fact, probe)]
        right = [(fact, end) for fact in taken if (end := _right_end(fact, probe))]
        qualifying = (fact for fact, _, _ in table if fact.status == "known" or fact.confidence >= threshold)
        is_found = bool(right) or any(_qualifies(fact, probe) for fact in qualifying if "qualifies" in probe)
        is_plain = right and all(reading["plain"] for reading in probe["readings"])
        page = probe["page"].removesuffix(".html")
        of_page = [fact for fact, _ in right if _among(page, (fact.subject.label, fact.object_label))]
        dated = classed = None
        if of_page and "years" in probe:
            dated = any(_has_years(fact, probe["years"]) for fact in of_page)
        if right and "class" in probe:
            classed = any(getattr(end, "entity_class", "") == probe["class"] for _, end in right)
        return Outcome(
            page=probe["page"],
            precision=share(bool(_right_end(fact, probe)) for fact in new) if new else None,
            confidence=share(fact.confidence for fact in new) if new else None,
            recall=is_found if probe["wanted"] else None,
            asserted=any(fact.holds_alone for fact, _ in right) if is_plain else None,
            dated=dated,
            classed=classed,
            first=(bool(_right_end(here[0], probe)), here[0].confidence) if here else None,
        )


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    means = {}
    for name in ("precision", "recall", "asserted", "dated", "classed", "confidence"):
        means[name] = share(value for outcome in outcomes if (value := getattr(outcome, name)) is not None)
    means["overconfidence"] = means.pop("confidence") - means["precision"]
    firsts = [outcome.first for outcome in outcomes if outcome.first]
    right, wrong = ([confidence for is_right, confidence in firsts if is_right == wanted] for wanted in (True, False))
    means["ranking"] = share(_outranks(one, other) for one in right for other in wrong)
    return means


def intervals(outcomes: Sequence[Outcome]) -> dict[str, tuple[float, float]]:
    """Return the 95% interval of each figure, by resampling pages."""
    by_page: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_page[outcome.page].append(outcome)
    chance, pages = random.Random(learning.SEED), list(by_page.values())
    drawn = []
    for _ in range(_RESAMPLES):
        resampled = chance.choices(pages, k=len(pages))
        drawn.append(figures([outcome for page in resampled for outcome in page]))
    ordered = {name: sorted(sample[name] for sample in drawn) for name in drawn[0]}
    return {name: (values[_IN_A_TAIL], values[-_IN_A_TAIL]) for name, values in ordered.items()}


def _outranks(confidence: float, other: float) -> float:
    if confidence == other:
        return 0.5
    return 1.0 if confidence > other else 0.0


def _right_end(fact: Fact, probe: Probe) -> object:
    """Return the end of a right fact at which the cell stands, and None for a wrong fact."""
    label = fact.predicate.label
    name = fact.wording if label.isascii() and not fact.predicate.new else label  # the probes lack English names
    ends = (fact.object, fact.object_label, fact.subject.label), (fact.subject, fact.subject.label, fact.object_label)
    for reading in probe["readings"]:
        if _among(name, reading["predicates"]) and (reading["plain"] or not fact.holds_alone):
            for end, near, far in ends:
                if _among(far, reading["subjects"]) and _is_from_cell(near, probe):
                    return end
    return None


def _qualifies(fact: Fact, probe: Probe) -> bool:
    pair, ends = probe["qualifies"], (fact.subject.label, fact.object_label)
    joins = any(_among(one, pair["subjects"]) and _among(other, pair["objects"]) for one, other in (ends, ends[::-1]))
    return joins and any(_is_from_cell(text, probe) for text in fact.qualifiers.values())


def _is_own_description(fact: Fact, probe: Probe) -> bool:
    """Tell a cell that has a name and then its description, which a probe cannot express."""
    return (
        isinstance(fact.subject, Node)
        and fact.predicate.label == "简介"
        and probe["text"].startswith(fact.subject.label)
    )


def _has_years(fact: Fact, years: list[int]) -> bool:
    own_years = [int(day[: day.index("-", 1)]) if day else None for day in (fact.start, fact.end)]
    start, end = (year - 1 if year is not None and year <= 0 else year for year in own_years)
    return [start, start if end is None else end] == years or [start, end] == years


def _is_from_cell(value: str, probe: Probe) -> bool:
    own, whole = _letters(value), _letters(probe["text"])
    if whole and (whole in own or (len(own) > _DISTINCTIVE_LETTERS and own in whole)):
        return True
    return _among(value, [probe["text"], *filter(None, _PIECES.split(probe["text"])), *probe.get("values", ())])


def _among(name: str, names: Iterable[str]) -> bool:
    """Tell whether a name is one of some others, or holds one or stands in one that is not much longer."""
    for other in names:
        short, long = sorted((_letters(_LAST_BRACKET.sub("", text)) or text.strip() for text in (name, other)), key=len)
        if short == long or (len(short) > 1 and short in long and len(long) <= 2 * len(short)):
            return True
    return False


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())
