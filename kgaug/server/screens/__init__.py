"""The screens, with a router for each family. `kgaug.server.responses` has what they share."""

from kgaug.server.screens import (
    actions,
    conflicts,
    decisions,
    entities,
    facts,
    overview,
    query,
    runs,
    tables,
    vocabulary,
)

ROUTERS = (
    overview.router,
    tables.router,
    facts.router,
    conflicts.router,
    entities.router,
    vocabulary.router,
    decisions.router,
    actions.router,
    runs.router,
    query.router,
)
