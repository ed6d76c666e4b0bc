"""Candidates are weighed against the KB into claims, and claims from all pages fuse into facts."""

from kgaug.fuse.claims import UNDONE, Claim, ReviewVerdict, judge
from kgaug.fuse.facts import THRESHOLD, Fact, Policy, Source, Status, fuse, source_of

__all__ = [
    "THRESHOLD",
    "UNDONE",
    "Claim",
    "Fact",
    "Policy",
    "ReviewVerdict",
    "Source",
    "Status",
    "fuse",
    "judge",
    "source_of",
]
