"""A `.tex` file, a folder or an arXiv archive to one LaTeX text. `\\input` reaches nothing outside the paper."""

import io
import posixpath
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import IO, cast

from w3lib.encoding import html_to_unicode

from kgaug import limits
from kgaug.errors import InputError, KgaugError, one_line
from kgaug.papers.latex.tokens import without_comments
from kgaug.sources.files import list_files, printable
from kgaug.sources.streams import Allowance, decompressed

LATEX_BYTES = 8 * 2**20
INPUTS = 2_000
INPUT_DEPTH = 32
MEMBERS = 50_000

_EXTENSION = re.compile(r"(?:\.(?:tex|ltx|tar|tgz|zip))?(?:\.(?:gz|bz2|xz|zst))?$", re.IGNORECASE)
_TAR_MAGIC = 257  # its place in a tar header
_MAIN = (".tex", ".ltx")
_TEXT = (*_MAIN, ".txt", ".tab", ".table", ".inc", ".def", ".sty", "")
_INPUT = re.compile(
    r"\\(?:input|include|subfile)\s*\{([^{}\n]+)\}|\\input[ \t]+([\w./-]+)"
    r"|\\(?:sub)?import\s*\{([^{}\n]*)\}\s*\{([^{}\n]+)\}"
)
_PACKAGES = re.compile(r"\\usepackage\s*(?:\[[^\[\]]*\]\s*)?\{([^{}]+)\}")
_INTERNAL = re.compile(r"\\[a-zA-Z]*@[a-zA-Z]")
_Reader = Callable[[str], str | None]  # a file's text by its path inside the paper


def paper_name(path: Path) -> str:
    """Return the name of a file or folder without its extension. `1810.04805` has none."""
    name = path.resolve().name if path.name in ("", "..") else path.name
    return printable(_EXTENSION.sub("", name) or name)


def load_paper(path: Path) -> str:
    """Return a paper's LaTeX, without comments and with its `\\input` files in place."""
    try:
        texts, read = _open(path)
        return max((_Joiner(read).join(texts[name], (name,)) for name in _main_files(texts)), key=len)
    except KgaugError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(getattr(error, "strerror", None) or one_line(error)) from None


def _open(path: Path) -> tuple[dict[str, str], _Reader]:
    """Return the files that may be the main one, and a reader of the rest."""
    if path.is_dir():
        read = _folder_reader(path)
        names = (file.relative_to(path).as_posix() for file in list_files(path) if file.suffix.lower() in _MAIN)
        return dict(_within_limit((name, read(name) or "") for name in names)), read
    with path.open("rb") as file:
        allowance = Allowance(path.stat().st_size)
        # arXiv names a download by its id alone, so the content tells what it is.
        start = file.peek(4)[:4]
        name = "paper.gz" if start.startswith(b"\x1f\x8b") else path.name
        stream = cast(io.BufferedReader, allowance.meter(decompressed(file, name)))
        if start == b"PK\x03\x04":
            members = _zip_members(file, allowance)
        elif stream.peek(tarfile.BLOCKSIZE).startswith(b"ustar", _TAR_MAGIC):
            members = _tar_members(stream)
        else:
            return {path.name: _text(stream)}, _folder_reader(path.parent)
        texts = dict(_within_limit(_texts(members)))
    return {name: text for name, text in texts.items() if name.lower().endswith(_MAIN)}, texts.get


def _folder_reader(folder: Path) -> _Reader:
    def read(name: str) -> str | None:
        file = (folder / name).resolve()
        if not file.is_relative_to(folder.resolve()):
            raise InputError(f"{name} is a link that leads outside the paper")
        if not file.is_file():
            return None
        with file.open("rb") as stream:
            return _text(stream)

    return read


def _tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes] | None]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.issym() and _leaves(posixpath.join(posixpath.dirname(entry.name), entry.linkname)):
                raise InputError(f"{printable(entry.name)} is a link that leads outside the archive")
            yield printable(entry.name), archive.extractfile(entry) if entry.isfile() else None


def _zip_members(file: IO[bytes], allowance: Allowance) -> Iterator[tuple[str, IO[bytes] | None]]:
    with zipfile.ZipFile(file) as archive:
        allowance.expect(sum(item.file_size for item in archive.infolist()))
        for item in archive.infolist():
            with archive.open(item) as member:
                yield item.filename, None if item.is_dir() else member


