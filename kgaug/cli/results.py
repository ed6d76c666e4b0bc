"""`results`, which reads the results out of machine-learning papers."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from kgaug.cli import options

if TYPE_CHECKING:
    from kgaug.papers import Method, Result, Taxonomy
    from kgaug.sources import Skipped

_PAPERS_A_BATCH = 4


def results(
    papers: Annotated[list[Path], Argument(metavar="PAPER...", help="A .tex file, a folder or an arXiv archive each.")],
    taxonomy: Annotated[Path | None, Option(metavar="FILE", help="The leaderboards to link to, as JSON Lines.")] = None,
    everything: Annotated[bool, Option("--all", help="Keep every linked score, those of cited models too.")] = False,
    method: Annotated[str, Option(metavar="NAME", help="default, or axcell for the published linker.")] = "default",
    folder: options.Folder = options.DEFAULT_FOLDER,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Read (task, dataset, metric, value, model) out of the LaTeX of papers."""
    from msgspec.structs import asdict

    from kgaug.cli.console import print_json, reporting
    from kgaug.pipeline.workers import Workers

    _taxonomy(taxonomy)  # a faulty one ends the run before any paper is read
    step = partial(_read, taxonomy, everything, cast(Any, method))
    with Workers(workers) as pool:
        for name, found in reporting(pool.map(step, papers, lambda _: 1 / _PAPERS_A_BATCH)):
            if json:
                for result in found:
                    print_json({"paper": name, **asdict(result), "number": float(result.number)})
            else:
                _print_results(name, found)


@cache
def _taxonomy(path: Path | None) -> "Taxonomy | None":
    from kgaug.papers import Taxonomy, read_leaderboards

    return Taxonomy(read_leaderboards(path)) if path else None


def _read(
    taxonomy: Path | None, everything: bool, method: "Method", path: Path
) -> "tuple[str, list[Result]] | Skipped":
    from kgaug.errors import InputError
    from kgaug.papers import find_results, load_paper, paper_name, parse_paper
    from kgaug.sources import Skipped

    try:
        paper = parse_paper(load_paper(path))
    except InputError as error:
        return Skipped(str(path), str(error))
    return paper_name(path), find_results(paper, _taxonomy(taxonomy), everything, method)


def _print_results(name: str, found: "list[Result]") -> None:
    from kgaug.cli import console

    note = ": no results" if not found else "" if found[0].linked else ": unlinked, in the paper's own words"
    console.console().print(console.shown(name + note), style="bold")
    if found:
        rows = (
            (r.task, r.dataset, r.metric, r.value, r.model + ("" if r.own else " (cited)"), f"{r.confidence:.2f}")
            for r in found
        )
        console.print_table(["task", "dataset", "metric", "value", "model", "confidence"], rows)
    print()
