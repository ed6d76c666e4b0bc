"""How a long job tells whoever watches it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Item = TypeVar("_Item")


class Progress:
    """Tells no one. The command line has a subclass that draws bars."""

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Open a stage of `total` steps, and give the function that counts those done."""
        yield lambda _: None

    def say(self, message: str) -> None:
        """Pass on something that the user should know."""


def counted(items: Iterable[_Item], advance: Callable[[int], None]) -> Iterator[_Item]:
    """Pass items on, advancing a stage by one for each."""
    for item in items:
        yield item
        advance(1)
