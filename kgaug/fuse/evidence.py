"""The decisions that a fact may rest on, and the confidence that follows from their probabilities."""

import math

from msgspec import Struct

from kgaug import models

EVIDENCE = {
    "shape": "the table's shape",
    "cells": "the roles of its rows and cells",
    "subject": "whose table it is",
    "key": "which column names the row",
    "name": "the row's name",
    "column": "what the column describes",
    "property": "the name of the relation",
    "holds": "that it holds without its qualifiers",
    "value": "how the value was cut from its cell",
    "link": "a link to the KB",
}


class Confidence(Struct, frozen=True):
    """A product of the decisions' probabilities.

    Decisions err together, and some errors leave a fact true, so each counts with a weight that is fitted out of fold.
    """

    ceiling: float  # the confidence of a fact whose every decision is certain
    weights: dict[str, float]

    def factors(self, evidence: dict[str, float]) -> dict[str, float]:
        """Return what each decision multiplies the confidence by."""
        return {
            name: probability ** self.weights[name] for name, probability in evidence.items() if name in self.weights
        }

    def of(self, evidence: dict[str, float]) -> float:
        return round(self.ceiling * math.prod(self.factors(evidence).values()), 3)


def shipped_confidence() -> Confidence:
    shipped: Confidence = models.load("confidence", Confidence)
    return shipped
