"""Columns to properties: by their values, by their headers' words, and by what such entities have."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from kgaug import models
from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.candidates import Option
from kgaug.match.model import Alignment, MatchContext
from kgaug.match.rows import RESCALED
from kgaug.match.sssom import refusal
from kgaug.tables import Frame
from kgaug.tables.shapes import shape, usual_shape
from kgaug.values import Number, Text, fold, name_similarity, parse, synonyms, tokens, width

Linked = Sequence[tuple[int, Option]]  # the key column's links, by record
_LIKELY = 0.25
_SAMPLE = 20
_FITS = {"time": ("time",), "number": ("number", "time"), "name": ("entity", "text"), "list": ("entity", "text")}


def align(frame: Frame, linked: Linked, kb: KnowledgeBase, context: MatchContext) -> dict[int, Alignment]:
    """Give each column its likeliest property."""
    model = models.load("columns", models.Forest)
    found = {}
    for column, header in enumerate(frame.headers):
        if context.overrides.get(fold(header.name)) == "":  # the user says that the KB has no property for it
            continue
        described = describe(frame, column, linked, kb)
        allowed = (iri for iri in described if refusal(fold(header.name), iri) not in context.overrides)
        scores = {iri: max(model.predict(described[iri])["yes"], _floor(described[iri])) for iri in allowed}
        if (best := max(scores, key=scores.__getitem__, default=None)) and scores[best] >= _LIKELY:
            seen = described[best]
            by_values, to_scale = seen["agreeing_where_known"] > 0.3, seen["agreeing_to_scale"] > 0.3
            found[column] = Alignment(best, scores[best], "values" if by_values else "header", to_scale)
    return found | given(frame, context.overrides, "user")


def _floor(seen: dict[str, float]) -> float:
    """A column whose header and values both say a property is that property, though the gold data often disagrees."""
    return 0.7 if seen["wording"] == 1 and seen["agreeing_where_known"] > 0.4 and seen["agreeing_rows"] > 2 else 0.0


def align_by_values(frame: Frame, linked: Linked, context: MatchContext) -> dict[int, Alignment]:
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
    exact = _votes(column, filled, least=RESCALED + 0.01)
    having = Counter(iri for entity in entities for iri in entity.values)
    named = kb.properties.named(header.name)[:3] if header.name else []
    common = Counter(concept for entity in entities[:50] for concept in kb.concepts.closure(entity.concepts))
    shared = [concept for concept, count in common.items() if count * 2 > min(len(entities), 50)]
    declared = {iri for concept in shared for iri in kb.properties.of_domain(concept)}
    worded = {iri: _wording(header.name, kb.properties.label(iri)) for iri in {*having, *named, *declared}}
    resembling = _resemblance([(cells[record].text, option.entity) for record, option in filled[:_SAMPLE]])
    choices = sorted(
        iri for iri in worded if iri in votes or worded[iri] > 0.3 or resembling[iri] > 0.2 or iri in named
    )
    usual = usual_shape(cells[:50])[0]
    best_votes = max(votes.values(), default=0.0)
    described: dict[str, dict[str, float]] = {
        iri: {
            "agreeing": votes[iri] / len(filled),
            "agreeing_to_scale": exact[iri] / (having[iri] + 1),
            "agreeing_where_known": votes[iri] / (having[iri] + 1),
            "agreeing_rows": votes[iri],
            "of_best_agreeing": votes[iri] / best_votes if best_votes else 1.0,
            "resembling": resembling[iri],
            "behind_best_resembling": max(resembling.values(), default=0.0) - resembling[iri],
            "used": kb.properties.uses(iri) > 0,
            "counting": header.says("ordinal_header"),
            "has_time_header": header.expect == "date",
            "known": having[iri] / len(filled),
            "wording": worded[iri],
            "worded_and_agreeing": worded[iri] * min(2 * votes[iri] / (having[iri] + 1), 1),
            "worded_and_known": worded[iri] * min(3 * having[iri] / len(filled), 1),
            "named": iri in named,
            "in_domain": iri in declared,
            "has_header": bool(header.name),
            "fits_range": kb.properties.usage(iri).holds in _FITS.get(usual, ("text",)),
            "figures": usual in ("time", "number"),
            "of_most_used": kb.properties.uses(iri) / max(kb.properties.uses(each) + 1 for each in choices),
            "variety": len({cell.text for cell in cells}) / len(cells),
            "rows": len(filled),
        }
        for iri in choices
    }
    _note_leads(described.values(), ("agreeing_where_known", "wording", "worded_and_agreeing", "worded_and_known"))
    return described


def _note_leads(rivals: Collection[dict[str, float]], names: Iterable[str]) -> None:
    """Add how far each rival is ahead of the best other one, in some of their features."""
    for name in names:
        *_, second, first = sorted([0.0, 0.0, *(seen[name] for seen in rivals)])
        for seen in rivals:
            seen["lead_in_" + name] = seen[name] - (second if seen[name] == first else first)


def _votes(column: int, linked: Linked, least: float = 0.0) -> Counter[str]:
    votes: Counter[str] = Counter()
    for _, option in linked:
        for (other, iri, forward), score in option.agreements.items():
            if other == column and forward and score >= least:
                votes[iri] += score  # type: ignore[assignment]
    return votes


def _resemblance(rows: Sequence[tuple[str, Entity]]) -> Counter[str]:
    """For each property, the share of cells that have a word of its value, or a figure within a quarter of it."""
    found: Counter[str] = Counter()
    for text, entity in rows:
        own = {word.casefold() for word in tokens(text[:100]) if width(word) > 2 and not word.isdigit()}
        alike = {
            iri
            for iri, values in (entity.values.items() if own else ())
            for value in values[:5]
            if isinstance(value, Text) and not own.isdisjoint(tokens(value.text[:100].casefold()))
        }
        if isinstance(figure := parse(text), Number):
            alike |= {iri for iri, amount in entity.numbers if abs(amount - float(figure.amount)) * 4 < abs(amount)}
        found.update(dict.fromkeys(alike, 1 / len(rows)))
    return found


@lru_cache(maxsize=2**16)
def _wording(header: str, label: str) -> float:
    """Score how alike a header and a property's name are, by synonyms and by words."""
    label = label.partition(" (")[0]
    if fold(label) in synonyms(header):
        return 1.0 if fold(label) else 0.0
    own, other = ([fold(word) for word in tokens(text)] for text in (header, label))
    if len(other) > 2 and (initials := "".join(word[:1] for word in other)) in own:  # GDP
        other = [initials]
    shared = sum(
        any(b in synonyms(a) or name_similarity(a, b) > 0.8 or (len(a) > 2 and b.startswith(a[:5])) for b in other)
        for a in own
    )
    return 1.8 * shared / (len(own) + len(other)) if own and other else 0.0
