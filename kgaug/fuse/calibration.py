"""Bending the confidence model to one user's verdicts."""

import math
from collections.abc import Sequence

from msgspec import Struct

_PRIOR = 5.0  # about how many verdicts the shipped model is worth


class Calibration(Struct, frozen=True):
    """A line on the scale of log odds."""

    slope: float = 1.0
    shift: float = 0.0

    def apply(self, confidence: float) -> float:
        if (self.slope, self.shift) == (1, 0):
            return confidence
        return round(1 / (1 + math.exp(-self.slope * _odds(confidence) - self.shift)), 3)


def calibrate(verdicts: Sequence[tuple[float, bool]]) -> Calibration:
    """Fit the line by Newton's method, drawn toward leaving the model as it is."""
    slope, shift = 1.0, 0.0
    points = [(_odds(confidence), right) for confidence, right in verdicts]
    for _ in range(50):
        fitted = [(x, right, 1 / (1 + math.exp(-max(slope * x + shift, -30)))) for x, right in points]
        by_slope = sum((p - right) * x for x, right, p in fitted) + _PRIOR * (slope - 1)
        by_shift = sum(p - right for _, right, p in fitted) + _PRIOR * shift / 4
        a, b, c = (sum(p * (1 - p) * x**power for x, _, p in fitted) for power in (2, 1, 0))
        a, c = a + _PRIOR, c + _PRIOR / 4
        steps = (c * by_slope - b * by_shift) / (a * c - b * b), (a * by_shift - b * by_slope) / (a * c - b * b)
        damping = max(1.0, 2 * max(map(abs, steps)))
        slope, shift = max(slope - steps[0] / damping, 0.1), shift - steps[1] / damping
    return Calibration(round(slope, 3), round(shift, 3))


def _odds(probability: float) -> float:
    probability = min(max(probability, 0.001), 0.999)
    return math.log(probability / (1 - probability))
