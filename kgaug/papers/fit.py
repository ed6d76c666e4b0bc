"""The features that tell whether a score belongs to a leaderboard.

None looks at another leaderboard, so the best of a poor lot fits no better in a small taxonomy than in a large one.
"""

import math
from collections.abc import Callable, Iterator, Sequence

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.papers.agreement import is_contradicted
from kgaug.papers.contexts import Scanner, ScoreLink, Surroundings
from kgaug.papers.names import KINDS, Name
from kgaug.papers.scores import Score
from kgaug.papers.settings import SPLIT, SPLITS, settings_in

_SHORT_TEXTS = ("test", "model", "dataset", "metric", "regime")
_MOST_PAIRED = 4  # pieces of a metric or of a label that are paired as words

FIT: ScoredDecision[ScoreLink, YesNo] = ScoredDecision("fit", YES_NO)
_OfName = Callable[[ScoreLink, Name], Sequence[float]]


def possible_links(score: Score, scanner: Scanner) -> list[ScoreLink]:
    return [link for link in scanner.links(score) if not is_contradicted(link)]


def _for_each_name(*parts: str) -> Callable[[_OfName], _OfName]:
    """Add a feature that is measured for the task, the dataset and the metric."""

    def add(measure: _OfName) -> _OfName:
        def of_all(link: ScoreLink) -> list[float]:
            return [value for name in link.board.names for value in measure(link, name)]

        of_all.__name__, of_all.__doc__ = measure.__name__, measure.__doc__
        FIT.features([f"{kind}_{part}" for kind in KINDS for part in parts])(of_all)
        return measure

    return add


@_for_each_name("test", "labels", "caption", "passages", "other_labels", "lacking")
def named(link: ScoreLink, name: Name) -> Sequence[float]:
    """How much of the name is found, as the search widens from the score's labels, and how much only elsewhere."""
    contexts, near = link.contexts, link.near(name)
    elsewhere = contexts.around.labels.find(name) & ~near
    places = contexts.test.find(name), link.in_labels(name), near, link.about(name), elsewhere
    return *map(name.share, places), len(name.pieces) - near.bit_count()


@_for_each_name("test", "caption")
def in_order(link: ScoreLink, name: Name) -> Sequence[float]:
    """The longest run of the name that is found, since `image to text` is not `text to image`."""
    return link.contexts.test.longest_run(name), link.contexts.around.caption.longest_run(name)


@_for_each_name(*Surroundings._fields, "pieces", "letters", "mentions")
def in_paper(link: ScoreLink, name: Name) -> Sequence[float]:
    """How much of the name each of the table's contexts has, and how often the paper mentions it."""
    around = link.contexts.around
    shares = [name.share(text.find(name)) for text in around]
    return *shares, len(name.pieces), len(name.text), around.paper.mentions(name)


@FIT.features([f"{text}_{measure}" for text in _SHORT_TEXTS for measure in ("count", "share")])
def strays(link: ScoreLink) -> Sequence[float]:
    """The pieces of the labels that the leaderboard does not account for. They speak for another one."""
    values: list[float] = []
    for text in (getattr(link.contexts, field) for field in _SHORT_TEXTS):
        count = len(text.strays(*link.board.names))
        values += count, count / len(text.pieces) if text.pieces else -1
    return values


@FIT.features(("magnitude", "decimals", "direction_agrees", "tests", "dataset_label", "metric_label"))
def numeral(link: ScoreLink) -> Sequence[float]:
    """The score's numeral, and its test."""
    score, test = link.score, link.score.test
    direction_agrees = link.board.leaderboard.direction() == test.direction
    of_test = len(score.model.scores), test.is_a("dataset"), test.is_a("metric")
    return score.numeral.magnitude, score.numeral.decimals, direction_agrees, *of_test


@FIT.features(("alike", "only_leaderboard", "only_labels", *SPLITS, *(f"given_{split}" for split in SPLITS)))
def settings(link: ScoreLink) -> Sequence[float]:
    """How many settings the leaderboard and the table share, how many only one has, and the splits of each."""
    wanted, given = link.board.settings, link.contexts.settings
    alike = sum(given.get(setting) == values for setting, values in wanted.items())
    only_labels = settings_in(link.contexts.test.text).keys() - wanted.keys()
    splits = (split in side.get(SPLIT, ()) for side in (wanted, given) for split in SPLITS)
    return alike, len(wanted.keys() - given.keys()), len(only_labels), *splits


@FIT.words
def differences(link: ScoreLink) -> Iterator[str]:
    """What is missing or left over, since a `percentage` goes without saying and a `zero-shot` does not."""
    board, strays = link.board, link.contexts.test.strays(*link.board.names)
    for name in board.names:
        yield from (f"{name.kind} lacks {piece}" for piece in link.lacking(name))
    yield from (f"stray {piece}" for piece in strays)
    for piece in link.lacking(board.metric)[:_MOST_PAIRED]:
        yield from (f"{stray} for {piece}" for stray in strays[-_MOST_PAIRED:])
    size = math.floor(link.score.numeral.magnitude * 2)
    yield from (f"{piece} of size {size}" for piece in board.metric.pieces)
