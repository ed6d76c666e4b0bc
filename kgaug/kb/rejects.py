"""The lines of a KB that could not be read."""

from pathlib import Path

from kgaug.errors import InputError


class Rejects:
    """Counts bad lines, and writes each to a file with its place and its cause."""

    def __init__(self, path: Path) -> None:
        self._stream = path.open("w", encoding="utf-8")
        self._first = ""
        self._in_file = 0
        self.count = 0

    def add(self, file: Path, number: int, line: str, cause: str) -> None:
        self._first = self._first or f"line {number}: {cause}"
        self._in_file += 1
        self.count += 1
        self._stream.write(f"{file}\t{number}\t{cause}\t{line.rstrip()[:1000]}\n")

    def require_mostly_good(self, file: Path, good: int, finished: bool) -> None:
        """Refuse a file with more bad lines than good ones. Before its end, that takes very many."""
        if self._in_file > (good if finished else max(10 * good, 10_000)):
            raise InputError(f"{file}: most lines cannot be read, such as {self._first}")
        if finished:
            self._first, self._in_file = "", 0

    def close(self) -> None:
        self._stream.close()
