"""Frames to the KB: names to entities, columns to properties, rows to a concept."""

from kgaug.match.model import Alignment, Link, Match, MatchContext, Method, Prior
from kgaug.match.subject import link_subject
from kgaug.match.t2k import match

__all__ = ["Alignment", "Link", "Match", "MatchContext", "Method", "Prior", "link_subject", "match"]
