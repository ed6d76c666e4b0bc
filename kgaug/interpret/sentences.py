"""A table's interpretation, said in plain words."""

from collections.abc import Iterator

from kgaug.interpret.model import ColumnRole, Holds, Interpretation, Reading
from kgaug.structure import Shape
from kgaug.tables import Frame

_SHAPES: dict[Shape, str] = {
    "none": "It has no good reading",
    "rows": "Each row is a record",
    "columns": "Each column is a record",
    "pairs": "Keys stand beside their values",
    "list": "It is a list, laid out as a grid",
}
_ROLES: dict[ColumnRole, str] = {
    "attribute": "Of the row's entity",
    "qualifier": "Qualifiers",
    "relation": "Naming the relation",
    "measure": "Of the subject",
    "series": "Values under a qualifier",
    "nothing": "Not used",
}
_HOLDS: dict[Holds, str] = {
    "always": "Its facts hold without their qualifiers",
    "during": "Its facts hold during their period",
    "never": "Its facts hold only with their qualifiers",
}
_MOST_NAMED = 12  # columns in one sentence


def shape_in_words(reading: Reading) -> str:
    return f"{_SHAPES[reading.structure.shape]} ({reading.probability:.2f})."


def region_in_words(frame: Frame, meaning: Interpretation, page: str) -> Iterator[str]:
    """Yield a sentence for each decision, with its probability."""

    def said(sentence: str, decision: str) -> str:
        return f"{sentence} ({meaning.probability(decision):.2f})."

    subject = {"page": page, "named": meaning.subject, "none": "no one subject"}[meaning.about]
    yield said(f"It is about {subject}", "subject")
    if meaning.key is not None:
        named = "nothing" if meaning.row_class == "Text" else f"a {meaning.row_class}"
        yield said(f"The key is {_name(frame, meaning.key)}, which names {named}", "key")
        if meaning.pattern:
            yield said(f"The rows follow the pattern {meaning.pattern}", "pattern")
        if meaning.relation:
            yield said(f"The page calls the relation {meaning.relation}", "relation")
        if not meaning.relates:
            yield "No relation joins a subject to the rows."
    if meaning.measure:
        yield said(f"The values measure {meaning.measure}", "measure")
    for role, opening in _ROLES.items():
        columns = [column for column, own in meaning.columns.items() if own == role]
        listed = [f"{_name(frame, column)} ({meaning.probability(column):.2f})" for column in columns[:_MOST_NAMED]]
        if listed:
            yield f"{opening}: {', '.join(listed)}{', …' if len(columns) > _MOST_NAMED else '.'}"
    yield said(_HOLDS[meaning.holds], "holds")


def _name(frame: Frame, place: int) -> str:
    return frame.headers[frame.places.index(place)].text or f"column {place}"
