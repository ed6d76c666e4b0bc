"""A table as review shows it: its interpretation, the facts that follow, and the others of its kind."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import PageView
from kgaug.errors import UsageError
from kgaug.fuse import Fact
from kgaug.interpret import Interpretation, Reading
from kgaug.interpret.model import ColumnRole
from kgaug.messages import Translatable, message, phrase
from kgaug.review.context import ReviewContext
from kgaug.review.effects import Simulation
from kgaug.tables import Frame
from kgaug.values import fold
from kgaug.workspace import browse
from kgaug.workspace.decision_index import positions_of
from kgaug.workspace.decisions import Decision
from kgaug.workspace.queue import queue
from kgaug.workspace.table_decisions import table_title

ONLY_FACTS = phrase("a paper's tables are not read as a page's are, so only their facts can be reviewed")

_TOP_ROWS = 30
_LONGEST_HEADER = 40
_ROLE_OF: dict[str, ColumnRole] = {"pair": "qualifier", "row": "attribute"}


class TableAt(Struct, frozen=True):
    page: str  # its key
    position: int


class ReviewedTable(Struct, frozen=True):
    name: str  # by which a command finds it
    at: TableAt
    title: str
    subject: str  # of its page
    url: str
    reading: Reading
    facts: tuple[Fact, ...]
    why_none: Translatable  # if it gives no fact
    alike: tuple[TableAt, ...]  # the tables of its signature, with itself
    decisions: tuple[Decision, ...]  # those in force on it, its columns or its signature


def find_table(context: ReviewContext, name: str) -> TableAt:
    """Find a table as `PAGE#POSITION`, by its signature, or by the id of a fact that it gives."""
    page, mark, position = name.rpartition("#")
    if mark and position.isdecimal():
        return table_at(context, context.page_key(page), int(position))
    if not re.fullmatch(r"<?(?:urn:kgaug:fact:)?[0-9a-fA-F]+>?", name):
        raise UsageError(message("{name}: name a table as PAGE#POSITION, by its signature, or by a fact", name=name))
    if alike := [each for each in context.pages.yields() if each[2].signature == name]:
        key, number = next(((kind.page, kind.position) for kind in queue(alike)), alike[0][:2])
        return TableAt(key, number)
    source = context.live_fact(name).sources[0]
    return table_at(context, source.page, source.position)


def table_at(context: ReviewContext, key: str, position: int) -> TableAt:
    article = context.pages.article(key)
    if not article:
        raise UsageError(message("{name}: the workspace has no such page", name=key))
    if article.paper:
        raise UsageError(ONLY_FACTS)
    if not 0 <= position < len(article.tables):
        raise UsageError(message("{page} has no table {position}", page=context.page_label(key), position=position))
    return TableAt(key, position)


def reviewed_table(context: ReviewContext, at: TableAt, made: Sequence[Decision] = ()) -> ReviewedTable:
    """Describe a table as the log of decisions has it read, and those that are `made` on top of that."""
    simulation, capture, article = (
        Simulation(context, made),
        context.pages.capture(at.page),
        context.pages.article(at.page),
    )
    assert capture
    assert article
    page = simulation.view(at.page)
    if made or context.pending:
        facts = list(simulation.fused(simulation.by_topic(at.page, is_stale=True).values()).values())
    else:
        facts = [fact for _, fact in browse.listed(context.ledger, browse.Filter(page=at.page), None)]
    reading = as_extracted(page, at.position)
    cells = {
        fact.id: (source.row, source.column)
        for fact in facts
        for source in reversed(fact.sources)
        if (source.page, source.position) == (at.page, at.position)
    }
    own = sorted((fact for fact in facts if fact.id in cells), key=lambda fact: cells[fact.id])
    signed = {
        TableAt(key, n): table for key, n, table in context.pages.yields() if table.signature == reading.signature
    }
    decisions = [
        each
        for each in context.standing
        if (each.everywhere and each.signature == reading.signature)
        or (each.page == at.page and at.position in positions_of(each, article))
    ]
    return ReviewedTable(
        f"{context.page_label(at.page)}#{at.position}",
        at,
        table_title(article, at.position),
        page.subject.name,
        capture.url,
        reading,
        tuple(own),
        signed[at].why_none if at in signed and not own and not decisions and not made else "",
        tuple(dict.fromkeys([at, *signed])) if reading.signature else (at,),
        tuple(decisions),
    )


def caption_of(context: ReviewContext, key: str, position: int) -> tuple[str, list[str]]:
    """Return a table's title, and those of its headers or keys that give its facts and their qualifiers."""
    names: dict[str, None] = {}
    for said in (claim.candidate for claim in context.pages.claims(key)):
        if said.place.position == position:
            names |= dict.fromkeys((said.place.header, *(name.partition(" (")[0] for name in said.qualifiers)))
    article = context.pages.article(key)
    rows = article.tables[position].grid[:_TOP_ROWS] if article else ()
    written = fold(" ".join(cell.text for row in rows for cell in row if len(cell.text) <= _LONGEST_HEADER))
    return context.table_title(key, position), [name for name in names if name and fold(name) in written]


def as_extracted(page: PageView, position: int) -> Reading:
    """Return a table's reading with the roles that decisions on its columns give them, which outrank the scorer's."""
    reading = page.readings[position]

    def corrected(frame: Frame, meaning: Interpretation) -> Interpretation:
        roles = dict(meaning.columns)
        for place, header in zip(frame.places, frame.headers, strict=False):
            described = _ROLE_OF.get(page.corrections.column(position, header.name).describes)
            if place in roles and described:
                roles[place] = described
        return replace(meaning, columns=roles)

    return replace(reading, interpretations=tuple(map(corrected, reading.frames, reading.interpretations)))
