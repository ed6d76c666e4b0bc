"""`explain` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kgaug.cli import options
from kgaug.cli.console import count_of, output, print_json, print_table, printable, say, shortened
from kgaug.cli.listings import qualifiers_of
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.fuse import Fact
    from kgaug.pipeline.evaluating import Evaluation
    from kgaug.workspace.explain import Explanation, Support

_SHOWN_FACTS = 20
_WIDEST_TEXT = 40
_WIDEST_SOURCE_CELL = 60
_WIDEST_OTHER_CELL = 30
_ADVICE = """
Only a sample tells how many of the added facts are right. For a figure, judge a larger one:
  kgaug evaluate --sample sample.csv
"""
_CAVEAT = """
These figures are not the precision of the run. They cover only what the KB already knows, and so tables that are easy.
They say nothing of new entities, new properties, relations with several values, qualifiers or times.
They do not notice a misread table, such as one that is given to the wrong subject.
A KB that was made from these pages agrees with them too well, and one that is out of date too badly."""


def explain(
    fact: Annotated[str, Argument(metavar="FACT", help="Its id or its IRI.")],
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Show the cell, the evidence and the score behind a fact."""
    explanation = options.workspace(folder).explain(fact)
    if json:
        print_json(_explanation_record(explanation))
        return
    _print_fact(explanation.fact)
    for support in explanation.supports:
        _print_support(support)


def evaluate(
    pages: Annotated[int, Option(min=1, metavar="N", help="How many pages to measure on.")] = 500,
    sample: Annotated[
        Path | None, Option(metavar="FILE", help="Instead, write a larger sample to judge, as CSV.")
    ] = None,
    size: Annotated[int, Option(min=1, metavar="N", help="How many facts the sample has.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives another sample.")] = 0,
    judged: Annotated[
        Path | None, Option(metavar="FILE", help="Instead, work out the precision of a judged sample.")
    ] = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Show a sample of the accepted facts, and what can be measured without labels."""
    from msgspec.structs import asdict

    from kgaug.pipeline.evaluating import Share
    from kgaug.workspace.export import record
    from kgaug.workspace.sample_sheets import read_judgements, write_sample

    if sample:
        if sample.exists():
            raise UsageError(f"{sample} exists, and may hold judgements; name another file")
        workspace = options.workspace(folder)
        with output(sample, workspace) as out:
            write_sample(workspace.sample(size, seed), out)
        say(f"Write yes or no in the column `correct`, then run: kgaug evaluate --judged {sample}")
    elif judged:
        marks = read_judgements(judged)
        share = Share(sum(marks), len(marks))
        if json:
            print_json({"right": share.right, "of": share.of, "interval": share.interval})
        else:
            print(f"Precision: {share}")
    else:
        workspace = options.workspace(folder)
        figures, facts = workspace.evaluate(pages), workspace.sample(min(size, _SHOWN_FACTS), seed)
        if json:
            print_json({"sample": [record(fact) for fact in facts]} | asdict(figures))
        else:
            _print_sample(facts)
            _print_figures(figures)


def _explanation_record(explanation: "Explanation") -> dict[str, object]:
    from kgaug.workspace.export import record

    supports = []
    for support in explanation.supports:
        reasons = list(map(str, support.claim.candidate.reasons)) if support.claim else None
        supports.append({"reasons": reasons, "weights": support.weights, "excerpt": support.excerpt})
    return record(explanation.fact) | {"supports": supports}


def _print_fact(fact: "Fact") -> None:
    from kgaug.workspace.export import record

    fields = record(fact)
    lines = [f"{fields['subject_label']} · {fields['predicate_label']} · {fields['object_label']}"]
    lines += [f"  {name}: {text}" for name, text in fact.qualifiers.items()]
    lines += [f"  {end:<10} {fields[end]}" for end in ("subject", "predicate", "object")]
    why = fact.why or "it is new and confident enough"
    lines.append(f"  {fact.status}, with confidence {fact.confidence:.2f}: {why}")
    if not fact.holds_alone:
        lines.append("  It is true only with its qualifiers, so its plain triple is not asserted.")
    print(printable("\n".join(lines)))


def _print_sample(facts: "list[Fact]") -> None:
    if not facts:
        print("No fact has been accepted, so there is no sample.\n")
        return
    rows = []
    for fact in facts:
        texts = (fact.subject.label, fact.predicate.label, fact.object_label, qualifiers_of(fact))
        cells = [shortened(text, _WIDEST_TEXT) for text in texts]
        rows.append([*cells, fact.sources[0].file, fact.id[: options.SHORT_ID]])
    print(
        f"{count_of(len(facts), 'accepted facts')}, drawn across tables. `kgaug explain FACT` shows one in its table."
    )
    print_table(["subject", "property", "object", "qualifiers", "file", "fact"], rows)
    print(_ADVICE)


def _print_figures(figures: "Evaluation") -> None:
    print(f"Automatic figures on {count_of(figures.pages, 'pages')}, with 95% intervals.")
    print("With the editors' links hidden:")
    print(f"  links that are right      {figures.link_precision}")
    print(f"  links that come back      {figures.link_recall}")
    print("With a third of each entity's properties hidden:")
    print(f"  facts that come back      {figures.recovered}")
    print(f"  accepted facts that agree {figures.agreement}")
    for name, share in figures.by_confidence.items():
        if share.of:
            print(f"    confidence {name:<12} {share}")
    print(_CAVEAT)
    unchecked = figures.coverage.of - figures.coverage.right
    print(f"Accepted facts of sorts that they leave out: {unchecked:,} of {figures.coverage.of:,}.")


def _print_support(support: "Support") -> None:
    source = support.source
    table = "" if source.table is None else f"table {source.table}, "
    print(printable(f"\n{source.url or source.file}, {table}row {source.row}, column {source.column}"))
    if not support.claim or not support.excerpt:
        print(printable(f"The page no longer has it. The cell said: {source.text}"))
        return
    print(printable(" › ".join(support.excerpt.titles)))
    rows = []
    for number, cells in support.excerpt.rows:
        row = [text[:_WIDEST_OTHER_CELL] for text in cells]
        if number == source.row and source.column < len(cells):
            row[source.column] = f"▶ {cells[source.column][:_WIDEST_SOURCE_CELL]} ◀"
        rows.append(row)
    print_table([""] * len(rows[0]), rows)
    print(printable("\n".join(f"- {reason}" for reason in support.claim.candidate.reasons)))
    if support.weights:
        print("- doubts: " + "; ".join(f"{name} ×{weight:.2f}" for name, weight in support.weights.items()))
