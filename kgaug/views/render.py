"""Templates to HTML. All text is escaped, and only http and https addresses become links."""

import re
import tomllib
from functools import cache, lru_cache, partial
from importlib.resources import files

import jinja2


def render(template: str, language: str, **values: object) -> str:
    language = "zh" if language.lower().startswith("zh") else "en"
    return _environment(language).get_template(template).render(language=language, **values)


def asset(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text("utf-8")


@cache
def _environment(language: str) -> jinja2.Environment:
    loader = jinja2.FunctionLoader(asset)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["t"] = partial(_translated, language)
    environment.filters["n"] = "{:,}".format
    environment.tests["web"] = lambda url: url.lower().startswith(("http://", "https://"))
    return environment


@lru_cache(maxsize=4096)
def _translated(language: str, text: str) -> str:
    """Translate a phrase. In the phrase book, `{}` stands for a part that is translated in turn, if it can be."""
    if language == "en" or text in (book := _phrases()):
        return text if language == "en" else book[text]
    for phrase in (each for each in book if "{}" in each):
        if found := re.fullmatch(re.escape(phrase).replace(r"\{\}", "(.+)"), text, re.DOTALL):
            return book[phrase].format(*(_translated(language, part) for part in found.groups()))
    parts = text.split(", ")
    return "、".join(book[part] for part in parts) if all(part in book for part in parts) else text


@cache
def _phrases() -> dict[str, str]:
    return tomllib.loads(asset("zh.toml"))
