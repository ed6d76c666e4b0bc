"""Notes the names that are looked up while a page is read, so that a changed KB can be asked for them again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Lookups = dict[tuple[str, str], Any]  # what was found, by the search that was used and by the name

_Hits = TypeVar("_Hits")
_NOTED: ContextVar[Lookups | None] = ContextVar("lookups", default=None)


@contextmanager
def noting_lookups() -> Iterator[Lookups]:
    lookups: Lookups = {}
    token = _NOTED.set(lookups)
    try:
        yield lookups
    finally:
        _NOTED.reset(token)


def noted(kind: str, search: Callable[[str], _Hits]) -> Callable[[str], _Hits]:
    """Return a search whose uses are noted, also those that its cache answers."""

    def look_up(name: str) -> _Hits:
        hits, lookups = search(name), _NOTED.get()
        if lookups is not None:
            lookups[kind, name] = hits
        return hits

    return look_up
