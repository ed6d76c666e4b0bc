"""Raised text: a footnote's mark is left out, and a power stays raised, so that neither is glued to a figure."""

import re
from collections.abc import Container

from kgaug import words
from kgaug.values import simplified
from kgaug.words import is_unspaced

CONTEXT = 20  # characters before a mark that tell what it is

_RAISED = str.maketrans("0123456789+-−–abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿ°ᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_POWER = re.compile(r"[-−–+]?[0-9]+[-−+]?")
_NUMBER = re.compile(r"[0-9][0-9.,]*$")
_TIMES_TEN = re.compile(r"[×xX*·⋅] ?10$")
_WORD = re.compile(r"[^\W\d_]{4}$")  # a symbol, such as Ca or mc, is shorter
_FIRST_LETTERS = "abcdefg"  # later ones are units and variables: 3ʰ 36ᵐ, 2ⁿ
_LONGEST_BASE = 2  # digits: 2³² and 64² are powers, but 1820² is not


def raised(mark: str, before: str, explained: Container[str] = ()) -> str:
    """Return raised text as it is read after `before`. `explained` holds the marks that the page has notes for."""
    mark, before = mark.strip(), before[-CONTEXT:].rpartition("\n")[2]
    if words.has("footnote_mark", mark):
        return ""
    if _POWER.fullmatch(mark):
        return "" if _is_numbered_note(mark, before, explained) else mark.translate(_RAISED)
    if len(mark) == 1 and mark.isascii() and mark.isalpha() and before.strip():
        after_text = is_unspaced(before[-1]) or before[-1] in "%）》"
        if mark in explained or mark.lower() in _FIRST_LETTERS or (after_text and mark != "o"):
            return ""
        return mark.translate(_RAISED) if before[-1].isdigit() else mark
    return f"^{mark}" if before[-1:].isdigit() and mark[:1].isdigit() else mark


def lowered(text: str, before: str) -> str:
    """Keep a subscript apart from a figure, as in 101₂. In H2O it needs nothing."""
    return text.translate(_LOWERED) if before[-1:].isdigit() else text


def _is_numbered_note(mark: str, before: str, explained: Container[str]) -> bool:
    if not mark.isdigit() or not before.strip() or _TIMES_TEN.search(before):
        return False
    if words.has("powered", simplified(before.rstrip())):
        return mark not in ("2", "3")
    if number := _NUMBER.search(before):
        return mark in explained or len(number[0]) > _LONGEST_BASE
    if before[-1].isspace():  # it may belong to what follows, as in ¹⁴C
        return mark in explained
    if before[-1] == ")":
        return mark in explained or mark not in ("2", "3")
    return is_unspaced(before[-1]) or bool(_WORD.search(before)) or before[-1] in "%）》”"
