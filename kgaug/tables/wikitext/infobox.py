"""An infobox template as the table that it draws, with its parameters' names for keys."""

import re

from kgaug import words
from kgaug.tables.cells import UNKNOWN

_EMBEDDED_START = '<table class="infobox" data-embedded>'
_EMBEDDED_END = "</table data-embedded>"
_NO = ("", "no", "n", "false", "0")
# One parameter may give the key of another: leader_title1 = Mayor, leader_name1 = Ida Penn.
_LABEL = re.compile(r"(.*?)(?:title|type|label|name)(\d*(?:_sec\d)?)")
_LABELLED = ("name", "info", "data", "date", "text", "")
_UNIT = re.compile(r"(.+?)_(km2|sq_mi|m2|ha|acre|km|mi|m|cm|mm|ft|in|kg|lb)")
_TIME = re.compile(r"(.+?)_(?:as_of|year)")
_LONGEST_NAME = 60


def infobox(arguments: dict[str, str]) -> str:
    """Return an infobox as HTML around the wikitext of its values."""
    fields = {name: value for name, value in arguments.items() if not name.isdigit() and len(name) <= _LONGEST_NAME}
    rows = []
    for key, value in _keyed({name.replace(" ", "_"): value for name, value in fields.items()}):
        if value.startswith(_EMBEDDED_START):
            rows.append(value.replace(_EMBEDDED_START, "").replace(_EMBEDDED_END, ""))
        elif UNKNOWN not in key:
            rows.append(f"<tr><th>{key}</th><td>\n{value}\n</td></tr>")
    if arguments.get("embed", arguments.get("child", "")).lower() not in _NO:
        return _EMBEDDED_START + "".join(rows) + _EMBEDDED_END
    return f'<table class="infobox">{"".join(rows)}</table>'


def _keyed(fields: dict[str, str]) -> list[tuple[str, str]]:
    """Give each value that is content its key."""
    labels, used = _labels(fields)
    times = _times(fields, used)
    pairs = []
    for name, value in fields.items():
        if value.startswith(_EMBEDDED_START):
            pairs.append(("", value))
        elif name in labels and value and labels[name]:
            pairs.append((labels[name], value))
        elif name not in used and name not in labels and value and not _is_for_display(name, value):
            key, value = _measured(name, value, fields)
            time = times.get(name) or times.get(name.partition("_")[0])
            if key:
                pairs.append((f"{key} ({time})" if time else key, value))
    return pairs


def _labels(fields: dict[str, str]) -> tuple[dict[str, str], set[str]]:
    """Return the key that the page gives for some parameters, and the parameters that give those keys."""
    labels, used = {}, set()
    for name, value in fields.items():
        label = _LABEL.fullmatch(name)
        if not label or not words.has("label_parameter", name):
            continue
        used.add(name)
        others = ((label[1] + ending).rstrip("_") + label[2] for ending in _LABELLED)
        if other := next((other for other in others if other in fields and other != name), ""):
            labels[other] = value
    return labels, used


def _times(fields: dict[str, str], used: set[str]) -> dict[str, str]:
    """Return the time of each group of figures, as `population_as_of` or `revenue_year` gives it."""
    times = {}
    for name, value in fields.items():
        dated = _TIME.fullmatch(name)
        if dated and (name.endswith("_as_of") or dated[1] in fields) and len(value) <= _LONGEST_NAME:
            times[dated[1]] = value
            used.add(name)
    return times


def _measured(name: str, value: str, fields: dict[str, str]) -> tuple[str, str]:
    """Move a unit from a name such as `area_km2` to its figure. Inches go with their feet."""
    measure = _UNIT.fullmatch(name)
    if not measure or not re.fullmatch(r"-?[\d,.]+", value) or not words.has("measure_parameter", measure[1]):
        return name.replace("_", " "), value
    stem, unit = measure[1], measure[2].replace("_", " ")
    if unit == "in" and fields.get(f"{stem}_ft"):
        return "", ""
    if unit == "ft" and (inches := fields.get(f"{stem}_in")):
        unit = f"ft {inches} in"
    return stem.replace("_", " "), f"{value}/{unit}" if "density" in stem else f"{value} {unit}"


def _is_for_display(name: str, value: str) -> bool:
    """A bridge has a `width`, and so has a picture. Where the name does not tell, the value does."""
    if words.has("display_parameter", name.replace("_", " ")) or words.has("display_value", value[-_LONGEST_NAME:]):
        return True
    return bool(re.search(r"colou?r$", name) and re.fullmatch("[a-z]+", value)) or (name == "size" and value.isdigit())