def _texts(members: Iterator[tuple[str, IO[bytes] | None]]) -> Iterator[tuple[str, str]]:
    for count, (name, content) in enumerate(members, 1):
        limits.require(count, MEMBERS, "files in an archive")
        if _leaves(name):
            raise InputError(f"the path {name} leads outside the archive")
        hidden = posixpath.basename(name).startswith(".")
        if content and not hidden and (extension := posixpath.splitext(name)[1].lower()) in _TEXT:
            data = content.read(LATEX_BYTES + 1)
            if extension in _MAIN or (len(data) <= LATEX_BYTES and b"\0" not in data):
                yield posixpath.normpath(name), _text(io.BytesIO(data))


def _within_limit(texts: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    size = 0
    for name, text in texts:
        size += len(text)
        limits.require(size, limits.PAGE_BYTES, "bytes of text files in a paper")
        yield name, text


def _leaves(name: str) -> bool:
    return bool(PureWindowsPath(name).anchor) or posixpath.normpath(name.replace("\\", "/")).split("/")[0] == ".."


def _text(stream: IO[bytes]) -> str:
    data = stream.read(LATEX_BYTES + 1)
    if data.startswith(b"%PDF"):
        raise InputError("this is a PDF file: give the paper's LaTeX source")
    limits.require(len(data), LATEX_BYTES, "bytes of LaTeX")
    if "\0" in (text := html_to_unicode(None, data)[1]):
        raise InputError("this is not text: give a .tex file, a folder, or a tar or zip archive")
    return without_comments(text)


def _main_files(texts: dict[str, str]) -> list[str]:
    """Return the files that start a document. A paper may come with a supplement, a rebuttal or a template."""
    if not texts:
        raise InputError("it holds no .tex file")
    whole = [name for name, text in texts.items() if "\\documentclass" in text or "\\documentstyle" in text]
    if not whole and len(texts) > 1:
        raise InputError("none of its .tex files has a \\documentclass")
    return sorted(whole or texts)


class _Joiner:
    """Puts `\\input` files in place. A missing one is passed over, as it is often a figure or a system file."""

    def __init__(self, read: _Reader) -> None:
        self._read = read
        self._inputs = self._size = 0
        self._packages: set[str] = set()

    def join(self, text: str, chain: tuple[str, ...]) -> str:
        """Resolve the text of the last file in a chain of files that input one another."""
        self._count(text)
        limits.require(len(chain), INPUT_DEPTH, "\\input files inside one another")
        text = _PACKAGES.sub(lambda match: self._macros(match[1], posixpath.dirname(chain[0])), text)
        return _INPUT.sub(lambda match: self._input(posixpath.join(*filter(None, match.groups())), chain), text)

    def _macros(self, packages: str, folder: str) -> str:
        """Return the paper's own packages that only define macros. A style that reaches into LaTeX is left out."""
        names = {posixpath.normpath(posixpath.join(folder, f"{name.strip()}.sty")) for name in packages.split(",")}
        names, self._packages = names - self._packages, names | self._packages
        texts = (self._read(name) or "" for name in sorted(names) if not _leaves(name))
        self._count(macros := "\n".join(text for text in texts if not _INTERNAL.search(text)))
        return macros

    def _count(self, text: str) -> None:
        self._inputs, self._size = self._inputs + 1, self._size + len(text)
        limits.require(self._inputs, INPUTS, "\\input files and packages")
        limits.require(self._size, LATEX_BYTES, "bytes of LaTeX")

    def _input(self, given: str, chain: tuple[str, ...]) -> str:
        folders = dict.fromkeys(map(posixpath.dirname, (chain[0], chain[-1])))
        paths = [posixpath.normpath(posixpath.join(folder, given.strip(' "'))) for folder in folders]
        if all(map(_leaves, paths)):
            raise InputError(f"\\input{{{given}}} leads outside the paper")
        for name in (path + extension for path in paths if not _leaves(path) for extension in (".tex", "")):
            if (text := self._read(name)) is not None:
                if name in chain:
                    raise InputError(f"{name} inputs itself")
                body = text.split("\\begin{document}")[-1].split("\\end{document}")[0] if _is_whole(text) else text
                return self.join(body, (*chain, name)) + "\n"
        return ""


def _is_whole(text: str) -> bool:
    """Tell a subfile, which has a document of its own, from a preamble or a last section."""
    return "\\documentclass" in text and "\\end{document}" in text
