"""The cases that a user has settled, found by reading each corrected table as a run does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import UNSET

from kgaug.corpus.corrections import ROLE_OF_DESCRIBED, Corrections
from kgaug.corpus.pages import PageView, structured, view
from kgaug.identity import digest
from kgaug.interpret import Knowledge, Pin, Reading, RegionPin, with_meaning
from kgaug.interpret.answered import is_as_seen
from kgaug.interpret.pins import NO_PINS, Pins, UserPin
from kgaug.interpret.recording import CaseRecorder
from kgaug.interpret.reviewed import ReviewedPin, outlines_of
from kgaug.interpret.wording import WORDING
from kgaug.models.precedents import Precedents, SettledCase, fit
from kgaug.tables import Article

_LEAST_CONFIDENCE = 0.8  # an answer that is not good enough for a fact is not good enough to learn from


def settled_cases(
    key: str, article: Article, knowledge: Knowledge, corrections: Corrections, pins: Pins = NO_PINS
) -> list[SettledCase]:
    """Return what has been settled on a page. A correction that came from another table of the signature is not."""
    page = view(key, article, knowledge)
    cases = []
    for position, own in enumerate(page.readings):
        given = pins.of_table(position, own.table)
        if not isinstance(given, UserPin):
            given = pins.of_signature(own.signature)
        reviewed = _teaching_pins(position, own, corrections)
        if not reviewed and not isinstance(given, UserPin):
            continue
        # All the tables that one line of the user's file is for are one piece of evidence.
        name = f"{key} {position}" if reviewed else digest(msgspec.json.encode(given))
        of_table = _cases(name, page, position, knowledge, pins, reviewed)
        if _is_printed(given):  # what she left as kgaug printed it, she may not have looked at
            echoed = _cases(name, page, position, knowledge, _echo(own), [])
            unchanged = {(each.decision, each.words, each.label) for each in echoed}
            of_table = [each for each in of_table if (each.decision, each.words, each.label) not in unchanged]
        cases += of_table
    return cases


def precedents_of(cases: Iterable[SettledCase]) -> dict[str, Precedents]:
    """Return what some cases teach of each decision."""
    by_decision: dict[str, set[SettledCase]] = defaultdict(set)
    for case in cases:
        by_decision[case.decision].add(case)
    fitted = {name: fit(by_decision[name]) for name in sorted(by_decision)}
    return {name: precedents for name, precedents in fitted.items() if precedents.cases}


def _cases(
    name: str, page: PageView, position: int, knowledge: Knowledge, pins: Pins, reviewed: list[ReviewedPin]
) -> list[SettledCase]:
    recorder, table = CaseRecorder(knowledge), page.readings[position].table
    site = page.subject.target.site if page.subject.target else ""
    corrections = Corrections(pins={position: reviewed})
    reading, pin = structured(position, table, page.info.language, site, recorder.knowledge, pins, corrections)
    with_meaning(reading, page.info, recorder.knowledge, pin)
    leaves_wordings_open = any(map(_names_one_wording, pin.interpretations))
    cases = []
    for each in recorder.recorded:
        if not (leaves_wordings_open and each.decision is WORDING and each.label == "no"):
            cases.append(
                SettledCase(each.decision.name, name, each.words, each.probabilities, each.number, pin.confidence)
            )
    return cases


def _teaching_pins(position: int, own: Reading, corrections: Corrections) -> list[ReviewedPin]:
    """Return the pins that were made on a table: a person's, and failing any, an answer that is good enough."""
    pins = [*corrections.pins_of(position, own.signature), *_column_pins(position, own, corrections)]
    if not all(each.by_model for each in pins):
        return [each for each in pins if each.is_own and not each.by_model]
    return [each for each in pins if is_as_seen(each, own.table) and each.pin.confidence >= _LEAST_CONFIDENCE]


def _column_pins(position: int, own: Reading, corrections: Corrections) -> Iterator[ReviewedPin]:
    """Turn what a reviewer said that columns describe into their roles."""
    if position not in corrections.columns:
        return
    for frame in own.frames:
        roles = {}
        for place, header in zip(frame.places, frame.headers, strict=False):
            if describes := corrections.column(position, header.name).describes:
                roles[place] = ROLE_OF_DESCRIBED[describes]
        if roles:
            regions = [RegionPin(each.start, columns=roles if each is frame else {}) for each in own.frames]
            yield ReviewedPin(Pin(interpretations=tuple(regions)), outlines_of(own))


def _names_one_wording(region: RegionPin) -> bool:
    """To give a pattern, or one wording of a relation, is not to say that the page's other words for it are wrong."""
    return bool(region.pattern or region.relation or region.measure) and region.other_wordings is UNSET


def _is_printed(pin: Pin) -> bool:
    """Tell the edited output of `kgaug tables` from what a user wrote herself."""
    has_doubts = pin.structure is not None and (pin.structure.probability < 1 or bool(pin.structure.certainties))
    return has_doubts or any(region.probabilities is not UNSET for region in pin.interpretations)


def _echo(reading: Reading) -> Pins:
    """Return pins that say of a table what kgaug's own reading does."""
    regions = msgspec.convert(reading.interpretations, tuple[RegionPin, ...], from_attributes=True)
    return Pins([UserPin(reading.structure, regions, file="echo")], "echo")
