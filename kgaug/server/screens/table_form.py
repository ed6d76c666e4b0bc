"""The form of a table's interpretation. It remembers which fields were touched, and leaves the rest to kgaug."""

from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

from kgaug.errors import UsageError
from kgaug.interpret import Reading
from kgaug.messages import message, phrase
from kgaug.review.table_changes import NONE, TableChanges
from kgaug.server.screens.actions import Command, spell_options
from kgaug.server.screens.review_pages import number_in
from kgaug.server.state import Fields

_ROLE = "role-"  # before the number of a column
_READ_AS = {"none": "nothing", "rows": "records", "columns": "records", "pairs": "pairs", "list": "list"}
_SWITCHES = ("everywhere", "confirm")


class TableForm(Struct, frozen=True):
    touched: dict[str, str]  # the fields that the reviewer has changed, in this round or an earlier one
    region: int | None
    everywhere: bool
    confirm: bool
    is_as_shown: bool  # nothing was edited since the last preview

    @classmethod
    def of(cls, fields: Fields) -> "TableForm":
        """Read a form. Its hidden field `shown` has the values that the others were shown with."""
        shown = dict(parse_qsl(fields.get("shown", ""), keep_blank_values=True))
        given = {name: fields.get(name, "").strip() for name in shown}
        edited = {name: value for name, value in given.items() if value != shown[name]}
        earlier = {name: given[name] for name in fields.getlist("touched") if name in given}
        if fields.get("nothing"):
            edited["read_as"] = "nothing"
        touched = _consistent(earlier, {name: value for name, value in edited.items() if name not in _SWITCHES}, given)
        confirm = bool(fields.get("confirm")) or not shown
        region = None if "read_as" in edited else number_in(fields, "region")
        return cls(touched, region, bool(fields.get("everywhere")), confirm, not edited)

    def changes(self) -> TableChanges:
        touched = self.touched
        given: dict[str, object] = {
            name: touched.get(name, "") for name in ("read_as", "row_class", "measure", "holds")
        }
        given["key"] = _column(touched.get("key", ""))
        given["roles"] = {
            _column(name.removeprefix(_ROLE)): role for name, role in touched.items() if name.startswith(_ROLE)
        }
        given["subject"] = touched.get("subject") if touched.get("about") == "named" else touched.get("about", "")
        if "about" in touched and not given["subject"]:
            raise UsageError(phrase("type the name of the table's subject"))
        if "pattern" in touched:
            pattern, words = touched["pattern"], touched.get("relation", "")
            given["pattern"] = "" if pattern == NONE else pattern
            given["relation"] = NONE if pattern == NONE or not (pattern or words) else words
        try:
            return msgspec.convert(given | {"region": self.region, "confirm": self.confirm}, TableChanges)
        except msgspec.ValidationError:
            raise UsageError(message("the parameter {name} is missing or not valid", name=", ".join(touched))) from None

    def values(self, reading: Reading) -> dict[str, str]:
        """Return what the form shows of a reading."""
        values = {"read_as": _READ_AS[reading.structure.shape]}
        values |= {"everywhere": "1" if self.everywhere else "", "confirm": "1" if self.confirm else ""}
        if reading.frames:
            values |= _region_values(reading, min(self.region or 0, len(reading.frames) - 1))
        return values | {name: value for name, value in self.touched.items() if name in values}

    def command(self, table: str) -> Command:
        changes = self.changes()
        scope = ["--everywhere"] if self.everywhere else []
        if changes.read_as == "nothing":
            return ["table", table, "--nothing", *scope]
        command = spell_options(
            read_as=changes.read_as, region=changes.region, subject=changes.subject, key=changes.key
        )
        command += spell_options(**{"class": changes.row_class}, pattern=changes.pattern, relation=changes.relation)
        command += spell_options(measure=changes.measure, holds=changes.holds)
        for column, role in changes.roles.items():
            command += ["--role", f"{column}={role}"]
        if changes.confirm:
            command.append("--confirm")
        return ["table", table, *command, *scope]


def _consistent(earlier: dict[str, str], edited: dict[str, str], given: dict[str, str]) -> dict[str, str]:
    """Add new edits to the earlier ones. Where two fields say the same thing, the one that was just edited counts."""
    if "read_as" in edited:  # the other fields were those of another shape
        return {"read_as": edited["read_as"]}
    touched = earlier | edited
    if edited.get("subject") or touched.get("about") == "named":
        touched |= {"about": "named", "subject": given.get("subject", "")}
    if "relation" in edited and "pattern" not in edited:
        touched["pattern"] = ""
    elif "pattern" in edited and "relation" not in edited:
        touched.pop("relation", None)
    if touched.get("pattern") == "":
        touched["relation"] = given.get("relation", "")
    touched.pop(_ROLE + touched.get("key", ""), None)
    return touched


def _region_values(reading: Reading, region: int) -> dict[str, str]:
    meaning, shape = reading.interpretations[region], _READ_AS[reading.structure.shape]
    values = {"about": meaning.about, "subject": meaning.subject, "holds": meaning.holds}
    if shape == "records":
        values["key"] = NONE if meaning.key is None else str(meaning.key)
        values |= {f"{_ROLE}{place}": role for place, role in meaning.columns.items()}
    if "series" in meaning.columns.values():
        values["measure"] = meaning.measure
    if shape != "pairs" and meaning.key is not None:
        values["row_class"] = meaning.row_class
        values["pattern"] = meaning.pattern or ("" if meaning.relates else NONE)
        values["relation"] = meaning.relation
    return values


def _column(number: str) -> str:
    return f"#{number}" if number.isdecimal() else number
