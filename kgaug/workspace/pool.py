"""What the writer needs of a run's workers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")


class Pool(Protocol):
    def map_batches(self, step: Callable[[_Batch], _Result], batches: Iterable[_Batch]) -> Iterator[_Result]:
        """Yield the result of each batch, in order. Later batches may be taken before a result is given."""

    def stop(self) -> None:
        """Let the workers go, and their memory with them. They are started again if they are needed."""
