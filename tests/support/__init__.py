"""What the tests share. Fixtures are in the `conftest.py` files."""

from support.commands import KGAUG, run_command
from support.pages import archive, grid, infobox, listed_box, page, reading, records, table, warc
from support.patches import release, small_batches
from support.project import EX, EXAMPLES, PREFIXES, Project, loaded, triple, unpack
from support.servers import free_port, get, oxigraph_server, running, serving, wait_until

__all__ = [
    "EX",
    "EXAMPLES",
    "KGAUG",
    "PREFIXES",
    "Project",
    "archive",
    "free_port",
    "get",
    "grid",
    "infobox",
    "listed_box",
    "loaded",
    "oxigraph_server",
    "page",
    "reading",
    "records",
    "release",
    "run_command",
    "running",
    "serving",
    "small_batches",
    "table",
    "triple",
    "unpack",
    "wait_until",
    "warc",
]
