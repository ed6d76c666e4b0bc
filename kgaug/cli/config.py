"""`kgaug.toml`: defaults for the commands' arguments. Its paths are relative to its own folder."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict

from kgaug.cli.options import DEFAULT_CRAWL_FOLDER, DEFAULT_FOLDER
from kgaug.errors import UsageError, one_line

_OneOrMore = str | list[str] | None


class _AskSection(Struct, forbid_unknown_fields=True):
    url: str | None = None
    model: str | None = None
    limit: int | None = None
    doubt: float | None = None
    timeout: float | None = None
    parallel: int | None = None


class _CrawlSection(Struct, forbid_unknown_fields=True):
    urls: _OneOrMore = None
    sitemaps: _OneOrMore = None
    entities: str | None = None
    follow: int | None = None
    delay: float | None = None
    contact: str | None = None
    out: str = str(DEFAULT_CRAWL_FOLDER)


class _PushSection(Struct, forbid_unknown_fields=True):
    url: str | None = None
    query_url: str | None = None


class _SettingsFile(Struct, forbid_unknown_fields=True):
    """None stands for a key that the file does not set."""

    workspace: str = str(DEFAULT_FOLDER)
    workers: int | None = None
    inputs: _OneOrMore = None
    kb: _OneOrMore = None
    profile: str | None = None
    graphs: _OneOrMore = None
    threshold: float | None = None
    method: str | None = None
    mappings: str | None = None
    interpretations: str | None = None
    patterns: str | None = None
    sites: _OneOrMore = None
    scheduler: str | None = None
    report: str | None = None
    language: str | None = None
    ask: _AskSection = field(default_factory=_AskSection)
    crawl: _CrawlSection = field(default_factory=_CrawlSection)
    push: _PushSection = field(default_factory=_PushSection)


# What each command takes of the keys outside the sections, besides `workspace` and `workers`.
_KEYS_OF_COMMAND = {
    "augment": (
        *("inputs", "kb", "profile", "graphs", "threshold", "method", "mappings"),
        *("interpretations", "patterns", "sites", "scheduler", "report", "language"),
    ),
    "load": ("kb", "profile", "graphs"),
    "match": ("kb", "profile", "method", "mappings", "interpretations"),
    "tables": ("kb", "profile", "interpretations", "patterns", "sites"),
    "verify": ("kb", "profile", "interpretations", "patterns", "sites"),
    "results": ("kb", "profile"),
    "report": ("language",),
}
_LISTS = ("inputs", "kb", "graphs", "sites", "urls", "sitemaps")
_PATHS = ("folder", "inputs", "kb", "mappings", "interpretations", "patterns", "sites", "report", "out")


def defaults(file: Path, command: str) -> dict[str, Any]:
    """Return the defaults that a file gives a command, by the names of the command's parameters."""
    given = _parameters(_read(file), command)
    return {name: _as_argument(name, value, file.parent) for name, value in given.items() if value is not None}


def _read(file: Path) -> _SettingsFile:
    try:
        return msgspec.convert(tomllib.loads(file.read_text("utf-8-sig")), _SettingsFile)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`").replace(" | null", "")  # TOML has no null
        raise UsageError(f"{file}: {cause}; the settings are {', '.join(_keys())}") from None
    except ValueError as error:
        raise UsageError(f"{file}: {one_line(error)}") from None


def _keys() -> list[str]:
    keys = []
    for key, value in asdict(_SettingsFile()).items():
        if isinstance(value, Struct):
            keys += [f"{key}.{inner}" for inner in asdict(value)]
        else:
            keys.append(key)
    return keys


def _parameters(settings: _SettingsFile, command: str) -> dict[str, Any]:
    parameters: dict[str, Any] = {"folder": settings.workspace, "workers": settings.workers}
    for key in _KEYS_OF_COMMAND.get(command, ()):
        parameters[key] = getattr(settings, key)
    if command == "augment":
        ask = asdict(settings.ask)
        parameters |= {"ask": ask.pop("url"), "model": ask.pop("model")}
        parameters |= {f"ask_{key}": value for key, value in ask.items()}
    elif command == "crawl":
        parameters |= asdict(settings.crawl)
    elif command == "push":
        parameters |= asdict(settings.push)
    return parameters


def _as_argument(name: str, value: object, folder: Path) -> object:
    """Make a list of a single value where one is wanted, and put relative paths in the file's `folder`."""
    if name in _LISTS and isinstance(value, str):
        value = [value]
    is_path = name in _PATHS or (name == "profile" and str(value).endswith(".toml"))
    if not is_path:
        return value
    if isinstance(value, list):
        return [_inside(folder, path) for path in value]
    return _inside(folder, str(value))


def _inside(folder: Path, path: str) -> str:
    return path if "://" in path else str(folder / Path(path).expanduser())
