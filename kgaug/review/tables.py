"""A table as review shows it: its interpretation, the facts that follow, and the others of its kind."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import PageView
from kgaug.corpus.corrections import ROLE_OF_DESCRIBED
from kgaug.errors import UsageError
from kgaug.fuse import Fact
from kgaug.interpret import Interpretation, Reading
from kgaug.messages import Translatable, message, phrase
from kgaug.pipeline.genres import genre_of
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

_TOP_ROWS = 30  # in which a caption's headers are looked for
_LONGEST_HEADER = 40
_SIGNATURE_OR_FACT = re.compile(r"<?(?:urn:kgaug:fact:)?[0-9a-fA-F]+>?")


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
    if not _SIGNATURE_OR_FACT.fullmatch(name):
        raise UsageError(message("{name}: name a table as PAGE#POSITION, by its signature, or by a fact", name=name))
    alike = [(key, number, table) for key, number, table in context.pages.yields() if table.signature == name]
    if queued := queue(alike):
        return TableAt(queued[0].page, queued[0].position)
    if alike:
        key, number, _ = alike[0]
        return TableAt(key, number)
    source = context.live_fact(name).sources[0]
    return table_at(context, source.page, source.position)


def table_at(context: ReviewContext, key: str, position: int) -> TableAt:
    article = context.pages.article(key)
    if not article:
        raise UsageError(message("{name}: the workspace has no such page", name=key))
    if not genre_of(article).has_readings:
        raise UsageError(ONLY_FACTS)
    if not 0 <= position < len(article.tables):
        raise UsageError(message("{page} has no table {position}", page=context.page_label(key), position=position))
    return TableAt(key, position)


def reviewed_table(context: ReviewContext, at: TableAt, made: Sequence[Decision] = ()) -> ReviewedTable:
    """Describe a table as the log of decisions has it read, and those that are `made` on top of that."""
    simulation = Simulation(context, made)
    capture, article = context.pages.capture(at.page), context.pages.article(at.page)
    assert capture
    assert article
    page = simulation.view(at.page)
    if made or context.pending:
        facts = list(simulation.fused(simulation.by_topic(at.page, is_stale=True).values()).values())
    else:
        facts = [fact for _, fact in browse.listed(context.ledger, browse.Filter(page=at.page), None)]
    reading = as_extracted(page, at.position)
    own = _in_order_of_cells(facts, at)
    alike = {TableAt(key, n): table for key, n, table in context.pages.yields() if table.signature == reading.signature}
    decisions = [
        decision
        for decision in context.standing
        if (decision.everywhere and decision.signature == reading.signature)
        or (decision.page == at.page and at.position in positions_of(decision, article))
    ]
    return ReviewedTable(
        f"{context.page_label(at.page)}#{at.position}",
        at,
        table_title(article, at.position),
        page.subject.name,
        capture.url,
        reading,
        tuple(own),
        alike[at].why_none if at in alike and not own and not decisions and not made else "",
        tuple(dict.fromkeys([at, *alike])) if reading.signature else (at,),
        tuple(decisions),
    )


def caption_of(context: ReviewContext, key: str, position: int) -> tuple[str, list[str]]:
    """Return a table's title, and those of its headers or keys that give its facts and their qualifiers."""
    names = []
    for claim in context.pages.claims(key):
        candidate = claim.candidate
        if candidate.place.position == position:
            names += [candidate.place.header, *map(header_of_qualifier, candidate.qualifiers)]
    article = context.pages.article(key)
    rows = article.tables[position].grid[:_TOP_ROWS] if article else ()
    written = fold(" ".join(cell.text for row in rows for cell in row if len(cell.text) <= _LONGEST_HEADER))
    headers = [name for name in dict.fromkeys(names) if name and fold(name) in written]
    return context.table_title(key, position), headers


def as_extracted(page: PageView, position: int) -> Reading:
    """Return a table's reading with the roles that decisions on its columns give them, which outrank the scorer's."""
    reading = page.readings[position]

    def corrected(frame: Frame, meaning: Interpretation) -> Interpretation:
        roles = dict(meaning.columns)
        for place, header in zip(frame.places, frame.headers, strict=False):
            described = ROLE_OF_DESCRIBED.get(page.corrections.column(position, header.name).describes)
            if place in roles and described:
                roles[place] = described
        return replace(meaning, columns=roles)

    return replace(reading, interpretations=tuple(map(corrected, reading.frames, reading.interpretations)))


def header_of_qualifier(name: str) -> str:
    """Return the header that a qualifier is named after, without the unit or the note of that."""
    return name.partition(" (")[0]


def _in_order_of_cells(facts: Sequence[Fact], at: TableAt) -> list[Fact]:
    """Return the facts that a table gives, each at its first source there."""
    cells: dict[str, tuple[int, int]] = {}
    for fact in facts:
        for source in fact.sources:
            if (source.page, source.position) == (at.page, at.position):
                cells.setdefault(fact.id, (source.row, source.column))
    return sorted((fact for fact in facts if fact.id in cells), key=lambda fact: cells[fact.id])
