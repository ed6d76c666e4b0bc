"""Stable keys, IRIs made from any text, and URLs that may be published."""

import hashlib
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote

from kgaug.words import user_language_files

# ASCII that means nothing in an IRI, and the letters of the RFC 3987 `ucschar` ranges.
_UNSAFE = re.compile(r"[^A-Za-z0-9_.~()\-\u00a1-\u1fff\u3001-\ud7ff\uf900-\ufdcf\uff01-\uffef\U00020000-\U0002fffd]")

_LOGIN = re.compile(r"^((?:[a-z][a-z0-9+.-]*:)?//)[^/?#]*@", re.IGNORECASE)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid)=[^/?#;]*", re.IGNORECASE)
_SECRET_NAME = re.compile(
    r".*(?:token|secret|password|passwd|signature|credential|(?:api|access|auth|app)[-_]?key(?:id)?|sess(?:ion)?[-_]?id)"
    r"|x-(?:amz|goog)-.*|pass|pwd|auth|authorization|jwt|sig",
    re.IGNORECASE,
)
# These names also choose pages, as in `key=深圳`, so they count only with a value that looks random.
_SECRET_PAIR = re.compile(r"(?:key|sid|session|ticket)=(?=.*[a-z])(?=.*\d)[a-z0-9_.-]{20,}", re.IGNORECASE)

_SOURCES = (".py", ".json", ".toml")
# A file that is not listed counts, so an omission costs time and never leaves a stale fact.
_APART_FROM_FACTS = (
    *("__*__.py", "errors.py", "progress.py"),
    *(f"{package}/*" for package in ("api", "cli", "crawl", "remote", "review", "server", "statements", "views")),
    *("models/statements_*", "words/*/export.toml", "words/*/statements.toml"),
    *(f"pipeline/{module}.py" for module in ("evaluating", "inspecting", "workers")),
    *(
        f"workspace/{module}.py"
        for module in ("diagnosis", "explain", "export", "sample_sheets", "latest", "page_search", "query")
    ),
)


def digest(*parts: object) -> str:
    """Return a 96-bit key that depends on the parts alone."""
    text = "\x1f".join(map(str, parts))
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def number_of(*parts: object) -> int:
    """Return a 60-bit key, which SQLite stores and compares faster than text."""
    return number_of_bytes("\x1f".join(map(str, parts)).encode(errors="surrogatepass"))


def number_of_bytes(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=12).digest()[:8]) >> 4


def code_version() -> str:
    """Return a key that changes with the code, models and words that facts follow from, also between releases."""
    added = user_language_files()
    return digest(_package_version(), added) if added else _package_version()


@cache
def _package_version() -> str:
    package = Path(__file__).parent
    names = sorted(file.relative_to(package).as_posix() for file in package.rglob("*") if file.suffix in _SOURCES)
    return hashlib.sha1(b"".join((package / name).read_bytes() for name in names if bears_on_facts(name))).hexdigest()


def bears_on_facts(name: str) -> bool:
    """Tell whether a change to a file of the package may change the facts, or the triples that spell them."""
    return not any(fnmatchcase(name, pattern) for pattern in _APART_FROM_FACTS)


def segment(name: str) -> str:
    """Spell a name as the last part of an IRI, leaving Chinese readable."""
    return _UNSAFE.sub(lambda found: quote(found[0], safe="", errors="replace"), name)


def public_url(url: str) -> str:
    """Return a URL without its login and its secret parameters. One that has none comes back as it is."""
    url = _SESSION_IN_PATH.sub("", _LOGIN.sub(r"\1", url))
    located, _, fragment = url.partition("#")
    address, _, query = located.partition("?")
    public_query, public_fragment = _without_secrets(query), _without_secrets(fragment)
    if (public_query, public_fragment) == (query, fragment):
        return url
    return address + (f"?{public_query}" if public_query else "") + (f"#{public_fragment}" if public_fragment else "")


def _without_secrets(parameters: str) -> str:
    return "&".join(pair for pair in parameters.split("&") if not _is_secret(pair))


def _is_secret(pair: str) -> bool:
    name, _, value = pair.partition("=")
    return bool(value and (_SECRET_NAME.fullmatch(unquote(name)) or _SECRET_PAIR.fullmatch(pair)))
