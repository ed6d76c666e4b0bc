"""`explain` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kgaug.cli import options
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.workspace.explain import Support

_CAVEAT = """
These figures cover only what the KB already knows. They say nothing of new entities, new properties or qualifiers.
A KB that was made from these pages agrees with them too well, and one that is out of date too badly.
For the precision of what is really added, judge a sample: kgaug evaluate --sample sample.csv"""


def explain(
    fact: Annotated[str, Argument(metavar="FACT", help="Its id or its IRI.")],
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Show the cell, the evidence and the score behind a fact."""
    from kgaug.cli.console import print_json, shown
    from kgaug.workspace.export import record

    found = options.workspace(folder).explain(fact)
    fields = record(found.fact)
    if json:
        supports = [
            {"reasons": each.claim and each.claim.candidate.reasons, "weights": each.weights, "excerpt": each.excerpt}
            for each in found.supports
        ]
        print_json(fields | {"supports": supports})
        return
    lines = [f"{fields['subject_label']} · {fields['predicate_label']} · {fields['object_label']}"]
    lines += [f"  {name}: {text}" for name, text in found.fact.qualifiers.items()]
    lines += [f"  {end:<10} {fields[end]}" for end in ("subject", "predicate", "object")]
    why = found.fact.why or "it is new and confident enough"
    lines += [f"  {found.fact.status}, with confidence {found.fact.confidence:.2f}: {why}"]
    lines += (
        []
        if found.fact.holds_alone
        else ["  It is true only with its qualifiers, so its plain triple is not asserted."]
    )
    print(shown("\n".join(lines)))
    for support in found.supports:
        _print_support(support)


def evaluate(
    pages: Annotated[int, Option(min=1, metavar="N", help="How many pages to measure on.")] = 500,
    sample: Annotated[
        Path | None, Option(metavar="FILE", help="Instead, write random accepted facts to judge, as CSV.")
    ] = None,
    size: Annotated[int, Option(min=1, metavar="N", help="How many facts the sample has.")] = 100,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives another sample.")] = 0,
    judged: Annotated[
        Path | None, Option(metavar="FILE", help="Instead, work out the precision of a judged sample.")
    ] = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Measure quality on your own KB and pages, with no labels or with a sample that you judge."""
    from kgaug.cli.console import many, output, print_json, say
    from kgaug.pipeline.evaluating import Share
    from kgaug.workspace.judging import read_judgements, write_sample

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
        print_json({"right": share.right, "of": share.of, "interval": share.interval}) if json else print(
            f"Precision: {share}"
        )
    elif (found := options.workspace(folder).evaluate(pages)) and json:
        print_json(found)
    else:
        print(f"On {many(found.pages, 'pages')}, with 95% intervals.\nWith the editors' links hidden:")
        print(f"  links that are right      {found.link_precision}\n  links that come back      {found.link_recall}")
        print("With a third of each entity's properties hidden:")
        print(f"  facts that come back      {found.recovered}\n  accepted facts that agree {found.agreement}")
        print(
            "".join(f"    confidence {name:<12} {share}\n" for name, share in found.by_confidence.items() if share.of)
            + _CAVEAT
        )


def _print_support(support: "Support") -> None:
    from kgaug.cli.console import print_table, shown

    source = support.source
    table = "" if source.table is None else f"table {source.table}, "
    print(shown(f"\n{source.url or source.file}, {table}row {source.row}, column {source.column}"))
    if not support.claim or not support.excerpt:
        print(shown(f"The page no longer has it. The cell said: {source.text}"))
        return
    print(shown(" › ".join(support.excerpt.titles)))
    rows = [
        [
            f"▶ {text[:60]} ◀" if (number, n) == (source.row, source.column) else text[:30]
            for n, text in enumerate(cells)
        ]
        for number, cells in support.excerpt.rows
    ]
    print_table([""] * len(rows[0]), rows)
    print(shown("\n".join(f"- {reason}" for reason in support.claim.candidate.reasons)))
    if support.weights:
        print("- doubts: " + "; ".join(f"{name} ×{weight:.2f}" for name, weight in support.weights.items()))
