"""`serve`, and `review`, which makes the same decisions as the review page."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option, Typer

from kgaug.cli import listings, options
from kgaug.cli.console import say
from kgaug.cli.summary import print_summary
from kgaug.errors import UsageError, needs_extra

if TYPE_CHECKING:
    from kgaug.api.reviewing import Review
    from kgaug.workspace.decisions import Decision

app = Typer(
    name="review", help="Judge facts, and correct tables and entities.", no_args_is_help=True, rich_markup_mode=None
)

Author = Annotated[str, Option(metavar="NAME", help="Who decides. The login name if not given.")]
OneFact = Annotated[str, Argument(metavar="FACT", help="A fact's id.")]
Facts = Annotated[list[str], Argument(metavar="FACT...", help="Facts' ids.")]
Entity = Annotated[str, Argument(metavar="IRI", help="An entity of the KB, or a new one.")]
WholeColumn = Annotated[bool, Option("--column", help="All that the fact's column gives, now and later.")]
Everywhere = Annotated[bool, Option("--everywhere", help="In all tables of the same signature, now and later.")]
Preview = Annotated[bool, Option("--dry-run", help="Say how many facts on how many pages would change, and stop.")]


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
    access = guard.Access(
        os.environ.get("KGAUG_SERVE_TOKEN", ""), tuple(origin.rstrip("/") for origin in origins or ())
    )
    app.serve(options.workspace(folder, workers=1, bars=False), host, port, access, timeout, author)


app.command("queue")(listings.queue)
app.command("show")(listings.show)


@app.command()
def table(
    name: listings.TableName,
    confirm: Annotated[bool, Option("--confirm", help="All that is not changed here is right as it is read.")] = False,
    nothing: Annotated[bool, Option("--nothing", help="It holds nothing.")] = False,
    read_as: Annotated[str, Option(metavar="records|pairs|list", help="Its shape.")] = "",
    subject: Annotated[str, Option(metavar="page|none|NAME", help="What it is about.")] = "",
    key: Annotated[
        str, Option(metavar="COLUMN|none", help="The column that names each row: a header or a number.")
    ] = "",
    row_class: Annotated[str, Option("--class", metavar="CLASS", help="What the key names, such as Person.")] = "",
    relation: Annotated[str, Option(metavar="WORDS|none", help="What joins the subject to each row.")] = "",
    pattern: Annotated[str, Option(metavar="NAME", help="The same as a pattern, such as cast.")] = "",
    roles: Annotated[
        list[str] | None,
        Option(
            "--role",
            metavar="COLUMN=ROLE",
            help="attribute, qualifier, relation, measure, series or nothing. May be repeated.",
        ),
    ] = None,
    measure: Annotated[str, Option(metavar="WORDS", help="What the columns with the role series measure.")] = "",
    holds: Annotated[str, Option(metavar="always|during|never", help="When its facts are true by themselves.")] = "",
    region: Annotated[int | None, Option(min=0, metavar="N", help="Which of its regions is meant.")] = None,
    everywhere: Everywhere = False,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Confirm or correct how a table is read."""
    if any("=" not in role for role in roles or ()):
        raise UsageError("give --role a column and its role, as in 国家=attribute")
    review = options.workspace(folder).review(author, dry_run=dry_run)
    made = review.correct_table(
        name,
        read_as=cast(Any, "nothing" if nothing else read_as),
        subject=subject,
        key=key,
        row_class=cast(Any, row_class),
        pattern=pattern,
        relation=relation,
        measure=measure,
        roles=cast(Any, dict(role.rsplit("=", 1) for role in roles or ())),
        holds=cast(Any, holds),
        region=region,
        confirm=confirm,
        everywhere=everywhere,
    )
    _conclude(review, [made])


