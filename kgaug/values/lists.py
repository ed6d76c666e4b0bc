"""Several values in one text, and the note in brackets after a value."""

import re
from collections import defaultdict
from collections.abc import Sequence

from kgaug import words
from kgaug.values.model import Text
from kgaug.values.names import is_name, simplified, split_bracket
from kgaug.values.parse import parse
from kgaug.words import UNSPACED_LETTER, UNSPACED_LETTERS, is_unspaced, width

_BRACKETED = re.compile(r"《[^《》]*》|（[^（）]*）|\([^()]*\)|“[^“”]*”|【[^【】]*】|\[[^\[\]]*\]")
_SURE = re.compile(r"[、；;|｜•]| · |(?<=》) ?(?=《)")
_COMMA = re.compile(r"(?<!\d)[，,]|[，,](?!\d)")
_SLASH = re.compile(r"[/／]")
_SPACE = re.compile(rf"(?<=[{UNSPACED_LETTERS}》）)])\s+(?=[{UNSPACED_LETTERS}《])")
# A name of two letters that is set as wide as one of three: 郑 强
_PADDED = re.compile(rf"(?<![^\s、，])({UNSPACED_LETTER}) ({UNSPACED_LETTER})(?![^\s、，])")
_CLAUSE = re.compile(rf"{UNSPACED_LETTER}{{16}}。")
_ANY_SEPARATOR = re.compile(r"[、；;|｜•，,/／《\s]")
# An arrow before a figure is no bullet.
_LEADER = re.compile(
    r"^(?:[▪●■◆★·•*\-–]\s+|[▪●■◆★•]\s*|[▲▼△▽]\s*(?=[^\W\d_])(?!.{0,8}\d)"
    r"|\d{1,3}\s*[.、．)）](?!\d)\s*|[（(]\d{1,2}[)）]\s*|[①-⑳]\s*)"
)
_AND = r"${and_word}|, "
_NUMBERED_MARK = re.compile(rf"(?<=[\d%{UNSPACED_LETTERS}])[①-⑳]{{1,3}}$|(?<=\d\d\d|\d\.\d|\.\d\d)[¹²³⁴-⁹ᵃᵇᶜᵈ]$")
_NUMBERED_MARKS = tuple("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ")
_STARRED_LETTER = re.compile(r"[A-Z]\*")  # the star of A* is part of the name
_YEAR = re.compile(r"[12]\d{3}")
# What is wider than this, or has more words, is a clause.
_LIST_ITEM_WIDTH = 16
_LIST_ITEM_WORDS = 3
_PERSON_NAME_LENGTH = 4  # as in 欧阳娜娜
_PLACE_PARTS = 3  # commas mostly narrow a place, as in Houston, Texas, USA. More parts make a list
_LONGEST_PLACEHOLDER = 40
_LONGEST_ENDING = 12  # of a list, such as 等多个
_PHRASE_START = 3  # a shorter phrase has no inside to protect
_LONGEST_PHRASE = 200


