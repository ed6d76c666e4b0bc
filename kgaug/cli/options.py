"""The arguments that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kgaug.cli.console import Bars, Messages

if TYPE_CHECKING:
    from kgaug.api import Workspace

DEFAULT_FOLDER = Path("kgaug-workspace")
DEFAULT_CRAWL_FOLDER = Path("crawl")

Folder = Annotated[Path, Option("--workspace", "-w", envvar="KGAUG_WORKSPACE", metavar="FOLDER", help="The workspace.")]
Inputs = Annotated[list[str], Argument(metavar="INPUT...", help="Pages and tables: files, folders or archives.")]
Kb = Annotated[list[str] | None, Option("--kb", metavar="KB", help="A file or folder of the KB. May be repeated.")]
Graphs = Annotated[
    list[str] | None, Option("--graph", metavar="IRI", help="A graph of the endpoint, default or all. May be repeated.")
]
Profile = Annotated[str, Option(metavar="NAME", help="cndbpedia, dbpedia, rdfs or a TOML file. Detected if not given.")]
Subject = Annotated[
    str, Option(metavar="NAME", help="What the tables are about, for files that do not say, such as CSV.")
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Workers = Annotated[int | None, Option(min=1, metavar="N", help="How many processes to use. All cores if not given.")]
DryRun = Annotated[bool, Option("--dry-run", help="Report what would change, and change nothing.")]
Mappings = Annotated[
    Path | None, Option(metavar="FILE", help="SSSOM mappings from headers to properties, which override kgaug's.")
]
Interpretations = Annotated[
    Path | None,
    Option(metavar="FILE", help="What some tables say, in the JSON of `kgaug tables`. It overrides kgaug's."),
]
Patterns = Annotated[Path | None, Option(metavar="FILE", help="A TOML file of further patterns of relations.")]
Sites = Annotated[
    list[str] | None,
    Option("--site", metavar="FILE", help="A TOML file that describes a site's markup or templates. May be repeated."),
]
SHORT_ID = 10  # the letters of a fact's id that a listing shows, which are enough to name it
METHODS = "default, t2k, t2k+m, t2k+c or t2k+mc."


def workspace(folder: Path, workers: int | None = None, scheduler: str = "", bars: bool = True) -> "Workspace":
    from kgaug.api import Workspace

    return Workspace(folder, workers=workers, scheduler=scheduler, progress=Bars() if bars else Messages())
