"""The files that kgaug writes: no output overwrites an input, and none is read back as one."""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from kgaug.errors import UsageError
from kgaug.kb.load import holds_kb
from kgaug.sources.files import is_workspace, may_hold_pages
from kgaug.sources.own import is_own
from kgaug.workspace.files import Files, content_of, real_path
from kgaug.workspace.folder import Folder
from kgaug.workspace.relocation import path_finder

# What a workspace keeps in its folder. The user may put other files beside these.
_RESERVED = re.compile(
    r"(?:ledger|decisions)\.sqlite.*|lock|turn|graph\.nt|outputs\.txt|kb|corpus|snapshots|mirrors|pushed", re.IGNORECASE
)
_REMEMBERED_OUTPUTS = 10_000  # a nightly export for decades, but not each answer of a script that queries all day


class Outputs:
    """The sizes and digests of all that has been exported, by which a copy is known wherever it lies.

    They are lines of a plain file, since an export does not wait for the ledger's writer.
    """

    def __init__(self, folder: Folder) -> None:
        self._file = folder.path / "outputs.txt"

    @contextmanager
    def recorded(self, out: IO[bytes]) -> Iterator[IO[bytes]]:
        """Give a stream that passes on to `out`, and note what went through it."""
        tap = _Tap(out)
        with io.BufferedWriter(tap, 2**16) as stream:
            yield stream
        line = f"{tap.size} {tap.digest.hexdigest()}"
        if tap.size and is_workspace(self._file.parent) and line not in self._lines:
            with suppress(OSError):  # a user may export without leave to write here
                self._add(line)

    def has(self, file: Path, content: str = "") -> bool:
        """Tell whether kgaug wrote a file, of which the digest may be known already."""
        size = str(file.stat().st_size)
        return size in self._sizes and f"{size} {content or content_of(file)}" in self._lines

    def _add(self, line: str) -> None:
        if len(self._lines) > 2 * _REMEMBERED_OUTPUTS:
            latest = self._file.read_text().splitlines(keepends=True)[-_REMEMBERED_OUTPUTS:]
            self._file.write_text("".join(latest))
        with self._file.open("a") as file:
            file.write(line + "\n")

    @cached_property
    def _lines(self) -> set[str]:
        return set(self._file.read_text().splitlines()) if self._file.exists() else set()

    @cached_property
    def _sizes(self) -> set[str]:
        return {line.partition(" ")[0] for line in self._lines}


def require_free(folder: Folder, target: Path, inputs: Iterable[str] = (), kbs: Iterable[str] = ()) -> None:
    """Refuse to write over a workspace, or a file that it reads. `inputs` and `kbs` add to those it remembers."""
    real = Path(real_path(target))
    for part in (real, *real.parents):
        if _RESERVED.fullmatch(part.name) and (part.parent == folder.path.resolve() or is_workspace(part.parent)):
            raise UsageError(f"{target} is a part of the workspace; write to another place")
    if target.is_file() and _is_input(folder, target, [*inputs], [*kbs]):
        raise UsageError(f"{target} is an input, and kgaug never changes those; write to another file")


def _is_input(folder: Folder, file: Path, inputs: list[str], kbs: list[str]) -> bool:
    if file.suffix.lower() == ".toml":  # settings, a profile or a site: kgaug writes none of these
        return True
    sources: list[str] = []
    if folder.ledger_file.exists():
        with folder.reading() as ledger:
            state, files = ledger.state, Files(ledger)
            located, known = path_finder(state.home, folder.path.resolve()), files.at(real_path(file))
            if known and not known.flaw and known.content == content_of(file):  # it may be linked into a folder
                return True
            kbs += map(located, state.kb.sources)
            for given in files.inputs():
                inputs.append(located(given.path))
                sources += map(located, given.sources)
            inputs += map(located, (state.mappings, *state.sites, *state.guides))
    if _is_among([file], inputs + kbs + sources):
        return True
    if is_signed(file) or Outputs(folder).has(file):
        return False
    above = [*file.absolute().parents, *file.resolve().parents]
    is_page = _is_among(above, inputs) and may_hold_pages(file)
    return is_page or (_is_among(above, kbs) and holds_kb(file)) or _is_among(above, sources)


def _is_among(paths: list[Path], names: list[str]) -> bool:
    """Compare files and not their names, which links and letter case can vary."""
    named = [Path(name) for name in names if name and "://" not in name]
    return any(path.samefile(other) for other in named if other.exists() for path in paths)


def is_signed(file: Path) -> bool:
    with file.open("rb") as stream:
        return is_own(stream.read(2**12))


class _Tap(io.RawIOBase):
    def __init__(self, out: IO[bytes]) -> None:
        self._out, self.digest, self.size = out, hashlib.sha1(), 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:  # noqa: ANN401
        self._out.write(bytes(data))
        self.digest.update(data)
        self.size += len(data)
        return len(data)
