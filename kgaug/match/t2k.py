"""The T2K loop: candidates weigh concepts and properties, and those weigh the candidates, until nothing changes."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from operator import mul

from kgaug import models
from kgaug.kb import KnowledgeBase
from kgaug.match import columns
from kgaug.match.candidates import Mention, Option, mentions
from kgaug.match.evidence import describe_column, describe_names, reasons, support_of
from kgaug.match.hypernym import column_concept, common_hypernym, most_frequent
from kgaug.match.model import Link, Match, MatchContext, Method
from kgaug.match.rows import compare_rows
from kgaug.match.senses import Choice, fitting_sense, is_variant, without_doubles
from kgaug.tables import Frame

_ROUNDS = 4
_TIE = 0.05  # two candidates this close cannot be told apart
_FINALISTS = 3
_CORNERED = 0.9
_UNCOVERED = 0.1  # the share of a column's names that its concept may lack
_FEWEST_NAMES = 3  # that are no coincidence
_LIKELY = 0.45
# What each kind of evidence is worth while the loop runs. The last word is the trained model's.
_WORTH = {
    "similarity": 8.0,
    "by_label": 0.5,
    "sense_in_note": 2.0,
    "sense_in_row": 1.0,
    "sense_around": 0.7,
    "concept_named": 0.4,
    "page_related": 2.0,
    "popularity": 0.25,
    "facts": 0.1,
    "concept_share": 1.5,
    "under_hypernym": 1.0,
    "kinship": 1.5,
    "agreement": 3.0,
    "contradiction": -1.0,
}
_NOBODY = 7.5  # the worth of linking to nothing


def match(frame: Frame, kb: KnowledgeBase, context: MatchContext, method: Method = "default") -> Match:
    """Link a frame's names to entities, its columns to properties, and its rows to a concept."""
    chosen = []
    for column, names in enumerate(weigh(frame, kb, context, method)):
        chosen.append(_by_model(names, frame, column, context) if method == "default" else _by_similarity(names))
    links = {
        (mention.record, column, mention.name): Link(option.entity.iri, score, reasons(option))
        for column, choices in enumerate(chosen)
        for mention, option, score in choices
    }
    typed = ([option.entity.concepts for _, option, _ in choices] for choices in chosen)
    concepts = {column: found for column, rows in enumerate(typed) if (found := column_concept(rows, kb.concepts))}
    if frame.key is None:
        return Match(links, concepts)
    linked = [(mention.record, option) for mention, option, _ in chosen[frame.key]]
    if method == "default":
        properties = columns.align(frame, linked, kb, context)
    else:
        properties = columns.align_by_values(frame, linked, context)
    concept = concepts.get(frame.key) if _describes_rows(frame, chosen[frame.key]) else None
    fitting = sum(concept in kb.concepts.closure(option.entity.concepts) for _, option in linked)
    return Match(
        links, concepts, frame.key, properties, concept, fitting >= max(3, 0.9 * len(linked), 0.5 * len(frame.records))
    )


def weigh(frame: Frame, kb: KnowledgeBase, context: MatchContext, method: Method = "default") -> list[list[Mention]]:
    """Return each column's names, with their candidates described and the weightiest first."""
    found = [mentions(frame, column, kb, context) for column in range(len(frame.headers))]
    for mention in found[frame.key or 0] if context.required else ():
        mention.options = _within(mention.options, context.required, kb)
    compare_rows(frame, found)
    for column, names in enumerate(found):
        if any(mention.options for mention in names):
            describe_names(names, frame, column, kb, context)
            _iterate(names, kb, method, context.prior.concept if column == frame.key else None)
    return found


def rank(frame: Frame, kb: KnowledgeBase, context: MatchContext) -> dict[int, list[tuple[Link, bool]]]:
    """Score every candidate of each record's key, the best first, and tell which one `match` would take."""
    found, model = weigh(frame, kb, context)[frame.key or 0], models.load("links", models.Forest)
    chosen = {id(option) for _, option, _ in _by_model(found, frame, frame.key or 0, context)}
    alone = Counter(mention.record for mention in found)
    ranked: dict[int, list[tuple[Link, bool]]] = {}
    for mention in found:
        for option in mention.options:
            link = Link(option.entity.iri, model.predict(option.features)["yes"], reasons(option))
            ranked.setdefault(mention.record, []).append((link, id(option) in chosen and alone[mention.record] == 1))
    return {record: sorted(links, key=lambda pair: (not pair[1], -pair[0].score)) for record, links in ranked.items()}


def finalists(mention: Mention) -> list[Option]:
    """Return the candidates that are worth the model's time."""
    return [each for each in mention.options[:_FINALISTS] if each.features["margin"] > -2 and not _is_guess(each)]


