"""`verify`, which checks statements against tables."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Option

from kgaug.cli import options
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.statements import Derivation, Verdict

_SHOWN_CELLS = 12


def verify(
    statement: Annotated[str | None, Argument(metavar="[STATEMENT]", help="In English or Chinese.")] = None,
    tables: Annotated[
        list[str] | None,
        Option(metavar="INPUT", help="A page, table, folder or archive. May be repeated. Else the workspace's pages."),
    ] = None,
    claims: Annotated[
        Path | None, Option(metavar="FILE", help='Check each line of a JSON Lines file: {"id", "table", "text"}.')
    ] = None,
    prose: Annotated[bool, Option("--prose", help="List the sentences that a page's own tables contradict.")] = False,
    table: Annotated[str | None, Option(metavar="ID", help="The table to use. Looked for if not given.")] = None,
    explain: Annotated[bool, Option("--explain", help="Show the links, each step, and other readings.")] = False,
    adversarial: Annotated[bool, Option("--adversarial", help="Make false variants of a true statement.")] = False,
    method: Annotated[str, Option(metavar="NAME", help="ranking, or the baseline voting.")] = "ranking",
    operations: Annotated[int, Option(min=2, metavar="N", help="The most operations in a program.")] = 7,
    steps: Annotated[int, Option(min=1, metavar="N", help="The budget of one search.")] = 50_000,
    seconds: Annotated[float, Option(min=0, metavar="N", help="The longest that one search may take.")] = 50,
    kb: options.Kb = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    subject: options.Subject = "",
    profile: options.Profile = "",
    sites: options.Sites = None,
    interpretations: options.Interpretations = None,
    patterns: options.Patterns = None,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Check a statement against a table, and show the proof."""
    if [statement is not None, claims is not None, prose].count(True) != 1:
        raise UsageError("give one of a statement, --claims FILE and --prose")
    if table is not None and statement is None:
        raise UsageError('--table goes with a statement; in a file of claims, each has its own "table"')
    from kgaug.api.verify import Verifier, read_claims
    from kgaug.cli.console import Bars, print_json, reporting, say
    from kgaug.statements import Limits

    verifier = Verifier(
        tables or None,
        kb or (),
        workspace=folder,
        profile=profile,
        subject=subject,
        sites=sites or (),
        interpretations=interpretations,
        patterns=patterns,
        method=cast(Any, method),
        limits=Limits(operations, seconds, steps),
        explain=explain,
        adversarial=adversarial,
        workers=workers,
        progress=Bars(),
    )
    verdicts: Iterable[Verdict]
    if statement is not None:
        verdicts = [verifier.check(statement, table)]
    else:
        verdicts = reporting(verifier.check_all(read_claims(claims)) if claims else verifier.check_prose())
    tally: Counter[str] = Counter()
    for verdict in verdicts:
        tally[verdict.verdict] += 1
        if not prose or verdict.verdict == "refuted":
            (print_json if json else _print_verdict)(verdict)
    if prose:
        say(f"The tables contradict {tally['refuted']:,} of the sentences, and support {tally['supported']:,}.")
    elif claims:
        say(", ".join(f"{tally[outcome]:,} {outcome}" for outcome in ("supported", "refuted", "unknown")))
    elif adversarial and not tally["supported"]:
        say("Variants are made only of a statement that is supported.")


def _print_verdict(verdict: "Verdict") -> None:
    from kgaug.cli import console

    name = f"{verdict.id}  " if verdict.id != "" else ""
    console.console().print(
        console.printable(f"{name}{verdict.verdict} ({verdict.probability:.2f})  {verdict.text}"), style="bold"
    )
    cells = [f"[{row}, {column}] {text}" for (row, column), text in zip(verdict.cells, verdict.values, strict=True)]
    if len(cells) > _SHOWN_CELLS:
        cells[_SHOWN_CELLS:] = [f"and {len(cells) - _SHOWN_CELLS:,} more"]
    _print_field("because", [verdict.reason])
    _print_field("table", [verdict.table])
    _print_field("program", [verdict.program])
    _print_field("cells", cells)
    if verdict.explanation:
        _print_explanation(verdict.explanation)
    _print_field("variants", [variant.text for variant in verdict.variants])


def _print_explanation(explanation: "Derivation") -> None:
    links = []
    for link in explanation.links:
        holders = f" in {', '.join(link.columns)}" if link.columns else ""
        links.append(f"{link.text} ({link.type}{holders})")
    readings = (f"{other.share:.2f} {other.program} → {str(other.result).lower()}" for other in explanation.readings)
    _print_field("tokens", [" ".join(f"{word}/{tag}" for word, tag in explanation.tokens)])
    _print_field("slots", links)
    _print_field("masked", [explanation.masked, explanation.masked_plainly])
    _print_field("buffers", (f"{name}: {', '.join(held)}" for name, held in explanation.buffers.items() if held))
    _print_field("steps", (f"{step} → {result}" for step, result in explanation.steps))
    _print_field("readings", readings)


def _print_field(name: str, lines: Iterable[str]) -> None:
    from kgaug.cli.console import printable

    for number, line in enumerate(filter(None, lines)):
        print(printable(f"  {'' if number else name:<9}{' '.join(line.split())}"))
