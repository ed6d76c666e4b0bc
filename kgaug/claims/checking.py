"""Checks one statement: link, search, rank."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from kgaug.claims.explaining import explain
from kgaug.claims.judging import Judgement, judge
from kgaug.claims.linking import Aliases, link
from kgaug.claims.programs import cells, written
from kgaug.claims.search import search
from kgaug.claims.shelf import Source, sheets_of
from kgaug.claims.space import Limits
from kgaug.claims.statement import Statement
from kgaug.claims.variants import swaps
from kgaug.claims.verdicts import Claim, Method, Verdict
from kgaug.errors import LimitError

CHARACTERS = 1_000  # in a statement
_VARIANTS = 5
_NEARLY = 1.5  # tokens by which a table may trail the one that accounts for most


@dataclass(frozen=True)
class Checker:
    method: Method = "ranking"
    limits: Limits = field(default_factory=Limits)
    aliases: Aliases | None = None
    explain: bool = False
    adversarial: bool = False

    def check(self, claim: Claim, sources: Sequence[Source]) -> Verdict:
        """Check a claim against whichever of the tables accounts for most of its words."""
        if not claim.text.strip():
            return Verdict(claim.id, claim.text, reason="the statement is empty")
        if len(claim.text) > CHARACTERS:
            return Verdict(claim.id, claim.text, reason=f"it is past the limit of {CHARACTERS:,} characters")
        try:
            found = self.consider(claim.text, sources)
        except LimitError as error:
            return Verdict(claim.id, claim.text, reason=str(error))
        return self.verdict(claim, *found) if found else Verdict(claim.id, claim.text, reason="no table fits it")

    def consider(
        self, text: str, sources: Sequence[Source], wanted: Callable[[Statement], bool] = bool
    ) -> tuple[Source, Judgement] | None:
        linked = [(source, statement) for source, statement in self._linked(text, sources) if wanted(statement)]
        most = max((statement.coverage for _, statement in linked), default=0)
        judged = [(source, self.judge(each)) for source, each in linked if each.coverage >= most - _NEARLY]
        return max(judged, key=lambda each: _merit(each[1]), default=None)

    def judge(self, statement: Statement) -> Judgement:
        return judge(statement, search(statement, self.limits), self.method)

    def verdict(self, claim: Claim, source: Source, judgement: Judgement) -> Verdict:
        program = judgement.program
        used = cells(program) if program else {}
        return Verdict(
            claim.id,
            claim.text,
            judgement.outcome,
            round(judgement.probability, 4),
            written(program) if program else "",
            tuple(used),
            tuple(used.values()),
            source.id,
            judgement.doubt,
            explain(judgement) if self.explain else None,
            tuple(islice(self._variants(claim, source, judgement), _VARIANTS * self.adversarial)),
        )

    def _linked(self, text: str, sources: Sequence[Source]) -> Iterator[tuple[Source, Statement]]:
        """Link a text to each table. One that is too large is an error only where there is no other."""
        refusals = []
        for source in sources:
            try:
                yield from ((source, link(text, sheet, self.aliases)) for sheet in sheets_of(source))
            except LimitError as error:
                refusals.append(f"{source.id}: {error}")
        if refusals and len(refusals) == len(sources):
            raise LimitError(refusals[0])

    def _variants(self, claim: Claim, source: Source, judgement: Judgement) -> Iterator[Verdict]:
        """Yield the rewritings of a supported statement that its table refutes."""
        if judgement.outcome == "supported" and judgement.program:
            for text in dict.fromkeys(swaps(judgement.statement, judgement.program)):
                other = self.judge(link(text, judgement.statement.sheet, self.aliases))
                if other.outcome == "refuted":
                    yield self.verdict(replace(claim, text=text), source, other)


def _merit(judgement: Judgement) -> tuple[bool, float, bool]:
    """A table that bears a statement out outweighs another that only has the same words."""
    return not judgement.doubt, judgement.statement.coverage, judgement.outcome == "supported"
