"""From a fact back to the claims that support it."""

from functools import lru_cache

from kgaug.corpus.corrections import squeezed
from kgaug.fuse import Claim, Fact, Source
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.locators import CellLocator, LocatedClaims, names_of
from kgaug.workspace.pages import Pages


class Supports:
    def __init__(self, ledger: Ledger) -> None:
        self._pages = Pages(ledger)
        self.on_page = lru_cache(maxsize=64)(self._on_page)

    def numbered(self, fact: Fact, source: Source) -> list[tuple[LocatedClaims, int]]:
        """Return the claims behind one source of a fact. A retracted fact has none."""
        page = self.on_page(source.page) if fact.status != "retracted" else None
        if not page:
            return []
        return [(page, number) for number in page.behind(fact, source)]

    def claim(self, fact: Fact, source: Source) -> Claim | None:
        return next((page.claims[number] for page, number in self.numbered(fact, source)), None)

    def locators(self, fact: Fact) -> tuple[CellLocator, ...]:
        """Return where a fact is said. Where a page no longer says it, the fact's own words have to do."""
        locators: list[CellLocator] = []
        for source in fact.sources:
            if claims := self.numbered(fact, source):
                locators += (page.locator(number) for page, number in claims)
            else:
                capture = self._pages.capture(source.page)
                subject = capture.parse.name if capture else fact.subject.label
                names = names_of(fact.subject.label, fact.object_label, subject)
                locators.append(CellLocator(source.page, names, squeezed(fact.predicate.label), subject=subject))
        return tuple(dict.fromkeys(locators))

    def _on_page(self, key: str) -> LocatedClaims | None:
        article = self._pages.article(key)
        return LocatedClaims(key, article, self._pages.packed_claims(key)) if article else None
