"""The commands of `review` that only show something: the queue, a table, conflicts, entities and decisions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kgaug.cli import options
from kgaug.cli.console import count_of, print_json, print_table, printable, say

if TYPE_CHECKING:
    from kgaug.fuse import Fact
    from kgaug.review.effects import Effect
    from kgaug.review.tables import ReviewedTable
    from kgaug.workspace.decisions import Decision

TableName = Annotated[str, Argument(metavar="TABLE", help="PAGE#POSITION, a signature, or the id of one of its facts.")]
Rows = Annotated[int, Option(min=1, metavar="N", help="How many to show.")]

_WIDEST = 60  # characters of a value in a table
_SHOWN_RECORDS = 5


def queue(rows: Rows = 20, folder: options.Folder = options.DEFAULT_FOLDER, json: options.Json = False) -> None:
    """List the kinds of table whose review settles the most doubt."""
    from kgaug.review.tables import caption_of

    review = options.workspace(folder).review()
    kinds = review.queue()
    if json:
        for kind in kinds:
            print_json(kind)
        return
    if not kinds:
        print("No table is in doubt.")
        return
    lines = []
    with review.context() as context:
        for kind in kinds[:rows]:
            title, headers = caption_of(context, kind.page, kind.position)
            counts = f"{kind.doubt:,.1f}", f"{kind.claims:,}", f"{kind.tables:,}"
            lines.append([kind.signature, *counts, title[:_WIDEST], " | ".join(headers)[:_WIDEST]])
    print_table(["signature", "in doubt", "values", "tables", "such as", "headers"], lines)
    say(f"\n{count_of(len(kinds), 'kinds')} in all. To see one: kgaug review show {kinds[0].signature}")


def show(name: TableName, rows: Rows = 20, folder: options.Folder = options.DEFAULT_FOLDER) -> None:
    """Show how a table is read, and the facts that follow."""
    from kgaug.review.sentences import describe_action

    table = options.workspace(folder).review().table(name)
    print(printable(f"{table.name}  {table.title}"))
    if signature := table.reading.signature:
        print(f"Signature {signature}, {count_of(len(table.alike), 'tables')}")
    _print_reading(table)
    for decision in table.decisions:
        print(
            printable(
                f"Decision {decision.id}, by {decision.author}: {' '.join(map(str, describe_action([decision])))}"
            )
        )
    _print_facts(table.facts, rows)
    say(f"\nTo confirm or correct it: kgaug review table {name} --help")


def conflicts(folder: options.Folder = options.DEFAULT_FOLDER) -> None:
    """List the conflicts, each with the values that stand against one another."""
    lines = []
    for conflict in options.workspace(folder).review().conflicts():
        fact = conflict.fact
        in_kb = ", ".join(value.label for value in conflict.in_kb if not value.is_overruled)
        rivals = ", ".join(rival.object_label for rival in conflict.other_values if rival.status != "rejected")
        values = (text[:_WIDEST] for text in (fact.object_label, in_kb, rivals))
        lines.append([fact.id, fact.subject.label, fact.predicate.label, *values])
    if not lines:
        print("No fact is in conflict.")
        return
    print_table(["fact", "subject", "property", "this value", "the KB's", "other tables'"], lines)
    say("\nTo end one: kgaug review resolve FACT --keep this|kb|both")


def search(
    text: Annotated[str, Argument(metavar="TEXT", help="Any part of a name.")],
    rows: Rows = 20,
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Find entities, the KB's and new ones."""
    from kgaug.review.linking import name_with_sense

    hits = options.workspace(folder).review().search(text, rows)
    if not hits:
        print("No entity has this in its name.")
        return
    lines = (
        (name_with_sense(hit.node), "new" if hit.node.new else "KB", hit.node.iri, "; ".join(hit.hints)) for hit in hits
    )
    print_table(["name", "from", "IRI", "known for"], lines)


