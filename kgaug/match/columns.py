"""Columns to properties: by their values, by their headers' words, and by what such entities have."""

from collections import Counter
from collections.abc import Sequence

from kgaug import models
from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.candidates import Option
from kgaug.match.model import Alignment, Context
from kgaug.tables import Frame
from kgaug.tables.shapes import shape, usual_shape
from kgaug.values import fold, name_similarity, synonyms, tokens

Linked = Sequence[tuple[int, Option]]  # the key column's links, by record
_FITS = {"time": ("time",), "number": ("number", "time"), "name": ("entity", "text"), "list": ("entity", "text")}


def align(frame: Frame, linked: Linked, kb: KnowledgeBase, context: Context) -> dict[int, Alignment]:
    """Give each column its likeliest property, and each property to one column at most."""
    model = models.load("columns", models.Forest)
    ranked = sorted(
        (
            (model.predict(seen)["yes"], -column, iri, seen["agreeing"] > 0)
            for column in range(len(frame.headers))
            for iri, seen in describe(frame, column, linked, kb).items()
        ),
        reverse=True,
    )
    found: dict[int, Alignment] = {}
    for score, column, iri, by_values in ranked:
        if score >= 0.35 and -column not in found and all(each.iri != iri for each in found.values()):
            found[-column] = Alignment(iri, score, "values" if by_values else "header")
    return found | given(frame, context.overrides, "user")


def align_by_values(frame: Frame, linked: Linked, context: Context) -> dict[int, Alignment]:
    """Give each column the property with the highest summed similarity, as T2K does."""
    found = {}
    for column in range(len(frame.headers)):
        votes = _votes(column, linked)
        best = max(sorted(votes), key=votes.__getitem__, default=None)
        if best and votes[best] >= 0.1 * len(linked):
            found[column] = Alignment(best, min(votes[best] / len(linked), 1.0), "values")
    return found | given(frame, context.prior.properties, "cluster") | given(frame, context.overrides, "user")


def given(frame: Frame, properties: dict[str, str], by: str) -> dict[int, Alignment]:
    named = ((column, properties.get(fold(header.name))) for column, header in enumerate(frame.headers))
    return {column: Alignment(iri, 1.0, by) for column, iri in named if iri and column != frame.key}  # type: ignore[arg-type]


def describe(frame: Frame, column: int, linked: Linked, kb: KnowledgeBase) -> dict[str, dict[str, float]]:
    """Return the features of each property that a column might be."""
    cells, header = frame.column(column), frame.headers[column]
    filled = [(record, option) for record, option in linked if shape(cells[record].text) != "empty"]
    if column == frame.key or not filled:
        return {}
    entities: list[Entity] = [option.entity for _, option in filled]
    votes = _votes(column, filled)
    exact = _votes(column, filled, least=1.0)
    having = Counter(iri for entity in entities for iri in entity.values)
    named = kb.properties.named(header.name)[:3] if header.name else []
    worded = {iri: _wording(header.name, kb.properties.label(iri)) for iri in {*having, *named}}
    choices = sorted(iri for iri in worded if iri in votes or worded[iri] > 0.3 or iri in named)
    usual = usual_shape(cells[:50])[0]
    best_votes, best_words = max(votes.values(), default=0.0), max(worded.values(), default=0.0)
    return {
        iri: {
            "agreeing": votes[iri] / len(filled),
            "agreeing_exactly": exact[iri] / len(filled),
            "agreeing_where_known": votes[iri] / (having[iri] + 1),
            "agreeing_rows": votes[iri],
            "of_best_agreeing": votes[iri] / best_votes if best_votes else 1.0,
            "known": having[iri] / len(filled),
            "wording": worded[iri],
            "behind_best_wording": best_words - worded[iri],
            "named": iri in named,
            "has_header": bool(header.name),
            "fits_range": kb.properties.usage(iri).holds in _FITS.get(usual, ("text",)),
            "figures": usual in ("time", "number"),
            "of_most_used": kb.properties.uses(iri) / max(kb.properties.uses(each) + 1 for each in choices),
            "variety": len({cell.text for cell in cells}) / len(cells),
            "rows": len(filled),
        }
        for iri in choices
    }


def _votes(column: int, linked: Linked, least: float = 0.0) -> Counter[str]:
    votes: Counter[str] = Counter()
    for _, option in linked:
        for (other, iri, forward), score in option.agreements.items():
            if other == column and forward and score >= least:
                votes[iri] += score  # type: ignore[assignment]
    return votes


def _wording(header: str, label: str) -> float:
    """Score how alike a header and a property's name are, by synonyms and by words."""
    label = label.partition(" (")[0]
    if fold(label) in synonyms(header):
        return 1.0 if fold(label) else 0.0
    own, other = ([fold(word) for word in tokens(text)] for text in (header, label))
    shared = sum(
        any(a == b or name_similarity(a, b) > 0.8 or (len(a) > 3 and a[:5] == b[:5]) for b in other) for a in own
    )
    return 1.8 * shared / (len(own) + len(other)) if own and other else 0.0
