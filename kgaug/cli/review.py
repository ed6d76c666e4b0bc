"""`serve`, and `review`, which makes the same decisions as the review page."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option, Typer

from kgaug.cli import options
from kgaug.cli.augment import summarise
from kgaug.errors import needs_extra

if TYPE_CHECKING:
    from kgaug.api.reviewing import Review
    from kgaug.workspace.decisions import Decision

app = Typer(name="review", help="Accept, reject and correct facts.", no_args_is_help=True, rich_markup_mode=None)

Author = Annotated[str, Option(metavar="NAME", help="Who decides. The login name if not given.")]
OneFact = Annotated[str, Argument(metavar="FACT", help="A fact's id.")]
Facts = Annotated[list[str], Argument(metavar="FACT...", help="Facts' ids.")]
Whole = Annotated[bool, Option("--column", help="Also all facts that the same table gives with the same property.")]


def serve(
    port: Annotated[int, Option(min=0, max=65535, metavar="N")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but loopback needs KGAUG_SERVE_TOKEN to be set.")
    ] = "127.0.0.1",
    origins: Annotated[
        list[str] | None, Option("--allow-origin", metavar="ORIGIN", help="A site whose pages may query and reconcile.")
    ] = None,
    timeout: Annotated[float, Option(min=0.1, metavar="SECONDS", help="When a query is stopped.")] = 30,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Open the workspace: the review page at /, SPARQL at /sparql, and reconciliation at /reconcile."""
    with needs_extra("serve"):
        from kgaug.server import app, guard
    access = guard.Access(os.environ.get("KGAUG_SERVE_TOKEN", ""), tuple(each.rstrip("/") for each in origins or ()))
    app.serve(options.workspace(folder, workers=1, bars=False), host, port, access, timeout, author)


@app.command()
def accept(
    facts: Facts, column: Whole = False, author: Author = "", folder: options.Folder = options.DEFAULT_FOLDER
) -> None:
    """Put facts in the graph, whatever their confidence."""
    review = options.workspace(folder).review(author)
    _apply(review, review.accept(*facts, column=column))


@app.command()
def reject(
    facts: Facts, column: Whole = False, author: Author = "", folder: options.Folder = options.DEFAULT_FOLDER
) -> None:
    """Keep facts out of the graph for good."""
    review = options.workspace(folder).review(author)
    _apply(review, review.reject(*facts, column=column))


@app.command()
def column(
    fact: OneFact,
    name: Annotated[str, Option("--property", metavar="NAME", help="The column's property, by name or IRI.")] = "",
    describes: Annotated[str, Option(metavar="pair|row", help="What the column describes.")] = "",
    header: Annotated[str, Option(metavar="TEXT", help="Another column of the fact's table.")] = "",
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Correct the whole column that a fact came from."""
    review = options.workspace(folder).review(author)
    _apply(review, [review.correct_column(fact, property=name, describes=cast(Any, describes), header=header)])


@app.command()
def link(
    fact: OneFact,
    name: Annotated[str, Argument(metavar="NAME", help="Its subject or its object.")],
    entity: Annotated[str, Argument(metavar="[IRI]", help="An entity of the KB. A new entity if not given.")] = "",
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Point a name at another entity, throughout its page."""
    review = options.workspace(folder).review(author)
    _apply(review, [review.relink(fact, name, entity)])


@app.command()
def undo(
    decision: Annotated[
        int | None, Argument(metavar="[DECISION]", help="Its number. Your last action if not given.")
    ] = None,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Take back a decision."""
    review = options.workspace(folder).review(author)
    _apply(review, review.undo(decision))


@app.command("list")
def listed(folder: options.Folder = options.DEFAULT_FOLDER) -> None:
    """List the decisions in force."""
    _print(options.workspace(folder).review().decisions())


@app.command()
def recalibrate(folder: options.Folder = options.DEFAULT_FOLDER, json: options.Json = False) -> None:
    """Bend all confidences to fit the facts accepted and rejected so far."""
    summarise(options.workspace(folder).review().recalibrate(), folder, json)


def _apply(review: "Review", made: Sequence["Decision"]) -> None:
    from kgaug.cli.console import many, say

    _print(made)
    if run := review.apply():
        say(f"{many(run.added, 'facts')} added, {run.removed:,} removed")
    else:
        say("Recorded. The next run puts it in force.")


def _print(decisions: Sequence["Decision"]) -> None:
    from kgaug.cli.console import print_table

    rows = (
        (each.id, each.time, each.author, each.action, each.about[:60], each.property or each.describes or each.entity)
        for each in decisions
    )
    print_table(["decision", "time", "author", "action", "fact", "to"], rows)
