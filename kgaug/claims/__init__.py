"""Statements checked against tables: each is linked to a table, read as programs, and judged by the likeliest."""

from kgaug.claims.checking import Checker
from kgaug.claims.shelf import Shelf, Source, sources_of
from kgaug.claims.space import Limits
from kgaug.claims.verdicts import Claim, Explanation, Method, Verdict

__all__ = ["Checker", "Claim", "Explanation", "Limits", "Method", "Shelf", "Source", "Verdict", "sources_of"]
