"""Where a table and a leaderboard disagree. Labels are too noisy for a model to learn that such links are wrong."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kgaug.papers.contexts import ScoreLink
from kgaug.papers.names import Name, without
from kgaug.papers.settings import settings_in
from kgaug.papers.wording import says, telling

_WORD = re.compile(r"[\w-]+")
_SETTING = re.compile(r"\d{1,3}")  # a longer number is a year or part of a name, which a paper may give just once
_NARROWING = ("%", "shot")  # a dataset with such a setting has a leaderboard of its own
_WHOLE = {"100"}
_FIRST_PIECE = 1  # of a name, which is mostly what tells it from others: the `IWSLT` of `IWSLT2017 German-English`
_SCATTERED = 0.5  # if no more of a name stands in one place, its words may be there by chance


def is_contradicted(link: ScoreLink) -> bool:
    return _differs_in_setting(link) or _names_other_metric(link) or _names_other_dataset(link)


def gaps(link: ScoreLink) -> Iterator[str]:
    """Say what the paper leaves open of a link that it does not contradict."""
    board, contexts, around = link.board, link.contexts, link.contexts.around
    for name in board.names:
        about = link.about(name) | around.abstract.find(name)
        if any(piece != "test" for piece in without(about | around.paper.find(name), name.pieces)):
            yield f"the paper lacks a word of the {name.kind}"
        if name is board.dataset and any(map(_SETTING.fullmatch, without(about, name.pieces))):
            yield "a number of the dataset is not given"
        if without(link.in_labels(name), name.pieces) and _has_several_settings(link, name):
            yield "the table has several settings"
    if not link.near(board.dataset) & _FIRST_PIECE and around.paper.longest_run(board.dataset) <= _SCATTERED:
        yield "the dataset's words stand only apart, and away from the table"
    if board.metric.pieces and not link.about(board.metric):  # a plain `Score` has none
        yield "the metric is not named near the table"
    if link.lacking(board.metric) and contexts.metric.strays(*board.names):
        yield "the table words the metric otherwise"
    if _narrows(around.caption.text, link):
        yield "the caption has a further setting"


def _has_several_settings(link: ScoreLink, name: Name) -> bool:
    given = link.contexts.settings
    return any(given.get(setting, values) - values for setting, values in settings_in(name.text).items())


def _differs_in_setting(link: ScoreLink) -> bool:
    """`CIFAR-10` is not `CIFAR-100`, `×2` not `4x`, `test-dev` no validation set, and `PubMed (0.03%)` not PubMed."""
    board, contexts = link.board, link.contexts
    if any(values.isdisjoint(contexts.settings.get(setting, values)) for setting, values in board.settings.items()):
        return True
    narrowing = (text for text in (contexts.test, contexts.dataset) if _narrows(text.text, link))
    return any(piece.isdigit() for text in narrowing for piece in text.strays(*board.names))


def _narrows(text: str, link: ScoreLink) -> bool:
    given = settings_in(text)
    return any(given.get(setting, _WHOLE) != _WHOLE for setting in _NARROWING if setting not in link.board.settings)


def _names_other_metric(link: ScoreLink) -> bool:
    """The labels name one well-known metric, and the leaderboard another."""
    metric, labels = link.board.metric, link.contexts.test
    return not labels.find(metric) and says("metric", labels.text) and says("metric", metric.text)


def _names_other_dataset(link: ScoreLink) -> bool:
    """`WN18RR` is not `WN18`, nor the reverse. A name without a number may be continued, as by `ImageNet-1K`."""
    name, contexts = link.board.dataset, link.contexts
    if not any(map(str.isdigit, name.pieces)):
        return False
    first_word = telling(name.text.split()[0])
    for text in (contexts.test, contexts.model, contexts.around.caption):
        words = _numbered_words(text.text)
        if longer := [word for word in words if word[: len(name.pieces)] == name.pieces]:
            return all(_continues(word, name.pieces) for word in longer)
        if any(_continues(first_word, word) for word in words):
            return name.share(link.near(name)) < 1
    return False


@lru_cache(maxsize=2**10)
def _numbered_words(text: str) -> list[list[str]]:
    words = map(telling, _WORD.findall(text))
    return [word for word in words if any(map(str.isdigit, word))]


def _continues(word: list[str], start: list[str]) -> bool:
    """Tell whether a word is a name with an ending that makes it another."""
    ending = " ".join(word[len(start) :])
    return word[: len(start)] == start and bool(ending) and not says("edition", ending)
