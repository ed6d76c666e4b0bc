"""Links that the scorer may like and that cannot be right: a base model, a second name in a list, the wrong sense."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug import words
from kgaug.match import link_features as feature
from kgaug.match.candidates import CellName
from kgaug.match.evidence import ColumnEvidence
from kgaug.match.link_features import LinkCase
from kgaug.values import fold, name_similarity, split_bracket

_MISSPELLED = 0.75  # two names this alike, of which neither holds the other, are one name and a slip
_SHORTEST_SUBJECT = 2  # letters; a sense may hold a single one by chance
_MODEL_NUMBER = re.compile(r"\d[a-z]{0,2}$")


class ScoredCase(NamedTuple):
    case: LinkCase
    score: float


def is_variant(name: str, other: str) -> bool:
    """Tell whether one name is the other with a mark of a variant or a sequel, as in Phone 15 and Phone 15 Pro."""
    base, longer = sorted((fold(split_bracket(name)[0]), fold(split_bracket(other)[0])), key=len)
    if not base or base == longer or not longer.startswith(base):
        return False
    ending = longer.removeprefix(base)
    is_model = _MODEL_NUMBER.search(base) and ending.isascii()
    return bool(is_model) or words.has("variant_word", ending)


def fitting_sense(best: LinkCase) -> LinkCase:
    """Prefer to a bare namesake the one entity whose sense names the page, as 砚山区（云汀市下辖区） does 云汀市."""
    column, name, candidate = best
    subject = fold(column.context.subject_name)
    if candidate.entity.sense or candidate.is_pointed or len(subject) < _SHORTEST_SUBJECT or subject == fold(name.text):
        return best
    fitting = [rival for rival in name.candidates if rival.similarity == 1 and subject in fold(rival.entity.sense)]
    if len(fitting) != 1:
        return best
    other = LinkCase(column, name, fitting[0])
    return best if feature.agreement(best) > feature.agreement(other) else other


def without_doubles(chosen: Sequence[ScoredCase], column: ColumnEvidence) -> list[ScoredCase]:
    """Where two names in one list have one entity, leave it to the name that is closest to it.

    A list is a cell, or a key column in which no name stands twice.
    """
    is_one_list = column.number == column.frame.key and len(column.distinct_texts) == len(column.names)
    claimants: dict[tuple[int | None, str], list[ScoredCase]] = defaultdict(list)
    for choice in chosen:
        record = None if is_one_list else choice.case.name.record
        claimants[record, choice.case.candidate.entity.iri].append(choice)
    losers = {name for rivals in claimants.values() if len(rivals) > 1 for name in _losers(rivals)}
    return [choice for choice in chosen if choice.case.name not in losers]


def _losers(rivals: Sequence[ScoredCase]) -> Iterator[CellName]:
    winner = max(rivals, key=_closeness).case.name
    for (column, name, candidate), _ in rivals:
        if name is winner or candidate.is_pointed or _is_respelled(name.text, winner.text):
            continue
        if not _is_repeated_row(name.record, winner.record, column):
            yield name


def _closeness(choice: ScoredCase) -> tuple[float, ...]:
    return feature.by_label(choice.case), choice.case.candidate.similarity, choice.score


def _is_respelled(name: str, other: str) -> bool:
    short, long = sorted((fold(name), fold(other)), key=len)
    is_extended = len(long) > len(short) + 1 and short in long
    return not is_extended and name_similarity(name, other) >= _MISSPELLED


def _is_repeated_row(record: int, other: int, column: ColumnEvidence) -> bool:
    """Tell whether two rows say the same under two names."""
    records = column.frame.records
    pairs = enumerate(zip(records[record].cells, records[other].cells, strict=True))
    texts = [(cell.text, other_cell.text) for number, (cell, other_cell) in pairs if number != column.number]
    return record != other and bool(texts) and all(text == other_text for text, other_text in texts)
