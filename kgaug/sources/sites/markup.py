"""A site's markup as data: the TOML files beside this module, and those that a user writes."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

import msgspec
from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import SelectolaxError

from kgaug import words
from kgaug.errors import InputError, one_line

Several = str | tuple[str, ...]  # a file may give one string in place of a list

_SELECTORS = ("marks", "content", "furniture", "noise", "pictures", "infobox", "key", "value")
_LISTS = ("hosts", "title_endings", "articles", "furniture_headings", *_SELECTORS)


class Module(Struct, frozen=True, forbid_unknown_fields=True):
    """A list of records that is not written as a table, such as a cast with portraits."""

    box: str
    row: str
    columns: dict[str, str]  # each header, and the selector of its cell within a row
    caption: str = ""


class Markup(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What one site's markup means. `docs/sites.md` explains each key."""

    hosts: Several = ()
    title_endings: Several = ()
    marks: Several = ()

    language: str = ""
    title: str = ""
    articles: Several = ()
    content: Several = ()
    furniture: Several = ()
    furniture_headings: Several = ()
    noise: Several = ()
    pictures: Several = ()
    folds_rows: bool = False

    infobox: Several = ()
    key: Several = "dt"
    value: Several = "dd"
    modules: tuple[Module, ...] = ()

    infobox_templates: Several = ()
    templates: dict[str, str] = {}

    @property
    def is_recognisable(self) -> bool:
        """Tell whether it says which pages are its site's. If not, it is meant for all."""
        return bool(self.hosts or self.title_endings or self.marks)


def read_site(path: Path) -> Markup:
    """Read a user's site file, and refuse one that could not be used."""
    try:
        markup = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), Markup)
        _check(markup)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path} is not a site file: {one_line(error)}") from None
    return markup


@cache
def packaged(name: str) -> Markup:
    """Return one of kgaug's own site files."""
    text = files(__package__).joinpath(f"{name}.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Markup)


def overlaid(base: Markup, own: Markup) -> Markup:
    """Add a user's file to what is known of a site. Its hosts, its title and its articles come first."""
    lists = {key: strings_of(getattr(own, key)) + strings_of(getattr(base, key)) for key in _LISTS}
    merged = msgspec.structs.replace(base, **lists)
    return msgspec.structs.replace(
        merged,
        language=own.language or base.language,
        title=own.title or base.title,
        folds_rows=own.folds_rows or base.folds_rows,
        modules=own.modules + base.modules,
    )


def strings_of(given: Several) -> tuple[str, ...]:
    """Return a key's strings, whether the file gave one or a list."""
    if isinstance(given, str):
        return (given,) if given else ()
    return given


def css(*keys: Several) -> str:
    """Join the selectors of some keys into one."""
    return ", ".join(selector for key in keys for selector in strings_of(key))


def _check(markup: Markup) -> None:
    if markup.language and not words.knows_language(markup.language):
        raise ValueError(f"`language` is {markup.language!r}, which has no folder in ${words.VARIABLE}")
    for key in ("title", *_SELECTORS):
        for selector in strings_of(getattr(markup, key)):
            _check_selector(selector, key)
    for module in markup.modules:
        for selector in (module.box, module.row, *module.columns.values()):
            _check_selector(selector, "modules")
    if not strings_of(markup.key) or not strings_of(markup.value):
        raise ValueError("`key` and `value` cannot be empty")
    for pattern in strings_of(markup.articles):
        try:
            groups = re.compile(pattern).groupindex
        except re.error as error:
            raise ValueError(f"`articles` has a bad regular expression: {error}") from None
        if not groups.keys() & {"title", "id"}:
            raise ValueError("each pattern in `articles` needs a group (?P<title>…) or (?P<id>…)")


def _check_selector(selector: str, key: str) -> None:
    try:
        Tree("").css(selector)
    except SelectolaxError:
        raise ValueError(f"`{key}` has {selector!r}, which is not a CSS selector") from None
