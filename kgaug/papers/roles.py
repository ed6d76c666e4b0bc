"""Steps 1 and 2: the type of each table, and the role of each label in it."""

import math
from collections import Counter
from collections.abc import Collection, Iterable

from msgspec import Struct

from kgaug.models import Forest
from kgaug.papers import words
from kgaug.papers.layout import Layout
from kgaug.papers.model import CITATION
from kgaug.papers.prose import Prose, query_of
from kgaug.tables import Cell

ROLES = ("dataset", "metric", "own", "cited", "other")
_CAPTION_CUES = ("comparison", "ablation", "description", "outcome", "metric", "test", "validation", "own")
_LABEL_CUES = (
    *("own", "baseline", "bound", "variant", "addition", "metric", "cost", "average", "test", "validation"),
    *("rate", "lower_is_better"),
)

Odds = dict[str, float]  # a probability for each type or role


class Sample(Struct, frozen=True):
    """What a classifier sees of a table or a label."""

    words: set[str]
    features: dict[str, float]


class Classifier(Struct, frozen=True):
    """A linear model of words, whose scores join the other features in boosted trees."""

    weights: dict[str, list[float]]  # of a word, for each of the forest's labels in alphabetical order
    forest: Forest

    def predict(self, sample: Sample) -> Odds:
        return self.forest.predict(sample.features | word_scores(self.weights, self.forest.trees, sample.words))


def word_scores(weights: dict[str, list[float]], labels: Collection[str], found: set[str]) -> dict[str, float]:
    known = [weights[word] for word in sorted(found & weights.keys())]
    scale = math.sqrt(len(found) or 1)
    return {f"words of {label}": sum(each[n] for each in known) / scale for n, label in enumerate(sorted(labels))}


def table_sample(layout: Layout, prose: Prose) -> Sample:
    table, labels, entries = layout.table, layout.labels, layout.entries
    about, headings = prose.about(layout.index), " ".join(table.headings)
    head = " ".join(cell.text for cell in labels if cell.row < layout.header_rows)
    features = {
        "rows": layout.height,
        "columns": layout.width,
        "scores": len(entries) / (layout.height * layout.width),
        "decimal scores": _share(entry.score.decimals > 0 for entry in entries),
        "bold scores": _share(entry.cell.bold for entry in entries),
        "percentages": _share(10 < entry.score.number < 100 for entry in entries),
        "citations": sum(CITATION in cell.text for cell in labels),
        "cited labels": _share(CITATION in cell.text for cell in labels),
        "ticks": sum(cell.text in ("✓", "✗") for row in table.grid for cell in row),
        "label length": sum(len(cell.text) for cell in labels) / max(len(labels), 1),
        "repeated first words": 1 - len({_first_word(cell.text) for cell in labels}) / max(len(labels), 1),
        "position": (layout.index + 0.5) / len(prose.paper.tables),
        "rules": len(layout.rules),
        "unevenness": abs(layout.unevenness),
        "quoted scores": _share(
            entry.score.telling and float(entry.score.number) in prose.numbers for entry in entries
        ),
        "labels in abstract": _share(_first_word(cell.text) in prose.abstract for cell in labels),
        "labels cited in text": _share(prose.cited[_first_word(cell.text)] > 0 for cell in labels),
        "labels introduced": _share(prose.introduced[_first_word(cell.text)] > 0 for cell in labels),
        "model heading": words.has("model_heading", head),
        "dataset heading": words.has("dataset_heading", head),
        **{f"labels: {cue}": _share(words.has(cue, cell.text) for cell in labels) for cue in _LABEL_CUES},
        **{f"caption: {cue}": words.has(cue, table.caption) for cue in _CAPTION_CUES},
        **{f"passages: {cue}": words.has(cue, about) for cue in ("comparison", "ablation", "description")},
        **{f"headings: {cue}": words.has(cue, headings) for cue in ("comparison", "ablation", "outcome")},
    }
    found = {*words.tokens(table.caption), *(f"head {token}" for token in words.tokens(head))}
    return Sample(found | {f"passage {token}" for token in words.tokens(about)}, features)


