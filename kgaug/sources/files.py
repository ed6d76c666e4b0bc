"""Files, folders and archives to pages."""

import io
import json
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, cast, get_args

from msgspec import Struct
from msgspec.structs import replace

from kgaug import limits
from kgaug.errors import InputError, one_line
from kgaug.messages import phrase
from kgaug.sources.bundles import json_lines, mediawiki_dump, web_archive
from kgaug.sources.own import is_own
from kgaug.sources.page import Format, Page, Skipped, Visit
from kgaug.sources.streams import Allowance, decompressed, file_type, read_page
from kgaug.sources.warc import warc

_ALIASES = {"htm": "html", "xhtml": "html", "shtml": "html", "tab": "tsv", "xlsm": "xlsx", "ndjson": "jsonl"}
_ALIASES |= {"wiki": "wikitext", "mediawiki": "wikitext", "tgz": "tar", "tbz2": "tar", "txz": "tar", "mht": "mhtml"}
_BUNDLES = {"jsonl": json_lines, "warc": warc, "xml": mediawiki_dump, "mhtml": web_archive}
_TYPES = {*get_args(Format), *_BUNDLES, "zip", "tar"} - {"json", "paper"}
_UNKNOWN = phrase(
    "this type of file is not read: give HTML, CSV, TSV, Excel, JSON Lines, WARC, a wiki's dump, zip or tar"
)
_TELLING_BYTES = 512  # at a file's start, which show its type
_PART_OF_DUMP = re.compile(r"xml-p\d+p\d+")
_ZIP, _COMPOUND_FILE, _UTF16 = b"PK", b"\xd0\xcf\x11\xe0", (b"\xff\xfe", b"\xfe\xff")
# What a browser saves beside a page. Excel keeps its sheets there, and those are read.
_RESOURCE = re.compile(
    r"(.+?)(?:[_.]files|_fichiers|-Dateien|_archivos|_bestanden|_文件|_檔案)/(?!sheet\d+\.html?$)", re.DOTALL
)
OWN_FILE = phrase("kgaug wrote this file, and its own facts are never evidence")


class Input(Struct, frozen=True):
    """A file or folder to read, and the subject of the tables in it that name none."""

    path: str
    subject: str = ""
    paper: str = ""  # if it is one: how it is read, as JSON
    name: str = ""  # as the user first wrote it, where `path` has been made absolute

    @property
    def sources(self) -> tuple[str, ...]:
        """The paths of which every file is read, whatever its type: a paper and its taxonomy."""
        return (self.path, json.loads(self.paper)["taxonomy"]) if self.paper else ()

    def moved(self, located: Callable[[str], str]) -> "Input":
        """Return the input with each of its paths as `located` gives it."""
        paper = self.paper
        if paper:
            options = json.loads(paper)
            paper = json.dumps(options | {"taxonomy": located(options["taxonomy"])})
        return Input(located(self.path), self.subject, paper, located(self.name))


def find_pages(inputs: Iterable[Input], exclude: Path | None = None) -> Iterator[Page | Skipped]:
    """Yield every page of the inputs, in a fixed order. The folder `exclude` is not entered."""
    for given in inputs:
        for file in list_files(Path(given.path), exclude):
            yield from (page for page in read_file(file, given) if not isinstance(page, Visit))


