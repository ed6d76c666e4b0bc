"""Candidates are weighed against the KB into claims, and claims from all pages fuse into facts."""

from kgaug.fuse.claims import UNDONE, Claim, ReviewVerdict, judge
from kgaug.fuse.facts import THRESHOLD, Fact, Policy, Source, Status, fuse

__all__ = ["THRESHOLD", "UNDONE", "Claim", "Fact", "Policy", "ReviewVerdict", "Source", "Status", "fuse", "judge"]