class _Phrases:
    """Phrases that are never split, such as the texts of links. They are found in one pass over a line."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self.count = len(phrases)
        self.texts = set(phrases)
        lengths = defaultdict(set)
        for phrase in self.texts:
            if _PHRASE_START <= len(phrase) <= _LONGEST_PHRASE:
                lengths[phrase[:_PHRASE_START]].add(len(phrase))
        self._lengths = {start: sorted(sizes, reverse=True) for start, sizes in lengths.items()}

    def masked(self, line: str) -> str:
        if not self._lengths:
            return line
        pieces, position = [], 0
        while position < len(line):
            phrase = self._phrase_at(line, position)
            pieces.append(_mask(phrase) if phrase else line[position])
            position += len(phrase) or 1
        return "".join(pieces)

    def _phrase_at(self, line: str, position: int) -> str:
        for length in self._lengths.get(line[position : position + _PHRASE_START], ()):
            if (phrase := line[position : position + length]) in self.texts:
                return phrase
        return ""


_NO_PHRASES = _Phrases(())


def split_list(text: str, keep: Sequence[str] = (), loose: bool = True) -> list[str]:
    """Split a text that lists values. Prose stays whole, as do brackets, titles and the phrases in `keep`.

    Unless the list may be `loose`, a space or a comma parts only names as short as people's.
    """
    phrases = _Phrases(keep) if keep else _NO_PHRASES
    return [piece for line in text.split("\n") for piece in _split_line(line.strip(), phrases, loose) if piece]


def split_note(text: str) -> tuple[str, str]:
    """Split `815（2020年）` into the value and its note, leaving brackets that are part of a name or formula."""
    core, note = split_bracket(text)
    tight = text.endswith(")") and text.startswith("(", len(core)) and (core + note).isascii()
    if tight and not _YEAR.fullmatch(note):  # Ca(OH), 24.03(54)
        return text, ""
    return (core, note) if core else (text, "")


def is_placeholder(text: str) -> bool:
    """Tell whether a text only says that there is no value, or that it is not known."""
    if not text or words.has("blank", text):
        return True
    return len(text) <= _LONGEST_PLACEHOLDER and words.has("placeholder", simplified(text).strip("()（）。. "))


def _split_line(line: str, keep: _Phrases, loose: bool) -> list[str]:
    if line.isalnum() and keep.count < 2 and not _LEADER.match(line):  # most are one plain word
        return [_without_numbered_mark(line)]
    if line.endswith("。") and (("，" in line and "、" not in line) or _CLAUSE.search(line)):
        return [line]
    if "。" not in line[:-1]:
        line = _LEADER.sub("", line).removesuffix("。")
    if " " in line:
        line = _PADDED.sub(r"\1\2", line)
    if keep.count > 1 and (linked := _only_links(line, keep)):
        return linked
    if "。" not in line and not _ANY_SEPARATOR.search(line):
        return [_trim(line, listed=False)]
    masked = keep.masked(_BRACKETED.sub(lambda bracket: _mask(bracket[0]), line))
    masked = words.pattern("name_ending").sub(lambda ending: "_" * len(ending[0]), masked)
    clauses = [piece.strip() for piece in _COMMA.split(_SURE.sub("，", masked))]
    if "。" in masked or ("，" in masked and not all(map(_is_short, clauses))):
        return [line]
    cuts = _cuts(masked, clauses, keep.count, loose, is_unspaced(line))
    if not cuts or not isinstance(parse(line), Text):
        return [_trim(line, listed=False)]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(line)]
    return [_trim(line[start:end], listed=end == len(line)) for start, end in zip(starts, ends, strict=True)]


def _cuts(masked: str, clauses: list[str], links: int, loose: bool, is_unspaced_line: bool) -> list[re.Match[str]]:
    """Find the separators of a line, in order. Commas, slashes and spaces count only between short names."""
    cuts = list(_SURE.finditer(masked))
    may_be_list = is_unspaced_line or links == len(clauses) or len(clauses) > _PLACE_PARTS
    if may_be_list and all(map(_is_short, clauses)) and (loose or _are_like_people(clauses)):
        cuts += _COMMA.finditer(masked)
    if is_unspaced_line:
        if _are_names(_SLASH.split(_SURE.sub("/", masked))):
            cuts += _SLASH.finditer(masked)
        parts = _SPACE.split(_SURE.sub(" ", masked))
        if _are_names(parts) and (loose or _are_like_people(parts)):
            cuts += _SPACE.finditer(masked)
    return sorted(cuts, key=lambda cut: cut.start())


def _mask(phrase: str) -> str:
    return phrase[0] + "_" * (len(phrase) - 2) + phrase[-1]


def _only_links(line: str, keep: _Phrases) -> list[str]:
    """Split `A, B and C` where each is a phrase of its own."""
    pieces = words.regex(_AND).split(line)
    has_and = len(pieces) > line.count(", ") + 1
    return pieces if has_and and keep.texts.issuperset(pieces) else []


def _is_short(piece: str) -> bool:
    """Tell a list's item from a clause. Masked text counts for nothing."""
    bare = _BRACKETED.sub("", piece).replace("_", "")
    return len(bare.split()) <= _LIST_ITEM_WORDS if bare.isascii() else width(bare) <= _LIST_ITEM_WIDTH


def _are_like_people(pieces: list[str]) -> bool:
    return all(len(piece.strip()) <= _PERSON_NAME_LENGTH for piece in pieces)


def _are_names(pieces: list[str]) -> bool:
    return len(pieces) > 1 and all(_is_short(piece) and _is_word(piece) for piece in map(str.strip, pieces))


def _is_word(piece: str) -> bool:
    return len(piece) > 1 and is_name(piece) and not re.search(r"\d", _BRACKETED.sub("", piece))


def _without_numbered_mark(text: str) -> str:
    return _NUMBERED_MARK.sub("", text) if text.endswith(_NUMBERED_MARKS) else text


def _trim(piece: str, listed: bool) -> str:
    piece = _LEADER.sub("", piece.strip())
    if not _STARRED_LETTER.fullmatch(piece):
        piece = _without_numbered_mark(piece.rstrip("*†‡※，, "))
    if listed or words.has("and_so_on_after_title", piece):
        start = max(len(piece) - _LONGEST_ENDING, 0)
        piece = (piece[:start] + words.pattern("and_so_on").sub("", piece[start:])).strip()
    return piece