def _iterate(found: Sequence[Mention], kb: KnowledgeBase, method: Method, given: str | None) -> None:
    named = [mention for mention in found if mention.options]
    voters = {each.name: (method == "default" and _borne_out(each)) or each.options for each in named}
    rows = [[concept for option in options for concept in option.entity.concepts] for options in voters.values()]
    concept = given or (most_frequent(rows) if method in ("t2k", "t2k+m") else common_hypernym(rows, kb.concepts))
    if method != "default" and concept:
        for mention in named:
            mention.options = _within(mention.options, [concept], kb)
        named = [mention for mention in named if mention.options]
    _reweigh(named, method)
    for _ in range(_ROUNDS):
        leaders = [mention.options[0] for mention in named]
        describe_column(named, support_of(named), concept, kb)
        _reweigh(named, method)
        if all(mention.options[0] is leader for mention, leader in zip(named, leaders, strict=True)):
            break


def _borne_out(mention: Mention) -> list[Option]:
    """Return the candidates that the rest of the row speaks for. If there are any, their namesakes have no vote."""
    return [each for each in mention.options if 1.0 in each.agreements.values()]


def _within(options: Sequence[Option], concepts: Sequence[str], kb: KnowledgeBase) -> list[Option]:
    return [each for each in options if not kb.concepts.closure(each.entity.concepts).isdisjoint(concepts)]


def _reweigh(named: Sequence[Mention], method: Method) -> None:
    worth = _WORTH if method == "default" else {name: _WORTH[name] for name in ("similarity", "agreement")}
    for mention in named:
        for option in mention.options:
            seen = option.features
            seen["worth"] = sum(map(mul, worth.values(), map(seen.get, worth, repeat(0.0)))) - _NOBODY
        mention.options.sort(key=lambda option: -option.features["worth"])
        scores = [option.features["worth"] for option in mention.options]
        top = max(scores[0], 0.0)
        total = math.exp(-top) + sum(math.exp(score - top) for score in scores)
        for place, option in enumerate(mention.options):
            option.weight = math.exp(scores[place] - top) / total
            rival = scores[0] if place else scores[1] if len(scores) > 1 else -3.0
            option.features |= {"weight": option.weight, "margin": scores[place] - rival}


def _by_model(found: Sequence[Mention], frame: Frame, column: int, context: MatchContext) -> list[Choice]:
    model, chosen = models.load("links", models.Forest), []
    for mention in found:
        possible = [each for each in finalists(mention) if not _is_other_model(each, mention)]
        scored = [(0.99 if each.pointed else model.predict(each.features)["yes"], each) for each in possible]
        if not scored:
            continue
        score, best = max(scored, key=lambda pair: pair[0])
        if _is_cornered(best, mention):
            score = max(score, _CORNERED)
        fitting = fitting_sense(best, mention, context.subject_name)
        if score >= _LIKELY and (fitting is not best or not _is_tied(best, mention)):
            chosen.append(Choice(mention, fitting, score))
    return without_doubles(chosen, found, frame, column)


def _by_similarity(found: Sequence[Mention]) -> list[Choice]:
    leaders = ((mention, mention.options[0]) for mention in found if mention.options)
    return [Choice(mention, best, best.weight) for mention, best in leaders if best.similarity >= 0.85]


def _is_cornered(best: Option, mention: Mention) -> bool:
    """Tell whether a specific concept covers a column's names, and only this candidate of the name.

    One name, or a few among many, may be uncovered, so that a row which the KB lacks does not unlink the others.
    """
    seen = best.features
    names = round(math.exp(seen["names"]))
    covered = round(seen["hypernym_cover"] * names)
    is_rare = covered > 1 and names - covered <= max(1, _UNCOVERED * names) and seen["hypernym_rarity"] > 1
    is_whole = covered == names >= _FEWEST_NAMES and best.is_instance  # in a KB of one sort of thing, nothing is rare
    common = is_rare or is_whole
    alone = [each for each in mention.options if each.features["under_hypernym"]] == [best]
    return common and alone and best.via == "label" and not seen["contradiction"] and not seen["has_sense"]


def _is_guess(option: Option) -> bool:
    """One Chinese character changes the meaning, as from 体育馆 to 体育场, so a near name needs its row's support."""
    return option.via == "near" and bool(option.features["chinese"]) and not option.features["agreeing_columns"]


def _is_other_model(option: Option, mention: Mention) -> bool:
    return option.via in ("near", "part") and is_variant(mention.name, option.spelling)


def _is_tied(best: Option, mention: Mention) -> bool:
    return any(
        abs(each.features["worth"] - best.features["worth"]) < _TIE for each in mention.options if each is not best
    )


def _describes_rows(frame: Frame, chosen: Sequence[Choice]) -> bool:
    """Tell a table about the KB's entities from one with a few names that the KB happens to have."""
    typed = {option.entity.iri for _, option, _ in chosen if option.entity.concepts}
    names = {cell.text for cell in frame.column(frame.key or 0) if cell.text}
    return len(typed) >= min(3, len(names)) and len(typed) >= min(0.2 * len(names), 20)
