"""Load KB files into a folder: an Oxigraph store, a name index and a census of the schema."""

import gc
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from pyoxigraph import RdfFormat, Store

from kgaug.errors import InputError, KgaugError, one_line
from kgaug.identity import digest
from kgaug.kb.census import Census, count_uses, schema_terms, take_census
from kgaug.kb.descriptions import write_descriptions
from kgaug.kb.discovery import completed, require_no_facts
from kgaug.kb.dumps import dump_chunks, named_as
from kgaug.kb.indexing import build_index
from kgaug.kb.literals import keeping_literals
from kgaug.kb.profile import Profile, detect_profile
from kgaug.kb.rdf import rdf_chunks, syntax_of
from kgaug.kb.rejects import Rejects
from kgaug.kb.schema import Properties
from kgaug.kb.subjects import summing_subjects
from kgaug.sources import list_files
from kgaug.sources.streams import decompressed, file_type

FORMAT = 2  # of the folder; a KB in another is loaded again
_SURVEYED = 1_000  # properties whose use is sampled once, and not by each worker of each run
_DUMP_TYPES = ("txt", "tsv", "csv", "kb", "tab")
_PROSE = ("readme", "license", "licence", "notice", "source")


class Published:
    """What kgaug itself has published, which is no part of a KB even if its files have it. By default, nothing."""

    def has_line(self, line: str) -> bool:
        """Tell whether a dump's line, with its fields between tabs, is one."""
        return False

    def has_file(self, file: Path) -> bool:
        return False

    def remove_from(self, store: Store) -> None:
        """Take the published triples out of a store."""


NOTHING_PUBLISHED = Published()


def kb_files(paths: Iterable[Path], published: Published = NOTHING_PUBLISHED) -> list[Path]:
    """List the files that make up a KB. In a folder, only those of a type that holds one count."""
    found: list[Path] = []
    for path in paths:
        inside = [
            file for file in list_files(path) if file == path or (holds_kb(file) and not published.has_file(file))
        ]
        if not inside:
            raise InputError(f"{path}: no RDF files or dumps are in this folder")
        found += inside
    return sorted({file.resolve(): file for file in found}.values(), key=Path.resolve)


def fingerprint(files: Sequence[Path], digests: Sequence[str], profile: Profile | None) -> str:
    """Return a key that changes whenever the KB has to be loaded again, given the digests of its files."""
    kinds = ((file_type(file.name), *named_as(file)) for file in files)
    return digest(FORMAT, profile, *sorted(zip(digests, kinds, strict=True)))


def load(
    files: Sequence[Path],
    folder: Path,
    profile: Profile | None = None,
    published: Published = NOTHING_PUBLISHED,
    advance: Callable[[int], None] = lambda _: None,
) -> Census:
    """Build a KB in a new folder. `advance` is told how many more bytes of the files have been read."""
    census = _build(files, folder, profile, published, advance)
    gc.collect()  # caches hold the store in a cycle, and Windows renames no folder with an open file in it
    return census


def _build(
    files: Sequence[Path], folder: Path, profile: Profile | None, published: Published, advance: Callable[[int], None]
) -> Census:
    folder.mkdir(parents=True)
    store = Store(folder / "store")
    with (
        closing(Rejects(folder / "rejects.tsv")) as rejects,
        keeping_literals(folder) as keep,
        summing_subjects(folder) as note,
    ):
        stream = _Joined(note(keep(chunk)) for chunk in _chunks(files, rejects, published, advance))
        store.bulk_load(io.BufferedReader(stream, 2**20), RdfFormat.N_TRIPLES, lenient=True)  # validated already
    if stream.error:
        raise stream.error
    published.remove_from(store)
    store.flush()
    store.optimize()
    if not (uses := count_uses(store)):
        raise InputError(f"{files[0]}: the KB holds no triples")
    profile = completed(profile or detect_profile(uses), store, uses)
    census = take_census(store, profile, uses, rejects.count)
    no_entities = schema_terms(store, census, uses)
    names = build_index(folder / "names", store, profile, no_entities)
    if not names:
        require_no_facts(store, census, no_entities, str(files[0]))
    write_descriptions(folder, store)
    usage = Properties(store, census).usage
    usages = {iri: usage(iri) for iri in islice(census.properties, _SURVEYED)}
    census = msgspec.structs.replace(census, names=names, usages=usages)
    (folder / "census.json").write_bytes(msgspec.json.encode(census))
    return census


def may_be_dump(file: Path) -> bool:
    kind = file_type(file.name)
    return kind in _DUMP_TYPES or syntax_of(kind) is None


def holds_kb(file: Path) -> bool:
    kind = file_type(file.name)
    return bool(syntax_of(kind) and kind != "json") or (
        kind in _DUMP_TYPES and not file.name.lower().startswith(_PROSE)
    )


def _chunks(
    files: Sequence[Path], rejects: Rejects, published: Published, advance: Callable[[int], None]
) -> Iterator[bytes]:
    for number, file in enumerate(files):
        try:
            with file.open("rb") as packed:
                stream = io.BufferedReader(decompressed(packed, file.name), 2**16)  # type: ignore[type-var]
                kind, done = file_type(file.name), 0
                syntax = None if kind in _DUMP_TYPES else syntax_of(kind)
                if syntax is None and stream.peek(100).lstrip(b"\xef\xbb\xbf \r\n").startswith((b"<http", b"<urn:")):
                    syntax = RdfFormat.N_TRIPLES
                scope = f"f{number}x"
                for chunk in (
                    rdf_chunks(file, stream, syntax, scope, rejects)
                    if syntax
                    else dump_chunks(file, stream, rejects, published.has_line)
                ):
                    yield chunk
                    advance(packed.tell() - done)
                    done = packed.tell()
        except Exception as error:  # each decompressor has errors of its own
            named = isinstance(error, KgaugError) and str(error).startswith(str(file))
            raise (
                error if named else InputError(f"{file}: {getattr(error, 'strerror', '') or one_line(error)}")
            ) from None


class _Joined(io.RawIOBase):
    """Chunks as one stream. It ends at an error and keeps it, since Oxigraph would turn that into its own."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")
        self.error: BaseException | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        try:
            while not self._rest:
                self._rest = memoryview(next(self._chunks))
        except StopIteration:
            return 0
        except BaseException as error:
            self.error = error
            return 0
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
