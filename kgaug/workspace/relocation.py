"""A project that has been moved or copied: the paths that its workspace remembers follow it."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from kgaug.workspace.files import Files
from kgaug.workspace.ledger import Ledger


def path_finder(old_home: str, home: Path) -> Callable[[str], str]:
    """Give the function that finds a remembered path now.

    That is as far from the workspace as it was, if something is there, and else where it was.
    """

    def located(path: str) -> str:
        if old_home in ("", str(home)) or not Path(path).is_absolute():
            return path
        try:
            moved = os.path.normpath(home / os.path.relpath(path, old_home))
        except ValueError:  # on another drive
            return path
        return moved if Path(moved).exists() else path

    return located


def follow_move(ledger: Ledger, home: Path) -> None:
    state = ledger.state
    if state.home == str(home):
        return
    located = path_finder(state.home, home)
    ledger.create_function("located", 1, located)
    ledger.execute("UPDATE OR IGNORE files SET path = located(path)")
    ledger.execute("UPDATE OR IGNORE forgotten SET name = located(name), given = located(given)")
    Files(ledger).move_inputs(located)
    state.kb = replace(state.kb, sources=tuple(map(located, state.kb.sources)), profile=located(state.kb.profile))
    state.mappings = located(state.mappings)
    state.sites = tuple(map(located, state.sites))
    state.guides = tuple(map(located, state.guides))
    state.home = str(home)
