"""The features that tell leaderboards, ablations and irrelevant tables apart."""

from collections.abc import Iterator, Sequence

from kgaug.models.decisions import ScoredDecision
from kgaug.papers.layout import Layout
from kgaug.papers.model import CITATION
from kgaug.papers.wording import cues_in, pieces, says, telling
from kgaug.tables.shapes import share

TYPE: ScoredDecision[Layout, str] = ScoredDecision("type", ("leaderboard", "ablation", "irrelevant"))
_CAPTION_CUES = ("comparison", "ablation", "description", "outcome", "metric", "test", "validation", "own")
_LABEL_CUES = ("own", "baseline", "variant", "addition", "metric", "cost", "model_heading", "dataset_heading")


def first_word(text: str) -> str:
    return next(iter(telling(text)), "")


@TYPE.features(("rows", "columns", "rules", "unevenness", "ticks", "place"))
def form(layout: Layout) -> Sequence[float]:
    """The table's form, and its place in the paper."""
    ticks = sum(cell.text in ("✓", "✗") for row in layout.table.grid for cell in row)
    place = (layout.index + 0.5) / len(layout.prose.paper.tables)
    return layout.height, layout.width, len(layout.rules), abs(layout.unevenness), ticks, place


@TYPE.features(("of_cells", "decimal", "bold", "percentages", "quoted"))
def numerals(layout: Layout) -> Sequence[float]:
    """The shares of its numerals."""
    entries = layout.entries
    return (
        len(entries) / (layout.height * layout.width),
        share(entry.numeral.decimals > 0 for entry in entries),
        share(entry.cell.bold for entry in entries),
        share(10 < entry.numeral.number < 100 for entry in entries),
        share(layout.prose.quotes(entry.numeral) for entry in entries),
    )


@TYPE.features(("length", "citing", "different", "in_abstract", "cited", "introduced"))
def labels(layout: Layout) -> Sequence[float]:
    """Its labels, and how the paper speaks of their first words."""
    prose, firsts = layout.prose, [first_word(label.text) for label in layout.labels]
    return (
        share(len(label.text) for label in layout.labels),
        share(CITATION in label.text for label in layout.labels),
        len(set(firsts)) / max(len(firsts), 1),
        share(word in prose.in_abstract for word in firsts),
        share(word in prose.cited for word in firsts),
        share(word in prose.introduced for word in firsts),
    )


@TYPE.features(_LABEL_CUES)
def labels_say(layout: Layout) -> Sequence[float]:
    """The share of its labels with a word of some kind."""
    return [share(says(cue, label.text) for label in layout.labels) for cue in _LABEL_CUES]


@TYPE.features(_CAPTION_CUES)
def caption_says(layout: Layout) -> Sequence[float]:
    """The words of its caption."""
    return cues_in(layout.table.caption, _CAPTION_CUES)


@TYPE.features(("comparison", "ablation"))
def text_says(layout: Layout) -> Sequence[float]:
    """The words of its section's headings, and of the passages that refer to it."""
    return cues_in(" ".join((*layout.table.headings, layout.prose.about(layout.index))), ("comparison", "ablation"))


@TYPE.words
def words_about(layout: Layout) -> Iterator[str]:
    """All words of its caption, of those passages and of its header."""
    yield from pieces(layout.table.caption)
    yield from (f"passage {piece}" for piece in pieces(layout.prose.about(layout.index)))
    for row in layout.table.grid[: layout.header_rows]:
        yield from (f"head {piece}" for cell in row for piece in pieces(cell.text))