def entity(
    iri: Annotated[str, Argument(metavar="IRI", help="An entity of the KB, or a new one.")],
    rows: Rows = 50,
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Show what the KB and the pages say of an entity."""
    from kgaug.review.linking import name_with_sense

    review = options.workspace(folder).review()
    description = review.entity(iri)
    node = description.node
    print(printable(f"{name_with_sense(node)}  {node.iri}  ({'new' if node.new else 'in the KB'})"))
    with review.context() as context:
        pages = [context.page_label(key) for key in list(description.pages)[:rows]]
    for label, names in (
        ("Also called", description.aliases),
        ("Of the type", description.concepts),
        ("Named on", pages),
    ):
        if names:
            print(printable(f"{label}: {', '.join(names)}"))
    if description.in_kb:
        print()
        lines = []
        for statement in description.in_kb[:rows]:
            lines.append([statement.property, statement.value[:_WIDEST], "overruled" if statement.is_overruled else ""])
        print_table(["in the KB", "value", ""], lines)
    _print_facts(description.facts, rows)


def decisions(folder: options.Folder = options.DEFAULT_FOLDER) -> None:
    """List the decisions in force."""
    print_decisions(options.workspace(folder).review().decisions())


def print_decisions(made: Sequence["Decision"]) -> None:
    lines = (
        (decision.id, decision.time, decision.author, decision.action, decision.about[:_WIDEST], _outcome(decision))
        for decision in made
    )
    print_table(["decision", "time", "author", "action", "about", "to"], lines)


def print_effect(effect: "Effect") -> None:
    from kgaug.review.context import in_words
    from kgaug.review.sentences import describe_effect

    print(" ".join(map(str, describe_effect(effect))))
    for sign, facts in (("-", effect.some_removed), ("+", effect.some_added)):
        for fact in facts:
            print(printable(f"{sign} {in_words(fact)}"))


def _outcome(decision: "Decision") -> str:
    entity = decision.node.iri if decision.node else decision.entity
    target = decision.property or decision.describes or decision.ruling or entity
    parts = []
    if target:
        parts.append(target)
    elif decision.column:  # a verdict on a whole column
        parts.append(f"column {decision.header}")
    if decision.everywhere:
        parts.append("everywhere")
    return ", ".join(parts)


def _print_reading(table: "ReviewedTable") -> None:
    from kgaug.interpret.sentences import region_in_words, shape_in_words

    reading = table.reading
    print(shape_in_words(reading))
    if not reading.frames:
        print_table([""] * len(reading.table.grid[0]), reading.table.texts[:_SHOWN_RECORDS])
    for number, (frame, meaning) in enumerate(zip(reading.frames, reading.interpretations, strict=True)):
        print(f"\nRegion {number}" if len(reading.frames) > 1 else "")
        for sentence in region_in_words(frame, meaning, table.subject):
            print(printable(f"  {sentence}"))
        headers = [f"#{place} {header.text}" for place, header in zip(frame.places, frame.headers, strict=False)]
        records = ([cell.text[:_WIDEST] for cell in record.cells] for record in frame.records[:_SHOWN_RECORDS])
        print_table(headers or [""] * len(frame.headers), records)


def _print_facts(facts: Sequence["Fact"], most: int) -> None:
    print()
    lines = []
    for fact in facts[:most]:
        said = fact.subject.label, fact.predicate.label, fact.object_label[:_WIDEST], qualifiers_of(fact)[:_WIDEST]
        lines.append([fact.id, fact.status, f"{fact.confidence:.2f}", *said])
    if lines:
        print_table(["fact", "status", "confidence", "subject", "property", "value", "qualifiers"], lines)
    print(count_of(len(facts), "facts") + (" in all" if len(facts) > most else ""))


def qualifiers_of(fact: "Fact") -> str:
    return "; ".join(f"{name}: {text}" for name, text in fact.qualifiers.items())
