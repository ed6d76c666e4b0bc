"""Links that the scorer may like and that cannot be right: a base model, a second name in a list, the wrong sense."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug import words
from kgaug.match.candidates import Mention, Option
from kgaug.tables import Frame
from kgaug.values import fold, name_similarity, split_bracket

_MISSPELLED = 0.75  # two names this alike, of which neither holds the other, are one name and a slip
_SHORTEST_SUBJECT = 2
_MODEL_NUMBER = re.compile(r"\d[a-z]{0,2}$")


class Choice(NamedTuple):
    mention: Mention
    option: Option
    score: float


def is_variant(name: str, other: str) -> bool:
    """Tell whether one name is the other with a mark of a variant or a sequel, as in Phone 15 and Phone 15 Pro."""
    base, longer = sorted((fold(split_bracket(name)[0]), fold(split_bracket(other)[0])), key=len)
    if not base or base == longer or not longer.startswith(base):
        return False
    ending = longer.removeprefix(base)
    is_model = _MODEL_NUMBER.search(base) and ending.isascii()
    return bool(is_model) or words.has("variant_word", ending)


def fitting_sense(best: Option, mention: Mention, subject_name: str) -> Option:
    """Prefer to a bare namesake the one entity whose sense names the page, as 砚山区（云汀市下辖区） does 云汀市."""
    subject = fold(subject_name)
    if best.entity.sense or best.pointed or len(subject) < _SHORTEST_SUBJECT or subject == fold(mention.name):
        return best
    fitting = [each for each in mention.options if each.similarity == 1 and subject in fold(each.entity.sense)]
    if len(fitting) != 1 or best.features["agreement"] > fitting[0].features["agreement"]:
        return best
    return fitting[0]


def without_doubles(chosen: Sequence[Choice], found: Sequence[Mention], frame: Frame, column: int) -> list[Choice]:
    """Where two names in one list have one entity, leave it to the name that is closest to it.

    A list is a cell, or a key column in which no name stands twice.
    """
    is_one_list = column == frame.key and len({each.name for each in found}) == len(found)
    claims: dict[tuple[int, str], list[Choice]] = defaultdict(list)
    for choice in chosen:
        claims[-1 if is_one_list else choice.mention.record, choice.option.entity.iri].append(choice)
    losers = {id(choice) for rivals in claims.values() for choice in _losers(rivals, frame, column)}
    return [choice for choice in chosen if id(choice) not in losers]


def _losers(rivals: Sequence[Choice], frame: Frame, column: int) -> Iterator[Choice]:
    winner = max(rivals, key=lambda each: (each.option.features["by_label"], each.option.similarity, each.score))
    for choice in rivals:
        if choice is winner or choice.option.pointed or _is_respelled(choice.mention.name, winner.mention.name):
            continue
        if not _is_repeated_row(choice.mention.record, winner.mention.record, frame, column):
            yield choice


def _is_respelled(name: str, other: str) -> bool:
    short, long = sorted((fold(name), fold(other)), key=len)
    is_extended = len(long) > len(short) + 1 and short in long
    return not is_extended and name_similarity(name, other) >= _MISSPELLED


def _is_repeated_row(record: int, other: int, frame: Frame, column: int) -> bool:
    """Tell whether two rows say the same under two names."""
    pairs = enumerate(zip(frame.records[record].cells, frame.records[other].cells, strict=True))
    texts = [(cell.text, other_cell.text) for number, (cell, other_cell) in pairs if number != column]
    return record != other and bool(texts) and all(text == other_text for text, other_text in texts)