@app.command()
def accept(
    facts: Facts,
    column: WholeColumn = False,
    everywhere: Everywhere = False,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Put facts in the graph, whatever their confidence."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, review.accept(*facts, column=column, everywhere=everywhere))


@app.command()
def reject(
    facts: Facts,
    column: WholeColumn = False,
    everywhere: Everywhere = False,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Keep facts out of the graph for good."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, review.reject(*facts, column=column, everywhere=everywhere))


@app.command()
def column(
    fact: OneFact,
    name: Annotated[str, Option("--property", metavar="NAME", help="The column's property, by name or IRI.")] = "",
    describes: Annotated[str, Option(metavar="pair|row", help="What the column describes.")] = "",
    header: Annotated[str, Option(metavar="TEXT", help="Another column of the fact's table.")] = "",
    everywhere: Everywhere = False,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Correct the whole column that a fact came from."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    made = review.correct_column(
        fact, property=name, describes=cast(Any, describes), header=header, everywhere=everywhere
    )
    _conclude(review, [made])


app.command("conflicts")(listings.conflicts)


@app.command()
def resolve(
    fact: OneFact,
    keep: Annotated[str, Option(metavar="this|kb|both", help="Whose value holds.")] = "this",
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """End a conflict in one value, or say that both hold."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, review.resolve(fact, cast(Any, keep)))


app.command("search")(listings.search)
app.command("entity")(listings.entity)


@app.command()
def link(
    fact: OneFact,
    name: Annotated[str, Argument(metavar="NAME", help="Its subject or its object.")],
    entity: Annotated[str, Argument(metavar="[IRI]", help="Any entity. A new one if not given.")] = "",
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Point a name at another entity, throughout its page."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, [review.relink(fact, name, entity)])


@app.command()
def merge(
    first: Entity,
    second: Entity,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Join two entities. The first stays, unless only the second is the KB's."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, [review.merge(first, second)])


@app.command()
def split(
    entity: Entity,
    pages: Annotated[
        list[str] | None, Argument(metavar="[PAGE...]", help="The pages on which it is another entity.")
    ] = None,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Split an entity by its pages. Without pages, take back its merges."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, review.split(entity, *(pages or ())))


@app.command("property")
def rule_property(
    name: Annotated[str, Argument(metavar="NAME", help="A new property, by name or IRI.")],
    to: Annotated[str, Option(metavar="NAME", help="The property that it is, by name or IRI.")] = "",
    approve: Annotated[bool, Option("--approve", help="It stays, also under a closed schema.")] = False,
    forbid: Annotated[bool, Option("--forbid", help="Its facts are held.")] = False,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Map, approve or forbid a new property."""
    if approve and forbid:
        raise UsageError("give --approve or --forbid, not both")
    review = options.workspace(folder).review(author, dry_run=dry_run)
    if approve or forbid:
        made = review.rule_property(name, to=to, ruling="approved" if approve else "forbidden")
    else:
        made = review.rule_property(name, to=to)
    _conclude(review, [made])


@app.command()
def undo(
    decision: Annotated[
        int | None, Argument(metavar="[DECISION]", help="Its number. Your last action if not given.")
    ] = None,
    action: Annotated[bool, Option("--action", help="All decisions of the action that made this one.")] = False,
    everything: Annotated[bool, Option("--all", help="All decisions of the author.")] = False,
    dry_run: Preview = False,
    author: Author = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Take back a decision."""
    review = options.workspace(folder).review(author, dry_run=dry_run)
    _conclude(review, review.undo(decision, action=action, everything=everything))


app.command("list")(listings.decisions)


@app.command()
def recalibrate(folder: options.Folder = options.DEFAULT_FOLDER, json: options.Json = False) -> None:
    """Bend all confidences to fit the facts accepted and rejected so far."""
    print_summary(options.workspace(folder).review().recalibrate(), folder, json)


def _conclude(review: "Review", made: Sequence["Decision"]) -> None:
    """Say what was decided, and then put it in force or say what that would change."""
    from kgaug.review import sentences

    with review.context() as context:
        texts = sentences.describe_undoing(made, context.log) if made[0].undoes else sentences.describe_action(made)
    if review.dry_run:
        say("A dry run, so nothing is recorded. " + " ".join(map(str, texts)))
        listings.print_effect(review.effect(made))
        return
    listings.print_decisions(made)
    say(" ".join(map(str, texts)))
    run = review.apply()
    say(str(sentences.describe_outcome(run.added, run.removed)) if run else "Recorded. The next run puts it in force.")