def label_samples(layout: Layout, prose: Prose) -> list[Sample]:
    """Describe each label of a table."""
    grid, labels = layout.table.grid, layout.labels
    lines: dict[tuple[str, int], list[Cell]] = {}
    for cell in labels:
        lines.setdefault(("row", cell.row), []).append(cell)
        lines.setdefault(("column", cell.column), []).append(cell)
    shared = {line: _line_features(line[0], cells) for line, cells in lines.items()}
    last_rule = max(layout.rules, default=0)
    repeats, firsts = Counter(cell.text for cell in labels), Counter(_first_word(cell.text) for cell in labels)
    own_firsts = {_first_word(cell.text) for cell in labels if words.has("own", cell.text)}
    tops = {column: max(entry.score.number for entry in entries) for column, entries in layout.columns.items()}
    samples = []
    for cell in labels:
        row, column = layout.rows.get(cell.row, []), layout.columns.get((cell.column, 0), [])
        features = {
            "row": cell.row,
            "column": cell.column,
            "rows below": layout.height - 1 - cell.row,
            "columns after": layout.width - 1 - cell.column,
            "depth": cell.row / layout.height,
            "header": cell.row < layout.header_rows,
            "header rows below": layout.header_rows - 1 - cell.row,
            "last block": cell.row >= last_rule > layout.header_rows,
            "bold": cell.bold,
            "span": sum(each.origin == cell.origin for each in grid[cell.row]),
            "row scores": len(row) / layout.width,
            "column scores": len(column) / layout.height,
            "row bold": _share(entry.cell.bold for entry in row),
            "column bold": _share(entry.cell.bold for entry in column),
            "under models": words.has("model_heading", grid[0][cell.column].text),
            "under datasets": words.has("dataset_heading", grid[0][cell.column].text),
            "after models": words.has("model_heading", grid[cell.row][0].text),
            "repeats": repeats[cell.text],
            "same first word": firsts[_first_word(cell.text)],
            "first word of own": _first_word(cell.text) in own_firsts,
            "labels before": sum(each.column < cell.column for each in lines["row", cell.row][:20]),
            "header rows": layout.header_rows,
            "unevenness": layout.unevenness,
            "row wins": _share(entry.score.number == tops[entry.cell.column, entry.score.part] for entry in row),
            "in caption": _share(token in layout.table.caption.lower() for token in query_of(cell.text)),
        }
        features |= shared["row", cell.row] | shared["column", cell.column] | name_features(cell.text, prose)
        samples.append(Sample(prose.masked_words(cell.text), features))
    return samples


def name_features(text: str, prose: Prose) -> dict[str, float]:
    """Describe a label by its form and by how the paper speaks of it, never by its name."""
    tokens = [token for token in query_of(text) if token.isalpha()]
    first, counts = (*tokens, "")[0], [prose.frequency(token) for token in tokens] or [0]
    return {
        "length": len(text),
        "capitals": _share(map(str.isupper, text)),
        "digits": _share(map(str.isdigit, text)),
        "citation": CITATION in text,
        "unit": any(mark in text for mark in "%↑↓@"),
        "is model heading": words.has("model_heading", text),
        "is dataset heading": words.has("dataset_heading", text),
        "in title": _share(token in prose.title for token in tokens),
        "in abstract": _share(token in prose.abstract for token in tokens),
        "first in abstract": first in prose.abstract,
        "first mentions": counts[0],
        "fewest mentions": min(counts),
        "most mentions": max(counts),
        "introduced": max((prose.introduced[token] / (prose.frequency(token) + 3) for token in tokens), default=0),
        "first introduced": prose.introduced[first],
        "in captions": _share(token in prose.captions for token in tokens),
        "tested on": max((prose.tested_on[token] / (prose.frequency(token) + 3) for token in tokens), default=0),
        "words": len(text.split()),
        "first cited": prose.cited[first] / (counts[0] + 1),
        **{f"cue: {cue}": words.has(cue, text) for cue in _LABEL_CUES},
    }


def _first_word(text: str) -> str:
    return next(iter(query_of(text)), "")


def _line_features(line: str, cells: list[Cell]) -> dict[str, float]:
    shares = {cue: _share(words.has(cue, cell.text) for cell in cells) for cue in ("own", "metric", "baseline")}
    shares["citation"] = _share(CITATION in cell.text for cell in cells)
    return {f"{line}: {name}": share for name, share in shares.items()} | {f"{line}: labels": len(cells)}


def _share(flags: Iterable[bool]) -> float:
    listed = list(flags)
    return sum(listed) / len(listed) if listed else 0.0
