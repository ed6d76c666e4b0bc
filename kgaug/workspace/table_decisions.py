"""Decisions on how a table is read."""

from msgspec.structs import replace

from kgaug.errors import UsageError
from kgaug.interpret import Pin, Reading
from kgaug.interpret.reviewed import differs, outlines_of
from kgaug.messages import phrase
from kgaug.tables import Article
from kgaug.workspace.decisions import Decision
from kgaug.workspace.locators import table_locator


def table_decision(
    author: str,
    key: str,
    article: Article,
    position: int,
    reading: Reading,
    pin: Pin,
    *,
    everywhere: bool = False,
    by_model: bool = False,
) -> Decision:
    """Return the decision that a table says what a pin does. `reading` is the one whose numbers the pin uses."""
    if everywhere:
        require_signature(reading.signature)
    has_own_structure = pin.structure is not None and differs(pin.structure, reading.structure)
    return Decision(
        "table",
        author,
        "",
        table_title(article, position),
        page=key,
        by_model=by_model,
        table=table_locator(article, position),
        signature=reading.signature,
        everywhere=everywhere,
        # A structure that kgaug agrees with would only misplace the headers of a table that has a title above them.
        pin=pin if has_own_structure or not reading.frames else replace(pin, structure=None),
        outlines=() if has_own_structure else outlines_of(reading),
    )


def require_signature(signature: str) -> None:
    if not signature:
        raise UsageError(
            phrase("kgaug knows no other tables as being of this one's kind, so it can only be corrected alone")
        )


def table_title(article: Article, position: int) -> str:
    table = article.tables[position]
    titles = article.subject.title, *table.headings[-1:], table.caption
    return " › ".join(dict.fromkeys(filter(None, titles))) or f"#{position}"