def list_files(path: Path, exclude: Path | None = None) -> Iterator[Path]:
    """Yield a file, or the files below a folder that are neither hidden nor in a workspace."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if _is_entered(Path(folder, name), exclude))
        for file in (Path(folder, name) for name in sorted(names) if not _hidden(name)):
            if not _is_resource(file.relative_to(path).as_posix(), lambda page: _exists(path / page)):
                yield file


def is_workspace(folder: Path) -> bool:
    return _exists(folder / "ledger.sqlite") and (_exists(folder / "lock") or _exists(folder / "decisions.sqlite"))


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (unlike `Path.exists`, it bears a closed folder)


def _is_entered(folder: Path, exclude: Path | None) -> bool:
    return not _hidden(folder.name) and folder.resolve() != exclude and not is_workspace(folder)


def _is_resource(name: str, exists: Callable[[str], bool]) -> bool:
    """Tell whether a file is a frame, a picture or a style of a page that was saved with them."""
    page = _RESOURCE.match(name)
    return page is not None and any(exists(page[1] + ending) for ending in (".html", ".htm"))


def _hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX"))


def may_hold_pages(file: Path) -> bool:
    """Tell whether a file is of a type that is read. One that cannot be opened may be."""
    try:
        with file.open("rb") as stream:
            return bool(_kind(file.name, decompressed(stream, file.name)))
    except Exception:  # each decompressor has errors of its own, which `read_file` reports
        return True


def read_file(file: Path, given: Input, name: str = "") -> Iterator[Page | Visit | Skipped]:
    """Yield the pages in one file of an input. They bear its `name`, or else its path as given."""
    name, path = name or printable(str(file)), printable(str(file.resolve()))
    try:
        with file.open("rb") as stream:
            status = os.fstat(stream.fileno())
            blank = Page(name, path, "html", b"", status.st_mtime, title=given.subject)
            yield from _read(blank, stream, Allowance(status.st_size), named=file == Path(given.path))
    except OSError as error:
        yield Skipped(name, error.strerror or one_line(error))


def _read(
    blank: Page, stream: IO[bytes], allowance: Allowance, depth: int = 0, named: bool = False
) -> Iterator[Page | Visit | Skipped]:
    """Read one file or archive member. `blank` says where it is from."""
    try:
        stream = decompressed(stream, blank.file)
        kind = _kind(blank.file, stream, named)
        if kind in ("zip", "tar"):
            limits.require(depth + 1, limits.ARCHIVE_DEPTH, "archives inside one another")
            for name, member in _members(kind, stream, allowance):
                inner = replace(blank, file=f"{blank.file}/{name}", path=f"{blank.path}/{name}")
                yield from _read(inner, allowance.meter(member), allowance, depth + 1)
                if allowance.spent:
                    break
        elif kind in _BUNDLES:
            yield from _BUNDLES[kind](blank, allowance.meter(stream))
        elif kind:
            content = read_page(stream)
            if not is_own(content):
                yield replace(blank, format=cast(Format, kind), content=content)
            elif named:
                yield Skipped(blank.file, OWN_FILE)
        elif named:
            yield Skipped(blank.file, _UNKNOWN)
    except Exception as error:  # each decompressor and parser has errors of its own
        yield Skipped(blank.file, one_line(error))


def _kind(name: str, stream: IO[bytes], named: bool = False) -> str:
    """Return a file's type by its extension, or by its start where that says too little."""
    extension = file_type(name)
    kind = "xml" if _PART_OF_DUMP.fullmatch(extension) else _ALIASES.get(extension, extension)
    if kind in _TYPES and kind != "xls":
        return kind
    start = cast(io.BufferedReader, stream).peek(_TELLING_BYTES)[:_TELLING_BYTES].lstrip(b"\xef\xbb\xbf \t\r\n")
    if kind == "xls":
        return _kind_of_xls(start)
    if start.lower().startswith((b"<!doctype html", b"<html")):  # crawlers name files after their URLs
        return "html"
    if kind == "json" and start.startswith(b'{"name":') and b'"identifier":' in start:  # one of Wikimedia's dumps
        return "jsonl"
    # In a folder, most text files are no tables. Excel's "Unicode Text" is UTF-16 with tabs.
    is_table = named or (start.startswith(_UTF16) and b"\t" in start)
    return "tsv" if kind == "txt" and is_table else ""


def _kind_of_xls(start: bytes) -> str:
    """Excel opens anything under this extension, so sites export their tables under it in any format."""
    if start.startswith(_COMPOUND_FILE) or not start:
        return "xls"
    if start.startswith(_ZIP):
        return "xlsx"
    if b"office:spreadsheet" in start or b"mso-application" in start:
        raise InputError(phrase("this is Excel 2003's XML, which is not read; save it as xlsx"))
    return "html" if start.startswith(b"<") else "tsv"


def _members(kind: str, stream: IO[bytes], allowance: Allowance) -> Iterator[tuple[str, IO[bytes]]]:
    names: set[str] = set()  # in a tar file, only those so far

    def wanted(name: str) -> bool:
        names.add(name)
        is_hidden = any(_hidden(part) for part in PurePosixPath(name).parts if part != "..")
        return not is_hidden and not _is_resource(name, names.__contains__)

    if kind == "tar":
        with tarfile.open(fileobj=allowance.meter(stream), mode="r|*") as tar:
            for entry in tar:
                if entry.isfile() and wanted(entry.name) and (content := tar.extractfile(entry)):
                    yield printable(entry.name.removeprefix("./")), content
        return
    with zipfile.ZipFile(stream if stream.seekable() else io.BytesIO(read_page(stream))) as archive:
        allowance.expect(sum(item.file_size for item in archive.infolist()))
        names.update(archive.namelist())
        for item in sorted(archive.infolist(), key=lambda item: item.filename):
            if not item.is_dir() and wanted(item.filename):
                with archive.open(item) as member:
                    yield item.filename, member


def printable(name: str) -> str:
    """Escape the bytes of a file name that are not UTF-8, so that the name can be stored."""
    return os.fsencode(name).decode(errors="backslashreplace")
