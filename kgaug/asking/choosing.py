"""Which tables are worth a question, and in what order."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from msgspec import Struct

from kgaug.fuse import Claim
from kgaug.fuse.claims import OF_ONE_VALUE
from kgaug.fuse.evidence import shipped_confidence
from kgaug.interpret import Interpretation, Reading
from kgaug.structure import is_sites_infobox
from kgaug.tables.shapes import share
from kgaug.workspace.pages import Stake, TableYield

_SURE_READING = 0.85  # a fact whose reading gives it less is held, or nearly, once its value has been weighed too
_CELLS_A_FACT = 2  # a guess at what a table without facts would give: a key and a value make one


class DoubtfulTables(Struct, frozen=True):
    """What one question would settle: the tables of a signature, or one table whose signature says too little."""

    name: str  # the signature, or else the table's
    facts: float  # how many are in doubt
    tables: tuple[tuple[str, int], ...]  # by their pages' keys and their positions, the best to show first
    is_shared: bool


class _TableAtStake(Struct, frozen=True):
    stake: Stake
    place: tuple[str, int]

    @property
    def facts_in_doubt(self) -> float:
        return self.stake.facts * self.stake.doubt


def stake_of(reading: Reading, claims: Sequence[Claim]) -> Stake:
    """Return what a better reading of a table could gain."""
    table = reading.table
    is_settled_by_markup = table.role == "furniture" or is_sites_infobox(table)
    if is_settled_by_markup:
        return Stake()
    if claims:
        return Stake(len(claims), round(share(map(_is_in_doubt, claims)), 3), _is_of_a_kind(reading))
    cells = len({cell.origin for row in table.grid for cell in row if cell.text})
    certainty = reading.probability * min(map(_certainty, reading.interpretations), default=1.0)
    return Stake(cells // _CELLS_A_FACT, round(1 - certainty, 3), _is_of_a_kind(reading))


def tables_in_doubt(
    tables: Iterable[tuple[str, int, TableYield]], least: float, asked: Container[str] = ()
) -> list[DoubtfulTables]:
    """List what has at `least` some share of its facts in doubt, with the most such facts first."""
    by_name: dict[str, list[_TableAtStake]] = defaultdict(list)
    for key, position, table in tables:
        name = table.signature if table.stake.is_of_a_kind else table_name(key, position)
        is_wanted = table.stake.is_of_a_kind or table.stake.doubt >= least
        if is_wanted and table.stake.facts and not table.reviewer and name not in asked:
            by_name[name].append(_TableAtStake(table.stake, (key, position)))
    doubtful = []
    for name, alike in by_name.items():
        if share(table.stake.doubt for table in alike) >= least:
            doubtful.append(_together(name, alike))
    return sorted(doubtful, key=lambda group: (-group.facts, group.name))


def table_name(key: str, position: int) -> str:
    return f"{key} {position}"


def _together(name: str, alike: Sequence[_TableAtStake]) -> DoubtfulTables:
    best_first = sorted(alike, key=lambda table: (-table.facts_in_doubt, table.place))
    facts = round(sum(table.facts_in_doubt for table in best_first), 3)
    places = tuple(table.place for table in best_first)
    return DoubtfulTables(name, facts, places, best_first[0].stake.is_of_a_kind)


def _is_in_doubt(claim: Claim) -> bool:
    if claim.standing == "known" or claim.confidence >= _SURE_READING:
        return False
    of_reading = {
        name: probability for name, probability in claim.candidate.evidence.items() if name not in OF_ONE_VALUE
    }
    return shipped_confidence().of(of_reading) < _SURE_READING


def _certainty(meaning: Interpretation) -> float:
    """Return the probability of the decisions that can leave a region without facts."""
    of_columns = share(map(meaning.probability, meaning.columns)) if meaning.columns else 1.0
    return math.prod((meaning.probability("subject"), meaning.probability("key"), of_columns))


def _is_of_a_kind(reading: Reading) -> bool:
    """Tell whether a signature says what its tables hold. Without headers or keys, only a list's heading does."""
    if not reading.frames:
        return False
    shape = reading.structure.shape
    has_headers = any(header.name for header in reading.frames[0].headers)
    return has_headers or shape == "pairs" or (shape == "list" and bool(reading.table.headings))
