"""Names of properties: headers and keys, their units, and their synonyms."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from kgaug import words
from kgaug.values.names import fold, simplified, split_bracket, width
from kgaug.values.numbers import unit_of
from kgaug.values.parse import Expect

_PADDING = re.compile(r"(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff（(])")
_LONGEST_NAME = 32


class Header(Struct, frozen=True):
    """A header or key, taken apart: `常住人口（万人）` has the name 常住人口 and the unit 万人."""

    name: str = ""
    unit: str = ""
    note: str = ""

    def says(self, pattern: str) -> bool:
        """Test the name against one of the patterns in `kgaug.words`."""
        return _says(pattern, self.name)

    @property
    def expect(self) -> Expect:
        return "date" if self.says("time_header") else "code" if self.says("code_header") else "any"

    @property
    def text(self) -> str:
        bracket = self.unit or self.note
        return f"{self.name} ({bracket})" if bracket else self.name


@lru_cache(maxsize=2**14)
def read_header(text: str) -> Header:
    text = _PADDING.sub("", " ".join(words.pattern("footnote").sub("", text).replace("(s)", "").split())).strip(
        " :：•·.*-–—"
    )
    name, bracket = split_bracket(text)
    if bracket:
        spelling = re.sub(r"^.*[:：]\s*", "", bracket)  # 单位：万人
        return Header(name, unit=spelling) if _is_unit(spelling) else Header(name, note=bracket)
    if (found := re.fullmatch(r"(.*?[\u3400-\u9fff])\s*/?\s*([a-zμ%℃].*)", text)) and _is_unit(found[2]):
        return Header(found[1], unit=found[2])
    name, _, last = text.rpartition("/")
    return Header(name, unit=last) if name and (unit_of(last) or ("",))[0] else Header(text)


@lru_cache(maxsize=2**14)
def is_property_name(name: str) -> bool:
    """Tell whether a text is fit to name a property: short, with letters, and no sentence or date."""
    if not 1 < width(name) <= _LONGEST_NAME or not any(map(str.isalpha, name)):
        return False
    return not re.search(r"[。，,；;！!？?：:《》“”【】=|←→]|\d{4}|\d{3}\W+\d|^\d+\W*$", name) and not words.has(
        "numbering", name
    )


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


def _is_unit(spelling: str) -> bool:
    return all(unit_of(part) for part in spelling.split("/"))
