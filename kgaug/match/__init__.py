"""Frames to the KB: names to entities, columns to properties, rows to a concept. Start reading at `matcher.py`."""

from kgaug.match.matcher import Match, rank
from kgaug.match.model import Alignment, Link, MatchContext, Method, Prior
from kgaug.match.subject import link_subject

__all__ = ["Alignment", "Link", "Match", "MatchContext", "Method", "Prior", "link_subject", "rank"]
