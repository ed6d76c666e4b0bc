"""The leaderboards that results are linked to, from a file or from the KB."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from pyoxigraph import Literal, NamedNode, Quad
from w3lib.encoding import html_to_unicode

from kgaug.errors import InputError, one_line
from kgaug.kb import KnowledgeBase
from kgaug.papers.names import KINDS, Name
from kgaug.papers.numerals import higher_is_better
from kgaug.papers.settings import Settings, settings_in
from kgaug.sources.streams import decompressed, read_page

VOCABULARY = "urn:kgaug:vocabulary:"
_TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
_name_of = lru_cache(maxsize=2**14)(Name)  # taxonomies mostly share their names


class Leaderboard(msgspec.Struct, frozen=True):
    task: str
    dataset: str
    metric: str
    higher_is_better: bool | None = None  # inferred from the table and the metric's name, if not given

    @property
    def names(self) -> tuple[str, str, str]:
        return self.task, self.dataset, self.metric

    def direction(self, labels: str = "") -> int:
        """Return 1 if higher is better, and else -1. A score's labels may have an arrow that tells."""
        is_higher = higher_is_better(self.metric, labels) if self.higher_is_better is None else self.higher_is_better
        return 1 if is_higher else -1


class Board(msgspec.Struct, frozen=True, eq=False):
    """A leaderboard whose names can be looked for."""

    leaderboard: Leaderboard
    settings: Settings
    task: Name
    dataset: Name
    metric: Name

    @property
    def names(self) -> tuple[Name, Name, Name]:
        return self.task, self.dataset, self.metric


class Taxonomy:
    """A set of leaderboards. Their order does not matter, and one that is given twice keeps its direction."""

    def __init__(self, leaderboards: Iterable[Leaderboard]) -> None:
        by_direction = sorted(leaderboards, key=lambda board: (None, False, True).index(board.higher_is_better))
        by_names = {board.names: board for board in by_direction}
        self.leaderboards = tuple(by_names[names] for names in sorted(by_names))
        name_of = cache(_name_of)
        self.boards = []
        for board in self.leaderboards:
            settings = settings_in(board.metric) | settings_in(board.dataset)
            self.boards.append(Board(board, settings, *map(name_of, KINDS, board.names)))
        names = {name for board in self.boards for name in board.names}
        self.sharing = Counter(phrase for name in names for phrase in name.phrases)  # how many names have it


def read_leaderboards(path: Path) -> list[Leaderboard]:
    """Read a JSON Lines file, which may be compressed."""
    try:
        with path.open("rb") as file:
            lines = html_to_unicode(None, read_page(decompressed(file, path.name)))[1].split("\n")
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or one_line(error)}") from None
    leaderboards = [_decoded(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not leaderboards:
        raise InputError(f"{path}: it holds no leaderboards")
    return leaderboards


def _decoded(line: str, place: str) -> Leaderboard:
    try:
        board = msgspec.json.decode(line, type=Leaderboard)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: {one_line(error)}; each line needs a task, a dataset and a metric") from None
    if not all(name.strip() for name in board.names):
        raise InputError(f"{place}: a name is empty")
    return board


def leaderboards_of(kb: KnowledgeBase) -> list[Leaderboard]:
    """Return the KB's resources of type `Leaderboard`. Each name is a literal, or a resource with a label."""

    def values(typed: Quad, name: str) -> list[str]:
        terms = (quad.object for quad in kb.store.quads_for_pattern(typed.subject, NamedNode(VOCABULARY + name), None))
        named = (term for term in terms if isinstance(term, Literal | NamedNode))
        return sorted(term.value if isinstance(term, Literal) else kb.label(term.value) for term in named)

    leaderboards = []
    for typed in kb.store.quads_for_pattern(None, _TYPE, NamedNode(VOCABULARY + "Leaderboard")):
        task, dataset, metric = names = [values(typed, kind) for kind in KINDS]
        if not all(names):
            raise InputError(f"the leaderboard {typed.subject} in the KB has no {KINDS[names.index([])]}")
        higher = next((flag in ("true", "1") for flag in values(typed, "higherIsBetter")), None)
        leaderboards.append(Leaderboard(task[0], dataset[0], metric[0], higher))
    return sorted(leaderboards, key=lambda board: board.names)
