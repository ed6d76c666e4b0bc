"""Interpretations that a user gives in a file, in the JSON that `kgaug tables` prints."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from kgaug.errors import InputError, one_line
from kgaug.interpret.model import NO_PIN, Pin, Reading
from kgaug.interpret.patterns import Patterns
from kgaug.interpret.reviewed import ReviewedPin, differs
from kgaug.sources import Page
from kgaug.structure.model import RECORD_SHAPES
from kgaug.tables import Table


class UserPin(Pin, frozen=True):
    """With a `file`, it is for that file's tables or one of them. Without, for all tables of its `signature`."""

    file: str = ""
    table: int | UnsetType | None = UNSET
    id: str = ""
    position: int | UnsetType = UNSET  # among all of the page's tables; needed only where `table` is null
    signature: str = ""

    def is_for(self, file: str, position: int, table: Table) -> bool:
        own, given = PurePath(file).parts, PurePath(self.file).parts
        shorter = min(len(own), len(given))
        if not given or own[-shorter:] != given[-shorter:] or self.id not in ("", table.id):
            return False
        if self.table is None:
            return table.index is None and self.position in (UNSET, position)
        return self.table in (UNSET, table.index)


class Pins:
    """The user's pins, as they bear on one file. Of several for one table, the last counts."""

    def __init__(self, pins: Sequence[UserPin] = (), file: str = "", of_sheets: Pin = NO_PIN) -> None:
        self._pins, self._file = pins[::-1], file
        self._of_sheets = of_sheets  # for a spreadsheet that has no pin of its own

    def of_table(self, position: int, table: Table) -> Pin:
        usual = self._of_sheets if table.plain and table.index is not None else NO_PIN
        return next((pin for pin in self._pins if pin.is_for(self._file, position, table)), usual)

    def of_signature(self, signature: str) -> Pin:
        return next((pin for pin in self._pins if not pin.file and pin.signature == signature), NO_PIN)

    def structured(self, position: int, table: Table, read_as: Callable[[Pin], Reading]) -> tuple[Reading, Pin]:
        """Decide a table's structure. The pin for its signature is found once kgaug has read its headers."""
        pin = self.of_table(position, table)
        reading = read_as(pin)
        if isinstance(pin, UserPin) or self.of_signature(reading.signature) is NO_PIN:
            return reading, pin
        pin, own = self.of_signature(reading.signature), reading.structure
        if (pin.structure and differs(pin.structure, own)) or (pin.has_columns and own.shape not in RECORD_SHAPES):
            reading = replace(read_as(pin), signature=reading.signature)
        return reading, pin


NO_PINS = Pins()


def outranking(pins: Sequence[ReviewedPin], given: Pin) -> list[ReviewedPin]:
    """Return the pins from review that count beside the user's own. A model's never do."""
    if not isinstance(given, UserPin):
        return list(pins)
    return [pin for pin in pins if not pin.by_model and (pin.is_own or not given.file)]


def read_pins(path: Path, patterns: Patterns) -> tuple[UserPin, ...]:
    """Read JSON Lines, or one JSON object or array that may be laid out on many lines."""
    try:
        text = Page(str(path), str(path), "json", path.read_bytes()).text.strip()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not all(line.startswith("{") and line.rstrip().endswith("}") for _, line in lines):
        lines = [(1, text)]
    pins: list[UserPin] = []
    for number, line in lines:
        try:
            given = msgspec.json.decode(line, type=UserPin | list[UserPin])
            pins += [_checked(pin, patterns) for pin in (given if isinstance(given, list) else [given])]
        except ValueError as error:
            raise InputError(f"{path}:{number}: {one_line(error)}") from None
    return tuple(pins)


def _checked(pin: UserPin, patterns: Patterns) -> UserPin:
    if not pin.file and not pin.signature:
        raise ValueError('give the "file" or the "signature" of the tables that it is for')
    if not pin.structure and not pin.interpretations and not pin.records:
        raise ValueError('give a "structure", "interpretations" or both')
    for region in pin.interpretations:
        if region.pattern and region.pattern not in patterns:
            raise ValueError(f"there is no pattern {region.pattern}")
    roles = pin.structure.cells + "".join(pin.structure.cells_by_row.values()) if pin.structure else ""
    if set(roles) - set("KVUGFQX"):
        raise ValueError("the roles of cells are K, V, U, G, F, Q and X")
    return pin
