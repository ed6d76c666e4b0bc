"""Several values in one text, and the note in brackets after a value."""

import re

from kgaug import words
from kgaug.values.model import Text
from kgaug.values.names import HAN, is_name, split_bracket, width
from kgaug.values.parse import parse

_BRACKETED = re.compile(r"《[^《》]*》|（[^（）]*）|\([^()]*\)|“[^“”]*”|【[^【】]*】|\[[^\[\]]*\]")
_SURE = re.compile(r"[、；;|｜•]| · |(?<=》)\s*(?=《)")
_COMMA = re.compile(r"(?<!\d)[，,]|[，,](?!\d)")
_SLASH = re.compile(r"[/／]")
_SPACE = re.compile(r"(?<=[\u3400-\u9fff》）)])\s+(?=[\u3400-\u9fff《])")
_PADDED = re.compile(r"(?<![^\s、，])([\u3400-\u9fff]) ([\u3400-\u9fff])(?![^\s、，])")  # 郑 强, set as wide as three
_CLAUSE = re.compile(r"[\u3400-\u9fff]{16}。")
_LEADER = re.compile(
    r"^(?:[▪●■◆★·•*\-–]\s+|[▪●■◆★•▲▼△▽]\s*|\d{1,3}\s*[.、．)）](?!\d)\s*|[（(]\d{1,2}[)）]\s*|[①-⑳]\s*)"
)
_LIST_ITEM_WIDTH = 16


def split_list(text: str, keep: tuple[str, ...] = (), spaced: bool = True) -> list[str]:
    """Split a text that lists values. Prose stays whole, as do brackets, titles and the phrases in `keep`.

    Unless it may be `spaced`, a space or a comma parts only names as short as people's.
    """
    return [piece for line in text.split("\n") for piece in _split_line(line.strip(), keep, spaced) if piece]


def split_note(text: str) -> tuple[str, str]:
    """Split `815（2020年）` into the value and its note, leaving brackets that are part of a name or formula."""
    core, note = split_bracket(text)
    tight = text.endswith(")") and text.startswith("(", len(core)) and (core + note).isascii()
    if tight and not re.fullmatch(r"[12]\d{3}", note):  # Ca(OH), 24.03(54)
        return text, ""
    return (core, note) if core else (text, "")


def is_placeholder(text: str) -> bool:
    return not text or words.has("placeholder", text)


def _split_line(line: str, keep: tuple[str, ...], spaced: bool) -> list[str]:
    if line.isalnum() and not keep[1:] and not _LEADER.match(line):  # most are one plain word
        return [line]
    if line.endswith("。") and (("，" in line and "、" not in line) or _CLAUSE.search(line)):
        return [line]
    line = _LEADER.sub("", line).removesuffix("。") if line.count("。") <= line.endswith("。") else line
    line = _PADDED.sub(r"\1\2", line)
    masked = _BRACKETED.sub(lambda found: found[0][0] + "_" * (len(found[0]) - 2) + found[0][-1], line)
    for phrase in keep:
        if len(phrase) > 2:
            masked = masked.replace(phrase, phrase[0] + "_" * (len(phrase) - 2) + phrase[-1])
    if len(keep) > 1 and (linked := _only_links(line, keep)):
        return linked
    commas = [piece.strip() for piece in _COMMA.split(_SURE.sub("，", masked))]
    chinese = HAN.search(line) is not None
    if "。" in masked or ("，" in masked and not all(map(_is_short, commas))):
        return [line]
    cuts = list(_SURE.finditer(masked))
    # In English one comma mostly narrows a place, as in Houston, Texas.
    if (
        (chinese or len(keep) == len(commas) or len(commas) > 3)
        and all(map(_is_short, commas))
        and (spaced or max(map(len, commas)) <= 4)
    ):
        cuts += _COMMA.finditer(masked)
    for separator in (_SLASH, _SPACE):
        parts = [piece.strip() for piece in separator.split(_SURE.sub(" " if separator is _SPACE else "/", masked))]
        fitting = spaced or separator is _SLASH or max(map(len, parts)) <= 4
        if chinese and fitting and len(parts) > 1 and all(_is_short(part) and _is_word(part) for part in parts):
            cuts += separator.finditer(masked)
    if not cuts or not isinstance(parse(line), Text):
        return [_trim(line, listed=False)]
    cuts.sort(key=lambda cut: cut.start())
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(line)]
    return [_trim(line[start:end], listed=end == len(line)) for start, end in zip(starts, ends, strict=True)]


def _only_links(line: str, keep: tuple[str, ...]) -> list[str]:
    """Split `A, B and C` where each is a phrase of its own."""
    pieces = re.split(r",? (?:and|&) |, |和|与|及", line)
    return pieces if len(pieces) > max(line.count(", ") + 1, 1) and all(piece in keep for piece in pieces) else []


def _is_short(piece: str) -> bool:
    """Tell a list's item from a clause. Masked text counts for nothing."""
    bare = _BRACKETED.sub("", piece).replace("_", "")
    return len(bare.split()) <= 3 if bare.isascii() else width(bare) <= _LIST_ITEM_WIDTH


def _is_word(piece: str) -> bool:
    return len(piece) > 1 and is_name(piece) and not re.search(r"\d", _BRACKETED.sub("", piece))


def _trim(piece: str, listed: bool) -> str:
    piece = _LEADER.sub("", piece.strip()).rstrip("*†‡，, ")
    return words.pattern("and_so_on").sub("", piece).strip() if listed or piece.endswith("》等") else piece
