"""Checks one statement: link it to a table, search for its programs, and judge them."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from kgaug.errors import LimitError
from kgaug.statements.builder import Limits
from kgaug.statements.explaining import explain
from kgaug.statements.judging import Judgement, judge
from kgaug.statements.linked import NEARLY, LinkedStatement
from kgaug.statements.linking import link
from kgaug.statements.programs import cells
from kgaug.statements.quoting import Aliases
from kgaug.statements.search import search
from kgaug.statements.table_index import SourceTable, typed_tables_of
from kgaug.statements.variants import swaps
from kgaug.statements.verdicts import Method, Statement, Verdict

CHARACTERS = 1_000  # in a statement
_VARIANTS = 5
_LEANING = 0.6  # the confidence from which another table's answer counts


@dataclass(frozen=True)
class Checker:
    method: Method = "ranking"
    limits: Limits = field(default_factory=Limits)
    aliases: Aliases | None = None
    explain: bool = False
    adversarial: bool = False

    def check(self, asked: Statement, sources: Sequence[SourceTable]) -> Verdict:
        """Check a statement against whichever of the tables accounts for most of its words."""
        if not asked.text.strip():
            return Verdict(asked.id, asked.text, reason="the statement is empty")
        if len(asked.text) > CHARACTERS:
            return Verdict(asked.id, asked.text, reason=f"it is past the limit of {CHARACTERS:,} characters")
        try:
            best = self.consider(asked.text, sources)
        except LimitError as error:
            return Verdict(asked.id, asked.text, reason=str(error))
        return self.verdict(asked, *best) if best else Verdict(asked.id, asked.text, reason="no table fits it")

    def consider(
        self, text: str, sources: Sequence[SourceTable], wanted: Callable[[LinkedStatement], bool] = bool
    ) -> tuple[SourceTable, Judgement] | None:
        judged = [(source, self.judge(statement)) for source, statement in self.contenders(text, sources, wanted)]
        if not judged:
            return None
        source, best = max(judged, key=lambda pair: _merit(pair[1]))
        if not best.reason and any(_contradicts(other, best) for _, other in judged):
            best = best._replace(reason="two tables give different answers")
        return source, best

    def contenders(
        self, text: str, sources: Sequence[SourceTable], wanted: Callable[[LinkedStatement], bool] = bool
    ) -> list[tuple[SourceTable, LinkedStatement]]:
        """Link a text to the tables that account for most of it. One that is too large is an error only if all are."""
        linked, refusals = [], []
        for source in sources:
            try:
                linked += [(source, link(text, table, self.aliases)) for table in typed_tables_of(source)]
            except LimitError as error:
                refusals.append(f"{source.id}: {error}")
        if refusals and len(refusals) == len(sources):
            raise LimitError(refusals[0])
        linked = [(source, statement) for source, statement in linked if wanted(statement)]
        linked.sort(key=lambda pair: (-pair[1].coverage, pair[1].table.is_one_thing))
        coverages = [statement.coverage for _, statement in linked]
        contenders = []
        for place, (source, statement) in enumerate(linked):
            rival = next((coverage for other, coverage in enumerate(coverages) if other != place), -math.inf)
            if (lead := min(statement.coverage - rival, NEARLY)) >= -NEARLY:
                contenders.append((source, dataclasses.replace(statement, lead=lead)))
        return contenders

    def judge(self, statement: LinkedStatement) -> Judgement:
        return judge(statement, search(statement, self.limits), self.method)

    def verdict(self, asked: Statement, source: SourceTable, judgement: Judgement) -> Verdict:
        program = judgement.program
        used = cells(program) if program else {}
        return Verdict(
            asked.id,
            asked.text,
            judgement.outcome,
            round(judgement.probability, 4),
            str(program) if program else "",
            tuple(used),
            tuple(used.values()),
            source.id,
            judgement.reason,
            explain(judgement) if self.explain else None,
            tuple(islice(self._variants(asked, source, judgement), _VARIANTS)),
        )

    def _variants(self, asked: Statement, source: SourceTable, judgement: Judgement) -> Iterator[Verdict]:
        """Yield the rewritings of a supported statement that its table refutes."""
        if self.adversarial and judgement.outcome == "supported" and judgement.program:
            for text in dict.fromkeys(swaps(judgement.statement, judgement.program)):
                other = self.judge(link(text, judgement.statement.table, self.aliases))
                if other.outcome == "refuted":
                    yield self.verdict(replace(asked, text=text), source, other)


def _merit(judgement: Judgement) -> tuple[bool, float, float]:
    return not judgement.reason, judgement.statement.coverage, judgement.confidence


def _contradicts(other: Judgement, best: Judgement) -> bool:
    """Tell whether a table that accounts for as much of the statement leans to the other verdict."""
    is_opposed = (other.probability > 0.5) != (best.probability > 0.5)
    return is_opposed and other.confidence > _LEANING and other.statement.coverage >= best.statement.coverage
