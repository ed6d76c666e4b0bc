"""Interpretations to candidate facts. What a table means is decided by now; only its single values are still judged."""

from collections.abc import Iterator

from kgaug.corpus import Corpus, PageView
from kgaug.extract import pairs, records
from kgaug.extract.context import RegionContext
from kgaug.extract.identity import unify_entities
from kgaug.extract.model import Candidate, Datum, Place, Role

__all__ = ["Candidate", "Datum", "Place", "Role", "extract"]


def extract(page: PageView, corpus: Corpus) -> Iterator[Candidate]:
    """Yield what the tables of one page say."""
    candidates: list[Candidate] = []
    for position, reading in enumerate(page.readings):
        facts_of = pairs.facts if reading.structure.shape == "pairs" else records.facts
        for frame, interpretation in zip(reading.frames, reading.interpretations, strict=True):
            candidates += facts_of(RegionContext(page, position, frame, interpretation, corpus))
    yield from unify_entities(candidates, page, corpus)
