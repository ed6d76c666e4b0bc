"""Telling what kgaug itself wrote. Were it read as a page, kgaug's facts would become evidence for themselves."""

import re

_START = 1024  # bytes within which each of the openings stands
_OPENINGS = (
    rb"<!DOCTYPE html>.{,200}<title>kgaug \xc2\xb7 ",  # a report, or a saved review page
    rb"id\W+status\W+confidence\W+asserted\W",  # facts, as CSV
    rb"correct\W+subject\W+property\W+object\W+qualifiers\W",  # a sample to judge
    rb"(?:#[^\n]*\n)*#\s*mapping_set_id:",  # SSSOM
    rb'\{"id": ?"\w+", ?"status": ?"\w+", ?"confidence":',  # a fact
    rb'\{"id": ?\d+, ?"started":',  # a run
    rb'\{"action": ?"\w+", ?"author":',  # a decision
    rb'\{"file": ?"[^"]*", ?"table": ?\w+, ?"kind":',  # how a table was read
)
_OWN = re.compile(b"|".join(_OPENINGS), re.DOTALL)


def is_own(content: bytes) -> bool:
    """Tell whether a file, or a line of JSON Lines, starts as one of kgaug's outputs does."""
    return _OWN.match(content[:_START].lstrip(b'\xef\xbb\xbf" \r\n')) is not None
