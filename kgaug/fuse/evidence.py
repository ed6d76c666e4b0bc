"""The decisions that a fact may rest on, and the confidence that follows from their probabilities."""

import math
from functools import cache

from kgaug import models
from kgaug.messages import phrase
from kgaug.models.trained import Trained, require_features

EVIDENCE = {
    "readable": phrase("that the table has a good reading"),
    "shape": phrase("the table's shape"),
    "cells": phrase("the roles of its rows and cells"),
    "subject": phrase("whose table it is"),
    "key": phrase("which column names the row"),
    "name": phrase("the row's name"),
    "column": phrase("what the column describes"),
    "pattern_column": phrase("what the column describes"),  # under a pattern, where a wrong role does less harm
    "property": phrase("the name of the relation"),
    "holds": phrase("that it holds without its qualifiers"),
    "value": phrase("how the value was cut from its cell"),
    "link": phrase("a link to the KB"),
    "answer": phrase("the language model's answer"),
}


class Confidence(Trained, frozen=True):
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


@cache
def shipped_confidence() -> Confidence:
    shipped: Confidence = models.load("confidence", Confidence)
    require_features("confidence", sorted(shipped.weights), sorted(EVIDENCE))
    return shipped
