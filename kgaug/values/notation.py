"""Values in an added language's notation, respelled in the common one: `3,5 Mio. €` becomes `3.5 million €`.

This is done once, when a page is parsed. A value is read again wherever it is compared or exported, long after its page
is out of sight, so it must mean the same to every reader.
"""

import re
from functools import cache

from kgaug import words
from kgaug.values.dates import month_name, valid_date
from kgaug.values.lists import is_placeholder
from kgaug.values.model import Text
from kgaug.values.parse import parse
from kgaug.values.periods import period_of
from kgaug.values.units import read_unit
from kgaug.words import Language

_DIVIDER = re.compile(r"(\n|[()\[\];|•·]|[,:] )")
_ORNAMENTS = " *†‡▲▼△▽↑↓"
_LONGEST = 80  # a longer piece is prose


class Respeller:
    """Respells the parts of a text that are values. Names and prose stay as they are."""

    def __init__(self, language: Language) -> None:
        notation = language.notation
        self._decimal_mark = notation.decimal_mark
        self._figure = _figure_pattern(notation.decimal_mark, notation.group_marks)
        self._dates = [re.compile(rf"(?<![\w.])(?:{date})(?!\w)", re.IGNORECASE) for date in notation.dates]
        self._months = {name.casefold(): number for name, number in language.table("months").items()}
        self._in_english: dict[str, str] = language.table("in_english")
        spellings = "|".join(map(re.escape, sorted(self._in_english, key=len, reverse=True))) or "(?!)"
        self._word = re.compile(rf"(?<![^\W\d])(?:{spellings})(?![^\W\d])")

    def respelled(self, text: str) -> str:
        pieces = _DIVIDER.split(text)
        for place in range(0, len(pieces), 2):  # the dividers have the odd places
            is_bracketed = place > 0 and pieces[place - 1] in "(["
            pieces[place] = self._piece(pieces[place], is_bracketed)
        return "".join(pieces)

    def _piece(self, piece: str, is_bracketed: bool) -> str:
        if len(piece) > _LONGEST:
            return self._with_first_date(piece)
        common = piece
        for date in self._dates:
            common = date.sub(self._date, common)
        common = self._figure.sub(self._number, common)
        common = self._word.sub(lambda word: self._in_english[word[0]], common)
        if common == piece:
            return piece
        core = common.strip(_ORNAMENTS)
        # A word such as Einwohner is a unit in brackets, and else a header.
        if _is_value(core) or (is_bracketed and read_unit(core)):
            return common
        return self._with_first_date(piece)

    def _with_first_date(self, piece: str) -> str:
        """Respell the date that opens `4. März 1921 in Bonn`, whose day would pass for the number of a list's item."""
        start = len(piece) - len(piece.lstrip(_ORNAMENTS))
        for date in self._dates:
            if written := date.match(piece, start):
                return piece[:start] + self._date(written) + piece[written.end() :]
        return piece

    def _date(self, written: re.Match[str]) -> str:
        parts = written.groupdict(default="")
        year, month, day = parts["year"], parts["month"], parts.get("day", "")
        number = int(month) if month.isdecimal() else self._months.get(month.casefold(), 0)
        has_figures = year.isdecimal() and (not day or day.isdecimal())
        if not has_figures or not valid_date(int(year), number, int(day) if day else None):
            return written[0]
        return f"{day.lstrip('0')} {month_name(number)} {year}".lstrip()

    def _number(self, figure: re.Match[str]) -> str:
        """Keep the groups of digits apart, since 1,990 is no year."""
        whole, mark, fraction = figure[0].partition(self._decimal_mark)
        return re.sub(r"\D", ",", whole) + (f".{fraction}" if mark else "")


@cache
def respeller(language: Language) -> Respeller:
    return Respeller(language)


def _figure_pattern(decimal_mark: str, group_marks: str) -> re.Pattern[str]:
    """Match a figure that is whole in this notation. `1.2.3`, and `3.14` where a point groups digits, are none."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{re.escape(group_marks)}]\d{{3}})+|" if group_marks else ""
    return re.compile(rf"(?<!\d)(?<!\d[.,])(?:{grouped}\d+)(?:{re.escape(decimal_mark)}\d+)?(?![.,]?\d)", re.ASCII)


def _is_value(text: str) -> bool:
    """Tell whether a text in the common notation is a figure or a time, or stands in for a value."""
    if not any(map(str.isalpha, text)) or not isinstance(parse(text), Text) or period_of(text):
        return True
    return is_placeholder(text) or words.has("ongoing", text) or words.has("ditto", text)
