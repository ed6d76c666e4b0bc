"""A value's text made to stand alone, where its header, its note or an arrow changes what it means."""

import re

from kgaug import words
from kgaug.values.dates import parse_date
from kgaug.values.model import Number, Text
from kgaug.values.names import simplified
from kgaug.values.parse import is_time, parse
from kgaug.values.periods import period_of
from kgaug.values.properties import Header
from kgaug.words import Language, language_of

# △ is left alone: in Japanese and Taiwanese accounts it is the minus sign.
_UP, _DOWN = "▲↑⬆↗⇧🔺", "▼▽↓⬇↘⇩🔻"
_ARROWED = re.compile(rf"([{_UP}{_DOWN}])\ufe0f? ?(.+)|(.+?) ?([{_UP}{_DOWN}])\ufe0f?")
_SHORT_MILLIONS = re.compile(r"([^$£€¥]*\d) ?[mM]")
_BARE_YEAR = re.compile(r"[0-9]{1,4}")
_LONGEST = 60  # a longer text is no number or date


def restated(text: str, note: str, header: Header) -> tuple[str, str]:
    """Return a value's text and note, so that the text is true when it is read without the header or the note."""
    if len(text) > _LONGEST or not any(map(str.isdigit, text)) or header.expect == "code":
        return text, note
    text = _with_sign(text, note, header)
    if header.says("tally_header") and not header.unit and (short := _SHORT_MILLIONS.fullmatch(text)):
        text = f"{short[1]} million"  # a population of 4.5m is not in metres
    is_dated = header.says("dated_header")
    if not (note or header.note or is_dated):
        return text, note
    if note and (reckoned := _in_calendar(text, _spelled_out(note, is_dated), alone=True)):
        return reckoned, ""
    # In its name, a header may speak of 民国 or of BC without being about dates.
    statement = _spelled_out(header.note, is_dated)
    if is_dated:
        statement = f"{header.name} {statement}"
    return _in_calendar(text, statement, alone=not is_dated) or text, note


def _spelled_out(note: str, is_dated: bool) -> str:
    return str(words.table("date_notes").get(note, note)) if is_dated else note


def _with_sign(text: str, note: str, header: Header) -> str:
    """An arrow is the sign of a change, but only the trend of a level. Where it may be either, it stays."""
    if arrowed := _ARROWED.fullmatch(text):
        figure, falls = arrowed[2] or arrowed[3], (arrowed[1] or arrowed[4]) in _DOWN
    elif header.says("change_header") and (word := words.pattern("fall_word").match(text)):
        figure, falls = text[word.end() :], True
    else:
        return text
    # Infoboxes mark each year's figure with its trend, and a space: ▼ 2.1% (2019).
    yearly = bool(note) and period_of(note) is not None
    value = parse(figure, unit=header.unit)
    if not isinstance(value, Number):
        is_sign = falls and not yearly and not figure[0].isalpha()
        is_bullet = arrowed is not None and arrowed[1] is not None and not is_sign
        return figure if is_bullet else text
    if not falls or value.amount <= 0 or header.says("fall_header"):
        return figure
    if header.says("change_header"):
        return text if yearly or value.bound or figure[0] == "+" else "-" + figure
    is_level = yearly or (value.unit != "%" and text[1] == " ")
    return figure if is_level else text


def _in_calendar(text: str, statement: str, alone: bool) -> str:
    """Mark a date with the era or calendar that a statement names. Return nothing if there is none to mark.

    A note must name it `alone`: in 1901年3月12日（农历正月廿二） the date itself is Gregorian.
    """
    statement = simplified(statement)
    if words.has("gregorian", statement):
        return ""
    for kind in ("before_era", "counted_era", "other_calendar"):
        name = words.pattern(f"{kind}_name").search(statement)
        if name and (not alone or words.has(f"{kind}_note", statement)):
            return _marked(text, kind, name[0])
    return ""


def _marked(text: str, kind: str, name: str) -> str:
    if words.has(f"{kind}_name", simplified(text)):
        return ""
    language = language_of(name)
    marked = language.form(f"in_{kind}", era=name, date=_as_date(text, language))
    if kind == "counted_era":  # a column may mix 民国 years with those of the common era
        return marked if parse_date(marked) else ""
    if kind == "before_era":
        return _each_before_era(text, marked, language)
    return marked if _BARE_YEAR.fullmatch(text) or is_time(parse(text, "date")) else ""


def _as_date(text: str, language: Language) -> str:
    return language.form("year", year=text) if _BARE_YEAR.fullmatch(text) else text


def _each_before_era(text: str, marked: str, language: Language) -> str:
    """Both ends of a range are before the era."""
    if words.has("before_era", simplified(text)) or words.has("common_era", simplified(text)):
        return ""
    is_negative = text[0] in "-−"
    if is_negative or not marked.startswith(text):  # only an era after a range covers both its ends
        ends = words.pattern("until").split(text.lstrip("-−"))
        marked = "-".join(language.form("before_era", date=_as_date(end, language)) for end in ends)
    if not isinstance(parse(marked, "date"), Text) or is_time(parse(text, "date")):
        return marked
    return ""
