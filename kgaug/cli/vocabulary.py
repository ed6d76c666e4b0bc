"""`vocabulary`, which lists the new properties for the user to map, approve or forbid."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from kgaug.cli import options
from kgaug.cli.console import count_of, output, print_json, print_table, say
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.workspace.vocabulary import NewProperty

_SHOWN_WORDINGS = 3
_WIDEST_EXAMPLE = 40
_ADVICE = """To decide a row, set its predicate_id to skos:exactMatch, and
  to map it, leave the KB's property in object_id, or give another
  to approve it, copy its subject_id to object_id
  to forbid it, do the same and set predicate_modifier to Not
Then run: kgaug augment --mappings {file}"""


def vocabulary(
    sssom: Annotated[
        Path | None, Option(metavar="FILE", help="Instead, write them as SSSOM, to edit and give to --mappings.")
    ] = None,
    rows: Annotated[int, Option(min=1, metavar="N", help="How many to show in the table.")] = 50,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """List the new properties by use, each with the KB's nearest."""
    workspace = options.workspace(folder)
    if sssom:
        if sssom.is_file():
            raise UsageError(f"{sssom} exists, and may hold your decisions; name another file")
        with output(sssom, workspace) as out:
            workspace.vocabulary(out)
        say(_ADVICE.format(file=sssom))
    elif json:
        for minted in workspace.vocabulary():
            print_json(minted)
    else:
        _print_properties(workspace.vocabulary(), rows)


def _print_properties(properties: "list[NewProperty]", most: int) -> None:
    if not properties:
        print("No fact has a new property.")
        return
    rows = []
    for minted in properties[:most]:
        name = f"{minted.label} ({minted.ruling})" if minted.ruling else minted.label
        wordings = ", ".join([text for text in minted.wordings if text != minted.label][:_SHOWN_WORDINGS])
        counts = f"{minted.facts:,}", f"{minted.accepted:,}", f"{minted.pages:,}"
        rows.append([name, *counts, minted.nearest_label, wordings, minted.example[:_WIDEST_EXAMPLE]])
    print_table(["property", "facts", "accepted", "pages", "the KB's nearest", "also worded", "example"], rows)
    if len(properties) > most:
        print(f"… {count_of(len(properties), 'new properties')} in all")
    say("\nTo map, approve or forbid them: kgaug vocabulary --sssom vocabulary.tsv")
