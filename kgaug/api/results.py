"""The results of papers, as a workspace holds them."""

from collections.abc import Sequence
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
    skipped = {problem.file for problem in run.problems}
    of_all = []
    for file in filter(None, map(job.files.at, dict.fromkeys(map(real_path, paths)))):
        keys = keys_from(job.ledger, [file.id])
        results = [result for key in keys for result in _results(job, key)]
        if not results and not file.flaw and skipped.isdisjoint([file.name, *keys]):
            answer = "on none of these leaderboards" if options.taxonomy else "no result found"
            job.progress.say(f"{file.name}: {answer}")
        of_all += results
    return run, of_all


def _results(job: Job, key: str) -> list[PaperResult]:
    facts = (fact for _, fact in browse.listed(job.ledger, browse.Filter(page=key), None))
    results = (_result(fact) for fact in facts if fact.status != "retracted")
    return sorted(results, key=lambda result: (result.table, result.row, result.column, result.id))


def _result(fact: Fact) -> PaperResult:
    assert isinstance(fact.object, Datum)
    said, source = fact.qualifiers, fact.sources[0]
    return PaperResult(
        paper=said["paper"],
        task=said.get("task", ""),
        dataset=said.get("dataset", ""),
        metric=said.get("metric", ""),
        value=fact.object_label,
        model=fact.subject.label,
        confidence=fact.confidence,
        number=float(fact.object.lexical),
        higher_is_better=said["better"] == "higher",
        own="model" not in said,
        linked="names" not in said,
        table=source.position,
        row=source.row,
        column=source.column,
        id=fact.id,
        status=fact.status,
    )
