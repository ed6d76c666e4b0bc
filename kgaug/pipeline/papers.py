"""Papers as one more source: a paper is a page, and each of its results is a qualified fact about a model."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgaug.corpus import Corpus, Node, Survey
from kgaug.corpus.corrections import Corrections
from kgaug.corpus.entities import local_entity
from kgaug.errors import KgaugError
from kgaug.extract import Candidate, Datum, Place
from kgaug.fuse import Claim
from kgaug.fuse.claims import as_reviewed
from kgaug.identity import digest
from kgaug.kb import KnowledgeBase
from kgaug.match import Method as MatchMethod
from kgaug.papers import (
    Method,
    Paper,
    ReportedResult,
    Taxonomy,
    find_results,
    leaderboards_of,
    load_paper,
    paper_name,
    parse_paper,
    read_leaderboards,
)
from kgaug.sources import Input, Page, Skipped, Subject
from kgaug.sources.files import printable
from kgaug.sources.sites import Markup
from kgaug.tables import Article
from kgaug.workspace.ledger import decode, encode
from kgaug.workspace.pages import TableYield
from kgaug.workspace.rdf import PREFIXES

SCORE = Node(PREFIXES["kgaug"] + "score", "score")


class PaperOptions(msgspec.Struct, frozen=True):
    """How a paper is read. The workspace remembers this with its path."""

    taxonomy: str = ""  # a file; without one, the KB's leaderboards
    everything: bool = False
    method: Method = "default"
    threshold: float = 0.5  # lower than that of tables, since a result never has a plain triple
    taxonomy_time: int = 0  # so that a paper counts as changed when its taxonomy is


class Papers:
    """The genre of papers."""

    uses_kb = False
    has_readings = False
    slowness = 8.0

    def whole(self, given: Input) -> Page | Skipped:
        path, name = Path(given.path), given.name or printable(given.path)
        options = msgspec.json.decode(given.paper, type=PaperOptions)
        try:
            if options.taxonomy:
                options = replace(options, taxonomy_time=Path(options.taxonomy).stat().st_mtime_ns)
            content = encode((load_paper(path), options))
        except (KgaugError, OSError) as error:
            return Skipped(name, str(error))
        return Page(name, printable(str(path.resolve())), "paper", content, title=paper_name(path))

    def parse(self, page: Page, sites: Sequence[Markup]) -> Article:
        latex, options = decode(page.content, tuple[str, PaperOptions])
        paper = parse_paper(latex)
        return Article(Subject(page.title), paper.tables, paper=encode((replace(paper, tables=()), options)))

    def survey(self, key: str, article: Article, corpus: Corpus, method: MatchMethod) -> Survey:
        return Survey(key, (), None, (), ())

    def extract(
        self, key: str, article: Article, corpus: Corpus, corrections: Corrections, file: str
    ) -> tuple[tuple[TableYield, ...], list[Claim]]:
        prose, options = decode(article.paper, tuple[Paper, PaperOptions])
        paper = replace(prose, tables=article.tables)
        taxonomy = taxonomy_of(options.taxonomy, options.taxonomy_time, corpus.kb)
        claims = []
        for result in find_results(paper, taxonomy, options.everything, options.method):
            candidate = _candidate(result, key, article, corpus.kb)
            claims.append(Claim(candidate, round(result.confidence, 3), "new", threshold=options.threshold))
        claims = as_reviewed(claims, corrections, corpus.kb)
        counts = Counter(claim.candidate.place.position for claim in claims)
        numbers = range(len(paper.tables))
        tables = (TableYield(n, "matrix", counts[n], "" if counts[n] else "it has no result") for n in numbers)
        return tuple(tables), claims


@lru_cache(maxsize=2)
def taxonomy_of(file: str, _time: int, kb: KnowledgeBase) -> Taxonomy | None:
    leaderboards = read_leaderboards(Path(file)) if file else leaderboards_of(kb)
    return Taxonomy(leaderboards) if leaderboards else None


def _candidate(result: ReportedResult, key: str, article: Article, kb: KnowledgeBase) -> Candidate:
    paper, table = article.subject.name, article.tables[result.table]
    model = local_entity(key, result.model or paper, kb.profile, paper)
    qualifiers = {
        "task": result.task,
        "dataset": result.dataset,
        "metric": result.metric,
        "better": "higher" if result.higher_is_better else "lower",
        "paper": paper,
        "names": "" if result.linked else "unlinked",
        "model": "" if result.own else "cited",
    }
    cell = table.grid[result.row][result.column]
    return Candidate(
        model,
        SCORE,
        Datum(f"{result.number.normalize():f}", "decimal"),
        result.value,
        {name: text for name, text in qualifiers.items() if text},
        asserted=False,
        place=Place(result.table, result.table, result.row, result.column, cell.text, digest(table.caption)[:12], ""),
        kind="matrix",
        evidence={},
        reasons=(*result.reasons, *(f"{name}: {chance:.2f}" for name, chance in result.evidence.items())),
        written_subject=model.label,
    )
