"""What an IRI or a literal says by itself."""

import re
from decimal import Decimal, InvalidOperation
from urllib.parse import unquote

from pyoxigraph import Literal

from kgaug.values import Date, Number, Text, Value, fold, parse, split_bracket, split_list, split_note, unquoted

XSD = "http://www.w3.org/2001/XMLSchema#"
_NUMERIC = {XSD + name for name in ("integer", "decimal", "double", "float")}
_DATED = {XSD + name for name in ("date", "dateTime", "gYear", "gYearMonth")}
_DATE = re.compile(r"(-?\d{1,4})(?:-(\d\d)(?!:)(?:-(\d\d)(?!:))?)?")
_LONGEST_LIST = 2000


def title_of(iri: str) -> str:
    """Return an IRI's last part as text: `Mercury (planet)` for `…/Mercury_(planet)`."""
    last = (
        iri.rpartition("/resource/")[2]
        if "/resource/" in iri
        else re.split("[/#:]" if iri[:4] == "urn:" else "[/#]", iri)[-1]
    )
    return unquote(last.replace("_", " "))


def full_title(iri: str, label: str) -> str:
    """Return an entity's name with its sense, which many KBs keep in the IRI alone."""
    if "," not in iri and "%2C" not in iri and not iri.endswith(("）", ")", "%89", "%29", "%5D")):
        return label
    title = title_of(iri)
    return title if fold(title).startswith(fold(label)) else label


def without_sense(title: str) -> str:
    """Return `Mercury` for `Mercury (planet)`, and `Paris` for `Paris, Texas`."""
    return split_bracket(title, "）)]")[0].partition(", ")[0]


def spaced(name: str) -> str:
    """Spell `birthDate` as `birth date`."""
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda capital: " " + capital[0].lower(), name)


def value_of_text(text: str) -> Value:
    """Return the first of the values that `values_of` gives a string."""
    return Text(text) if len(text) > _LONGEST_LIST else parse(text)


def values_of(literal: Literal) -> list[Value]:
    """Return what a literal may be compared as. A string that lists several values gives each, and itself."""
    text, datatype = literal.value, literal.datatype.value
    if datatype in _DATED and (date := _DATE.match(text)):
        year, *rest = (int(part) for part in date.groups() if part)
        return [Date(year) if datatype == XSD + "gYear" else Date(year, *rest)]
    if datatype in _NUMERIC:
        try:
            amount = Decimal(text)
        except InvalidOperation:
            return [Text(text)]
        return (
            [Number(amount, step=Decimal(1).scaleb(min(int(amount.as_tuple().exponent), 0)))]
            if amount.is_finite()
            else []
        )
    if len(text) > _LONGEST_LIST:
        return [Text(text)]
    pieces = dict.fromkeys([text, *(unquoted(split_note(piece)[0]) for piece in split_list(text))])
    return [parse(piece) for piece in pieces]
