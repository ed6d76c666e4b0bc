"""Expands the templates that a site file defines, and the parser functions that they need."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from kgaug import limits, words
from kgaug.sources.sites import Markup
from kgaug.sources.sites.generic import host, is_within
from kgaug.sources.sites.markup import packaged, strings_of
from kgaug.tables.cells import UNKNOWN
from kgaug.tables.wikitext.braces import Part, replace_braces
from kgaug.tables.wikitext.figures import COMPUTED, Call
from kgaug.tables.wikitext.infobox import infobox
from kgaug.values import simplified
from kgaug.words import Language

_PREFIX = r"(?i)(?:(?:safe)?subst:|${template_namespace}:){1,2}"
_LONGEST_NAME = 255  # as in MediaWiki
_SAMPLE = 5_000  # characters that tell a page's language
_TELLING_SHARE = 0.05  # markup is in Latin letters, so this much of another script tells the language
_LEAST_ROOM = 2**20  # characters that even the shortest page's templates may give


class Definitions:
    """Templates by name. A name that ends in `*` stands for all that start so."""

    def __init__(self, templates: Mapping[str, str]) -> None:
        self._bodies = {_key(name): body for names, body in templates.items() for name in names.split("|")}
        self._starts = [name[:-1] for name in self._bodies if len(name) > 1 and name.endswith("*")]

    def get(self, key: str) -> str | None:
        if key in self._bodies:
            return self._bodies[key]
        return next((self._bodies[start + "*"] for start in self._starts if key.startswith(start)), None)


class Expander:
    """Expands the templates of one page."""

    def __init__(self, text: str, title: str, url: str, sites: Sequence[Markup]) -> None:
        own = [site for site in sites if not site.hosts or not url or is_within(host(url), strings_of(site.hosts))]
        self._own = Definitions({names: body for site in own for names, body in site.templates.items()})
        self._infoboxes = Definitions({name: "" for site in own for name in strings_of(site.infobox_templates)})
        self._title = title
        self.language = _language_of(text, url)
        self._room = min(max(len(text) * limits.TEMPLATE_GROWTH, _LEAST_ROOM), limits.TEMPLATE_TEXT)
        self._spent = 0
        self._calling: list[str] = []

    def expand(self, text: str, arguments: Mapping[str, str] | None = None) -> str:
        """Expand a page, or the body of a template that was called with `arguments`."""
        if "{{" not in text:
            return text
        return replace_braces(text, self._template, lambda parts: self._spend(_parameter(parts, arguments or {})))

    def _spend(self, text: str) -> str:
        self._spent += len(text) + 1
        limits.require(self._spent, self._room, "characters from templates")
        return text

    def _template(self, parts: list[Part]) -> str:
        name = parts[0].text.strip()
        if prefix := words.regex(_PREFIX).match(name):
            name = name[prefix.end() :]
        function, colon, first = name.partition(":")
        if colon:
            return self._spend(self._function(function.lower(), first.strip(), parts[1:]))
        if len(name) > _LONGEST_NAME:
            return UNKNOWN
        return self._spend(self._call(name, _arguments(parts[1:])))

    def _call(self, name: str, arguments: dict[str, str]) -> str:
        key = _key(name)
        if (body := self._own.get(key)) is not None:
            return self._from_body(key, body, arguments)
        if self._infoboxes.get(key) is not None:
            return infobox(arguments)
        if name in ("PAGENAME", "FULLPAGENAME"):
            return self._title or UNKNOWN
        if name == "CONTENTLANGUAGE":
            return self.language.code
        if name in _countries():
            return f"[[{self._country(name)}]]"
        if key in COMPUTED:
            return COMPUTED[key](Call(arguments, self.language))
        if (body := _packaged().get(key)) is not None:
            return self._from_body(key, body, arguments)
        if words.has("infobox_template", key):
            return infobox(arguments)
        return f"[[{name}]]" if simplified(name) in _country_names() else UNKNOWN

    def _from_body(self, key: str, body: str, arguments: dict[str, str]) -> str:
        if key in self._calling:  # a loop, which MediaWiki refuses too
            return UNKNOWN
        self._calling.append(key)
        limits.require(len(self._calling), limits.TEMPLATE_DEPTH, "templates inside one another")
        text = self.expand(body, arguments)
        self._calling.pop()
        return text

    def _function(self, name: str, first: str, parts: list[Part]) -> str:
        if name in ("defaultsort", "displaytitle", "#coordinates") or (name, first) == ("#tag", "ref"):
            return ""
        if UNKNOWN in first:
            return UNKNOWN
        second, third, fourth, *_ = [part.text.strip() for part in parts[:3]] + ["", "", ""]
        match name:
            case "#if":
                return second if first else third
            case "#ifeq":
                if UNKNOWN in second:
                    return UNKNOWN
                return third if first == second else fourth
            case "#switch":
                return _switch(first, parts)
            case "formatnum" | "#formatdate" | "#dateformat":
                return first
            case "lc" | "uc" if "<" not in first and "&" not in first:
                return first.lower() if name == "lc" else first.upper()
            case "#country":
                return self._country(first)
        return UNKNOWN

    def _country(self, name: str) -> str:
        """Return the country that a code stands for. Any other name is its own."""
        if names := _countries().get(name):
            return names.get(self.language.code, names["en"])
        return UNKNOWN if re.fullmatch("[A-Z]{3}", name) else name


def _language_of(text: str, url: str) -> Language:
    """Go by the code that a wiki's host starts with, and else by the page's letters."""
    subdomain = host(url).partition(".")[0]
    if code := words.table("wikis").get(subdomain.partition("-")[0]):
        return words.language_named(code)
    sample = text[:_SAMPLE]
    letters = "".join(words.unspaced_letters(sample))
    is_telling = len(letters) > _TELLING_SHARE * len(sample)
    return words.added_language(subdomain) or words.language_of(letters if is_telling else "")


def _key(name: str) -> str:
    return simplified(" ".join(name.replace("_", " ").split())).casefold()


def _arguments(parts: list[Part]) -> dict[str, str]:
    """Name each argument. Those without a name are numbered from 1."""
    arguments = {}
    number = 0
    for text, equals in parts:
        if equals < 0:
            number += 1
            arguments[str(number)] = text.strip()
        else:
            arguments[text[:equals].strip()] = text[equals + 1 :].strip()
    return arguments


def _parameter(parts: list[Part], arguments: Mapping[str, str]) -> str:
    name = parts[0].text.strip()
    if name == "*":  # our own addition, for templates that take any number of values
        return "<br>".join(value for key, value in arguments.items() if key.isdigit() and value)
    if name in arguments:
        return arguments[name]
    return parts[1].text if len(parts) > 1 else UNKNOWN


def _switch(value: str, parts: list[Part]) -> str:
    default = parts[-1].text if parts and parts[-1].equals < 0 else ""
    matched = False
    for text, equals in parts:
        case = (text if equals < 0 else text[:equals]).strip()
        matched = matched or case == value
        if equals >= 0 and matched:
            return text[equals + 1 :].strip()
        if equals >= 0 and case == "#default":
            default = text[equals + 1 :]
    return default.strip()


@cache
def _packaged() -> Definitions:
    return Definitions(packaged("templates").templates)


@cache
def _countries() -> dict[str, dict[str, str]]:
    listed = tomllib.loads(files(__package__).joinpath("countries.toml").read_text("utf-8"))
    return {code: names for codes, names in listed.items() for code in codes.split("|")}


@cache
def _country_names() -> set[str]:
    return {name for names in _countries().values() for name in names.values()}
