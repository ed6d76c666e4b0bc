"""Load KB files into a folder: an Oxigraph store, a name index and a census of the schema."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace
from pyoxigraph import RdfFormat, Store
from xopen import xopen

from kgaug.errors import InputError, KgaugError, one_line
from kgaug.identity import digest
from kgaug.kb.amendment import LoadNotes, find_amendment, read_notes
from kgaug.kb.census import Census, Usage, count_uses, schema_terms, take_census
from kgaug.kb.checksums import summing_subjects
from kgaug.kb.descriptions import write_descriptions
from kgaug.kb.discovery import completed, require_no_facts
from kgaug.kb.dumps import dump_chunks, named_as
from kgaug.kb.indexing import build_index
from kgaug.kb.literals import keeping_literals
from kgaug.kb.profile import Profile, detect_profile
from kgaug.kb.rdf import rdf_chunks, syntax_of
from kgaug.kb.rejects import Rejects
from kgaug.kb.schema import Properties
from kgaug.sources import list_files
from kgaug.sources.streams import decompressed, file_type

FORMAT = 2  # of the folder; a KB in another is loaded again
_SURVEYED = 1_000  # properties whose use is sampled once, and not by each worker of each run
_BUFFER, _READ_AT_ONCE = 2**20, 2**16  # bytes, for the store and from a file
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
    files: list[Path] = []
    for path in paths:
        inside = [
            file for file in list_files(path) if file == path or (holds_kb(file) and not published.has_file(file))
        ]
        if not inside:
            raise InputError(f"{path}: no RDF files or dumps are in this folder")
        files += inside
    return sorted({file.resolve(): file for file in files}.values(), key=Path.resolve)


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
    earlier: Path | None = None,
) -> Census:
    """Build a KB in a new folder, by amending an `earlier` one if the files differ from it in few subjects.

    `advance` is told how many more bytes of the files have been read.
    """
    folder.mkdir(parents=True)
    notes, amendment = earlier and read_notes(earlier), None
    with closing(Rejects(folder / "rejects.tsv")) as rejects:
        chunks = _noted(folder, _chunks(files, rejects, published, advance))
        if earlier and notes and notes.format == FORMAT:
            with _spooled(chunks, folder) as replay:
                amendment = find_amendment(earlier, notes, folder, replay())
                if amendment:
                    published.remove_from(amendment.after)
                    store = amendment.amend_store(folder / "store")
                else:
                    store = _new_store(folder, replay(), published)
        else:
            store = _new_store(folder, chunks, published)
    uses = amendment.count_uses() if amendment else count_uses(store)
    if not uses:
        raise InputError(f"{files[0]}: the KB holds no triples")
    census = take_census(store, completed(profile or detect_profile(uses), store, uses), uses, rejects.count)
    terms = schema_terms(store, census, uses)
    LoadNotes(FORMAT, uses, terms, amendment.amended if amendment else 0).write(folder)
    if amendment and amendment.keeps(census.profile):
        names, usages = amendment.amend_indexes(folder, store, terms), amendment.unchanged_usages(terms)
    else:
        names, usages = build_index(folder / "names", store, census.profile, terms), {}
        write_descriptions(folder, store)
    if not names:
        require_no_facts(store, census, terms, str(files[0]))
    census = replace(census, names=names, usages=_surveyed(store, replace(census, usages=usages)))
    (folder / "census.json").write_bytes(msgspec.json.encode(census))
    return census


def _noted(folder: Path, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Pass chunks on, and keep what the store does not: their literals' spellings, and their subjects' checksums."""
    with keeping_literals(folder) as keep_literals, summing_subjects(folder) as sum_subjects:
        for chunk in chunks:
            keep_literals(chunk)
            sum_subjects(chunk)
            yield chunk


@contextmanager
def _spooled(chunks: Iterator[bytes], folder: Path) -> Iterator[Callable[[], Iterator[bytes]]]:
    """Give a function that yields the lines of some chunks again, far sooner than their files could be read."""
    spool = folder / "spool.nt.zst"
    with xopen(spool, "wb", compresslevel=1, threads=0) as out:
        out.write(b"\n")  # since a file with nothing in it is no Zstandard
        out.writelines(chunks)

    def replay() -> Iterator[bytes]:
        with xopen(spool, "rb", threads=0) as lines:
            while chunk := lines.read(_BUFFER):
                yield chunk + lines.readline()

    yield replay
    spool.unlink()


def _new_store(folder: Path, chunks: Iterator[bytes], published: Published) -> Store:
    store, stream = Store(folder / "store"), _Joined(chunks)
    store.bulk_load(io.BufferedReader(stream, _BUFFER), RdfFormat.N_TRIPLES, lenient=True)  # validated already
    if stream.error:
        raise stream.error
    published.remove_from(store)
    store.flush()
    store.optimize()
    return store


def _surveyed(store: Store, census: Census) -> dict[str, Usage]:
    """Return the usages of the commonest properties. Those that the census has are not sampled again."""
    with closing(Properties(store, census)) as properties:
        return {iri: properties.usage(iri) for iri in islice(census.properties, _SURVEYED)}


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
                stream = io.BufferedReader(decompressed(packed, file.name), _READ_AT_ONCE)  # type: ignore[type-var]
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
