"""The KB's values that review has overruled. Snapshots lack them, and the KB's own files and endpoints keep them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, parse

from kgaug.workspace.decisions import Decision, Decisions
from kgaug.workspace.ledger import Ledger


def overruled(ledger: Ledger) -> frozenset[str]:
    """Return the overruled triples as N-Triples without the dot, by the decisions that the ledger has taken."""
    return overruled_by(Decisions(ledger).standing())


def overruled_by(standing: Sequence[Decision]) -> frozenset[str]:
    """A value is overruled until there is a later verdict on the fact that was chosen over it."""
    choices: list[Decision] = []
    for decision in standing:
        if decision.action in ("accept", "reject") and not decision.column:
            choices = [choice for choice in choices if not _is_on_same_fact(choice, decision)]
            if decision.overrules:
                choices.append(decision)
    return frozenset(triple for choice in choices for triple in choice.overrules)


def in_store(triples: Iterable[str], store: Store) -> list[Quad]:
    """Return those of some triples that a store has in its default graph, where the KB is."""
    return [quad for quad in _parsed(triples) if quad in store]


def hide(snapshot: Path, kb: Path, hidden: Sequence[str], to_hide: frozenset[str]) -> None:
    """Take overruled triples out of a snapshot in the making, and put back the `hidden` ones that no longer are."""
    if not hidden and not to_hide:
        return
    store = Store(snapshot)
    if restored := set(hidden) - to_hide:
        store.extend(in_store(restored, Store.read_only(str(kb))))
    for quad in _parsed(to_hide):
        store.remove(quad)
    store.flush()


def _parsed(triples: Iterable[str]) -> Iterator[Quad]:
    yield from parse("".join(f"{triple} .\n" for triple in sorted(triples)), RdfFormat.N_TRIPLES, lenient=True)


def _is_on_same_fact(a: Decision, b: Decision) -> bool:
    """A fact has another id after a new property or entity, and is then known by its cell."""
    cells = {(locator.page, locator.names, locator.label) for locator in a.cells}
    return a.fact == b.fact or any((locator.page, locator.names, locator.label) in cells for locator in b.cells)
