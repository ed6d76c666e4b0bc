"""Which tables are worth a question, and in what order."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from msgspec import Struct

from kgaug.fuse import Claim
from kgaug.fuse.claims import OF_ONE_VALUE
from kgaug.fuse.evidence import shipped_confidence
from kgaug.interpret import Interpretation, Reading
from kgaug.tables.shapes import share
from kgaug.workspace.pages import Stake, TableYield

_SURE_READING = 0.85  # a fact whose reading gives it less is held, or nearly, once its value has been weighed too
_CELLS_A_FACT = 2


class DoubtfulTables(Struct, frozen=True):
    """What one question would settle: the tables of a signature, or a table that has no kind."""

    name: str  # the signature, or else the table's
    facts: float  # that are in doubt
    tables: tuple[tuple[str, int], ...]  # by their pages' keys and their positions, the best to show first
    is_shared: bool


def stake_of(reading: Reading, claims: Sequence[Claim]) -> Stake:
    """Return what a better reading of a table could gain."""
    table = reading.table
    if table.role == "furniture" or (table.role == "infobox" and table.index is None):  # the site's markup settles it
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
    by_name: dict[str, list[tuple[Stake, str, int]]] = defaultdict(list)
    for key, position, table in tables:
        name = table.signature if table.stake.is_of_a_kind else table_name(key, position)
        is_wanted = table.stake.is_of_a_kind or table.stake.doubt >= least
        if is_wanted and table.stake.facts and not table.reviewer and name not in asked:
            by_name[name].append((table.stake, key, position))
    found = []
    for name, alike in by_name.items():
        if share(stake.doubt for stake, _, _ in alike) >= least:
            alike.sort(key=lambda each: (-_facts_in_doubt(each[0]), each[1:]))
            facts = round(sum(_facts_in_doubt(stake) for stake, _, _ in alike), 3)
            places = tuple((key, position) for _, key, position in alike)
            found.append(DoubtfulTables(name, facts, places, alike[0][0].is_of_a_kind))
    return sorted(found, key=lambda each: (-each.facts, each.name))


def table_name(key: str, position: int) -> str:
    return f"{key} {position}"


def _facts_in_doubt(stake: Stake) -> float:
    return stake.facts * stake.doubt


def _is_in_doubt(claim: Claim) -> bool:
    if claim.standing == "known" or claim.confidence >= _SURE_READING:
        return False
    of_reading = {name: each for name, each in claim.candidate.evidence.items() if name not in OF_ONE_VALUE}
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
