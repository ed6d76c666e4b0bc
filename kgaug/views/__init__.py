"""HTML for people, in English and Chinese: the report, and the screens of the server."""

from itertools import islice

from kgaug.views.glance import glance
from kgaug.views.overview import overview
from kgaug.views.render import asset, render
from kgaug.workspace import browse
from kgaug.workspace.changes import changed_facts
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.runs import last_refresh
from kgaug.workspace.silent_tables import silent_tables

__all__ = ["report"]

# A report is read whole and often mailed, so its lists end. Each says what it leaves out.
_PAGES = 30
_FACTS_A_PAGE = 10
_SAMPLED_FACTS = 30
_SILENT_TABLES = 200


def report(ledger: Ledger, language: str) -> str:
    """Return one self-contained page about the last refresh, and the workspace as it stands."""
    run = last_refresh(ledger)
    night, changes = None, []
    if run:
        night = glance(ledger, run)
        for page in night.pages[:_PAGES]:
            changes.append((page, list(islice(changed_facts(ledger, run.id, page), _FACTS_A_PAGE))))
    return render(
        "report.html",
        language,
        style=asset("static", "style.css") + asset("static", "glance.css"),
        night=night,
        changes=changes,
        overview=overview(ledger),
        sample=browse.sampled(ledger, _SAMPLED_FACTS, seed=run.id if run else 0),
        silent=list(islice(silent_tables(ledger), _SILENT_TABLES)),
    )
