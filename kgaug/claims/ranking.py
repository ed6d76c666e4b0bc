"""Weighs a statement's programs, and gathers the evidence from which its probability is judged."""

import math
from collections.abc import Collection, Sequence

from msgspec import Struct

from kgaug.claims.features import Describer, shape_of
from kgaug.claims.programs import Step
from kgaug.claims.statement import Statement
from kgaug.models import Forest

_FAMILIES = ("exists", "none", "count", "is", "hop", "and", "all", "only", "sum", "average", "values")
_HEAVY_CUES = ("more", "less", "higher", "lower", "later", "earlier", "most", "least", "highest", "lowest", "same")
_FLOOR = 1e-4


class Ranker(Struct, frozen=True):
    """A log-linear model over programs, and trees that turn its choice into a probability."""

    weights: dict[str, float]
    ordinary: dict[str, int]  # words that statements often use without quoting the table, and of how many tables
    judge: Forest


class Rated(Struct, frozen=True, array_like=True):
    """A program, reduced to what the judge asks of it."""

    true: bool
    shape: str
    traits: tuple[float, ...]


TRAITS = ("values", "weak values", "columns", "columns by strays", "triggers", "denials", "filters", "loose", "absent")


def shares(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]


def rate(program: Step, describer: Describer) -> Rated:
    """Count what a program leaves unexplained, and how firmly it is linked."""
    slots, mentions, cues = describer.unexplained(program)
    conditions, strays = program.conditions(), describer.statement.strays
    traits = (
        sum(slot.weight for slot in slots if slot.weight > 0.6),
        sum(slot.weight <= 0.6 for slot in slots),
        sum(mention.fit == "full" for mention in mentions),
        sum(any(-2 <= n - each.start <= each.end - each.start + 2 for n in strays) for each in mentions),
        sum(cue.kind in _HEAVY_CUES and not cue.quoted for cue in cues),
        sum(cue.kind == "not" and not cue.quoted for cue in cues),
        len(conditions),
        sum(each.how == "part" or each.slots[0].guessed for each in conditions),
        sum(each.how == "absent" for each in conditions),
    )
    return Rated(program.value, shape_of(program), traits)


def stray_words(statement: Statement) -> list[tuple[str, bool]]:
    """Return each unlinked word, and whether it touches a partly linked name, as a wrong surname would."""
    edges = {n for slot in statement.slots if slot.fit == "part" for n in (slot.start - 1, slot.end)}
    return [(statement.key_at(n), n in edges) for n in statement.strays]


def outline(statement: Statement) -> dict[str, float]:
    slots = statement.slots
    return {
        "slots": len(slots),
        "firm slots": sum(slot.weight > 1 for slot in slots),
        "unseen slots": sum(not slot.hits and slot.form != "date" for slot in slots),
        "numbers": sum(bool(slot.number) for slot in slots),
        "mentions": len({mention.start for mention in statement.mentions if mention.fit == "full"}),
        "cues": sum(not cue.quoted for cue in statement.cues),
        "rows": statement.sheet.size,
    }


def evidence(
    rated: Sequence[tuple[float, Rated]],
    strays: Sequence[tuple[str, bool]],
    ordinary: Collection[str],
) -> dict[str, float]:
    """Describe a ranking, given each program's share. What they leave is the share of "none of these"."""
    rated = sorted(rated, key=lambda each: -each[0])
    true, false = (sum(share for share, each in rated if each.true == result) for result in (True, False))
    nothing = max(1 - true - false, 0.0)
    found = {
        "odds": math.log((true + nothing / 2 + _FLOOR) / (false + nothing / 2 + _FLOOR)),
        "true": true,
        "false": false,
        "nothing": nothing,
        "strays": len(strays),
        "rare strays": sum(word not in ordinary for word, _ in strays),
        "touching strays": sum(touching and word not in ordinary for word, touching in strays),
    }
    best = rated[0][1]
    found |= {f"best {name}": float(best.shape.split()[0] == name) for name in _FAMILIES}
    found |= {"best bound": float(best.shape.endswith("bound"))}
    found |= {f"best {name}": value for name, value in zip(TRAITS, best.traits, strict=True)}
    for result in (True, False):
        share, traits = next(((share, each.traits) for share, each in rated if each.true == result), (0.0, None))
        found[f"{result} share"] = share
        found |= {f"{result} {name}": traits[n] if traits else -1 for n, name in enumerate(TRAITS)}
    return found
