"""The commands and environments that kgaug knows, from `commands.toml`. Names are given without their backslash."""

import tomllib
from importlib.resources import files

_KNOWN = tomllib.loads(files(__package__).joinpath("commands.toml").read_text("utf-8"))


def _by_name(section: str) -> dict[str, str]:
    return {name: meaning for meaning, names in _KNOWN[section].items() for name in names.split()}


KINDS: dict[str, frozenset[str]] = {kind: frozenset(names.split()) for kind, names in _KNOWN["kinds"].items()}
DROPPED = _by_name("dropped")
ENVIRONMENTS = _by_name("environments")
SYMBOLS = _by_name("symbols") | {" ": " ", "\n": " "}
ACCENTS = _by_name("accents")
