"""Names of properties: headers and keys, their units, and their synonyms."""

import re
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from kgaug import words
from kgaug.values.names import fold, simplified, split_bracket
from kgaug.values.parse import Expect
from kgaug.values.units import ONE, read_unit, unit_of
from kgaug.words import UNSPACED_LETTER, width

_PADDING = re.compile(rf"(?<={UNSPACED_LETTER})\s+(?={UNSPACED_LETTER}|[（(])")
_WIDEST_NAME = 32  # a wider one is a phrase or a sentence
_LONGEST_HEADER = 200  # a longer text is no header, and is not searched for a unit
_UNIT_IN_LATIN = re.compile(rf"(.*?{UNSPACED_LETTER}) ?/? ?([a-zμ%℃].*)")  # 面积km²
_UNIT_APART = re.compile(rf"({UNSPACED_LETTER}{{2,}})[ :：]+(\S+)")  # 人口 万人
_UNIT_AFTER_WORD = r"(.+?)${before_unit} ?(.+)"
_NOT_IN_A_NAME = re.compile(r"[。，,；;！!？?：:《》“”【】=|←→]|\d{4}|\d{3}\W+\d|^\d+\W*$")


class Header(Struct, frozen=True):
    """A header or key, taken apart: `常住人口（万人）` has the name 常住人口 and the unit 万人."""

    name: str = ""
    unit: str = ""
    note: str = ""
    language: str = ""  # the code of its page's language, where that is an added one

    def in_language(self, code: str) -> "Header":
        """Return the header as it is read in a table with this `language`."""
        return self if code == self.language else replace(self, language=code)

    def says(self, pattern: str) -> bool:
        """Test the name against one of the patterns in `kgaug.words`."""
        if self.language:
            return words.language_named(self.language).has(pattern, self.name)
        return _says(pattern, self.name)

    @property
    def expect(self) -> Expect:
        if self.unit:  # 时间（分钟） is a duration
            return "any"
        if self.says("time_header"):
            return "date"
        return "code" if self.says("code_header") else "any"

    @property
    def text(self) -> str:
        bracket = self.unit or self.note
        return f"{self.name} ({bracket})" if bracket else self.name


@lru_cache(maxsize=2**16)
def read_header(text: str) -> Header:
    if "[" in text:
        text = words.pattern("footnote").sub("", text)
    spaced = " ".join(text.replace("(s)", "").split()).strip(" :：•·.*-–—")
    text = _PADDING.sub("", spaced) if " " in spaced else spaced
    if len(text) > _LONGEST_HEADER:
        return Header(text)
    name, bracket = split_bracket(text, "）)]")
    if bracket and text.endswith("]") and not read_unit(bracket):
        return Header(text)
    if bracket:
        return _with_bracket(name, bracket)
    return _with_unit_apart(spaced) or _with_unit_at_end(text) or _with_unit_after_slash(text) or Header(text)


def _with_unit_apart(spaced: str) -> Header | None:
    parts = _UNIT_APART.fullmatch(spaced)
    if not parts or words.has("unit_label_ending", parts[1]):
        return None
    return None if unit_of(parts[2]) in (None, ONE) else Header(parts[1], parts[2])


def _with_unit_at_end(text: str) -> Header | None:
    if (parts := _UNIT_IN_LATIN.fullmatch(text)) and (unit := read_unit(parts[2])):
        return Header(parts[1], unit)
    if (parts := words.regex(_UNIT_AFTER_WORD).fullmatch(text)) and (unit := read_unit(parts[2])):
        return Header(parts[1].strip(" ,，"), unit)
    return None


def _with_unit_after_slash(text: str) -> Header | None:
    """Read 面积/km² and 人口/万人, but not 村/户."""
    if "/" not in text:
        return None
    for name, _, last in (text.partition("/"), text.rpartition("/")):
        measure = unit_of(last)
        if name and measure and (measure.base or measure.factor > 1):
            return Header(name, last.strip())
    return None


def _with_bracket(name: str, bracket: str) -> Header:
    """Tell a unit from a note. A header may have both: `人口（2020年，万人）`, `GDP（亿元）（2020年）`."""
    if unit := _unit(name, bracket):
        rest, note = split_bracket(name)
        return Header(rest, unit, note)
    rest, first = split_bracket(name)
    if unit := _unit(rest, first):
        return Header(rest, unit, bracket)
    parts = re.split("[，；;]|, ", bracket)
    if len(parts) == 2:
        for spelling, note in (parts, parts[::-1]):
            if unit := _unit(name, spelling):
                return Header(name, unit, note.strip())
    return Header(name, note=bracket)


def _unit(name: str, bracket: str) -> str:
    spelling = re.split("[:：]", bracket)[-1].strip()  # 单位：万人
    if spelling in ("m", "M", "k", "K") and _says("tally_header", name):
        return str(words.table("money_scales")[spelling.lower()])
    if unit := read_unit(spelling):
        return unit
    alternatives = spelling.split("/")  # such as 个/万元, over cells that give both
    return spelling if all(map(unit_of, alternatives)) else ""


@lru_cache(maxsize=2**14)
def is_property_name(name: str) -> bool:
    """Tell whether a text is fit to name a property: short, with letters, and no sentence or date."""
    if not 1 < width(name) <= _WIDEST_NAME or not any(map(str.isalpha, name)):
        return False
    return not _NOT_IN_A_NAME.search(name) and not words.has("numbering", name)


@lru_cache(maxsize=2**14)
def synonyms(name: str) -> tuple[str, ...]:
    """Return the match keys of a name and of its synonyms, its own first."""
    key = fold(name)
    return (key, *(other for other in _groups().get(key, ()) if other != key))


@cache
def _groups() -> dict[str, list[str]]:
    groups = [[fold(name) for name in group] for group in words.synonym_groups()]
    return {key: group for group in groups for key in group}


@lru_cache(maxsize=2**16)
def _says(pattern: str, name: str) -> bool:
    return words.has(pattern, simplified(name))
