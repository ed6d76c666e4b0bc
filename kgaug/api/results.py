"""The results of papers, as a workspace holds them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from kgaug import pipeline
from kgaug.extract import Datum
from kgaug.fuse import Fact, Status
from kgaug.papers import read_leaderboards
from kgaug.pipeline.job import Job, Losses, Settings
from kgaug.pipeline.loading import KbChoice
from kgaug.pipeline.papers import PaperOptions
from kgaug.sources import Input
from kgaug.workspace import browse
from kgaug.workspace.files import real_path
from kgaug.workspace.keys import keys_from
from kgaug.workspace.runs import Run


class PaperResult(msgspec.Struct, frozen=True):
    """One score of one model. `id` and `status` are those of its fact."""

    paper: str
    task: str
    dataset: str
    metric: str
    value: str  # as written
    model: str
    confidence: float
    number: float  # for comparing: a rate is a percentage, however it was written
    higher_is_better: bool
    own: bool  # the paper's model, not one that it cites
    linked: bool  # the names are the taxonomy's, not the paper's
    table: int
    row: int
    column: int
    id: str
    status: Status


def read_papers(job: Job, paths: Sequence[str], options: PaperOptions, kb: KbChoice) -> tuple[Run, list[PaperResult]]:
    if options.taxonomy:
        read_leaderboards(Path(options.taxonomy))  # a faulty one ends the run before any paper is read
    inputs = [Input(path, paper=msgspec.json.encode(options).decode()) for path in paths]
    # Whoever names a paper with other options means it to give other facts.
    run = pipeline.augment(job, inputs, kb, Settings(losses=Losses.of(tuple(paths))))
    files = filter(None, (job.files.at(path) for path in dict.fromkeys(map(real_path, paths))))
    keys = [key for file in files for key in keys_from(job.ledger, [file.id])]
    return run, [result for key in keys for result in _results(job, key)]


def _results(job: Job, key: str) -> Iterator[PaperResult]:
    facts = (fact for _, fact in browse.listed(job.ledger, browse.Filter(page=key), None) if fact.status != "retracted")
    return map(
        _result,
        sorted(
            facts, key=lambda fact: (fact.sources[0].position, fact.sources[0].row, fact.sources[0].column, fact.id)
        ),
    )


def _result(fact: Fact) -> PaperResult:
    assert isinstance(fact.object, Datum)
    said, source = fact.qualifiers, fact.sources[0]
    return PaperResult(
        said["paper"], said.get("task", ""), said.get("dataset", ""), said.get("metric", ""),
        fact.object_label, fact.subject.label, fact.confidence,
        float(fact.object.lexical), said["better"] == "higher", "model" not in said, "names" not in said,
        source.position, source.row, source.column, fact.id, fact.status,
    )  # fmt: skip
