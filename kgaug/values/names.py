"""Names: their match keys, their senses, and whether a text is one at all."""

import re
import unicodedata
from functools import lru_cache

from kgaug import words
from kgaug.words import script_of, width

_NOISE = re.compile(r"[^\w+#]|_")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SENTENCE = re.compile(r"[。；;]|，.{6,}|：.{20,}|\w{4}\. [A-Z].* ")
_TITLE = re.compile(r"《[^《》]+》|“[^“”]+”|「[^「」]+」|\"[^\"]+\"")
_OPENING = {"）": "（(", ")": "（(", "]": "["}
_NAME_WIDTH = 80  # a wider text is prose
# Not NFKC, which would turn 10² into 102.
_HALF_WIDTH = str.maketrans("０１２３４５６７８９．，％／＋－＄\u00a0\u2009\u202f", "0123456789.,%/+-$   ")
_FULL_WIDTH = re.compile(f"[{''.join(map(chr, _HALF_WIDTH))}]")
_MAY_HAVE_SIGN = re.compile("[-−⁻<>=＜＞＝≤≥≦≧⩽⩾≠♀♂♯♭*]")
_NARROW_SIGNS = str.maketrans("＜＞＝", "<>=")
_SIGN_SPELLINGS = {">=": "≥", "<=": "≤", "!=": "≠", "≧": "≥", "≦": "≤", "⩾": "≥", "⩽": "≤"}
_SIGN_SPELLINGS |= {"-": "−", "⁻": "−", "*": "∗", "♯": "#"}
# The signs that tell names apart, as against the same characters used for quotes, dashes and breadcrumbs.
_SIGN = re.compile(
    r"""(
        [≤≥≦≧⩽⩾≠♀♂♯♭]
      | (?:[<>!]=|[<>=])(?=[ ]?[-−+]?\d(?![^<>]{0,80}>$))  # pH > 7, but not <1984>
      | (?<=\b[A-Za-z])(?:[<>!]=|[<>=])(?=[A-Za-z]\b)                  # a>b
      | (?<=\b[A-Za-z][ ])(?:[<>!]=|[<>=])(?=[ ][A-Za-z]\b)
      | ^[-−](?=\d)                                                    # -5℃
      | (?:(?<=(?<![A-Za-z])[A-Za-z])|(?<=(?<![A-Za-z])[A-Za-z]{2})|(?<=(?<![A-Za-z])[A-Z]{3}))[-−](?=[）)]?$)  # Rh-
      | ⁻
      | (?<=^[A-Z])\*(?![A-Za-z])                                      # A*
    )""",
    re.VERBOSE,
)


@lru_cache(maxsize=2**16)
def simplified(text: str) -> str:
    """Return the text in simplified script."""
    return script_of(text).standard(text)


@lru_cache(maxsize=2**16)
def fold(name: str) -> str:
    """Return the key under which spellings of one name meet: no case, accents, punctuation or script.

    A sign stays where it is all that tells two names apart, as in `C++`, `pH > 7` and `Rh-`.
    """
    if not _MAY_HAVE_SIGN.search(name):
        return _letters(name)
    name = name.translate(_NARROW_SIGNS)
    key = []
    for number, piece in enumerate(_SIGN.split(name)):
        is_sign = number % 2
        key.append(_SIGN_SPELLINGS.get(piece, piece) if is_sign else _letters(piece))
    return "".join(key)


def half_width(text: str) -> str:
    """Respell full-width digits and the signs that go with them."""
    return text.translate(_HALF_WIDTH) if _FULL_WIDTH.search(text) else text


def _letters(name: str) -> str:
    if not name.isascii():
        if not unicodedata.is_normalized("NFKD", name):
            name = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", name)))
        name = simplified(_ACCENTS.sub("", name))
    name = name.casefold()
    return name if name.isalnum() else _NOISE.sub("", name)


@lru_cache(maxsize=2**16)
def tokens(text: str) -> tuple[str, ...]:
    """Cut a text into words."""
    return tuple(word for word in script_of(text).words(simplified(text)) if word.isalnum())


@lru_cache(maxsize=2**14)
def is_common_noun(phrase: str) -> bool:
    """Tell whether a dictionary finds a common noun at a phrase's head, as in 国家级园区 and not in 测定准备."""
    script = script_of(phrase)
    tagged = script.tagged(simplified(phrase))
    return bool(tagged) and tagged[-1][1] in script.noun_tags


def split_bracket(text: str, closers: str = "）)") -> tuple[str, str]:
    """Split `广州（广东省省会）` into the name and what its closing bracket holds."""
    if not text or text[-1] not in closers:
        return text, ""
    opening, depth = _OPENING[text[-1]], 0
    for position in range(len(text) - 1, 0, -1):
        if text[position] in opening:
            depth -= 1
        elif _OPENING.get(text[position]) == opening:
            depth += 1
        if depth == 0:
            return text[:position].rstrip(), text[position + 1 : -1].strip()
    return text, ""


def unquoted(name: str) -> str:
    """Take off the marks around a title, as in `《长恨歌》`."""
    return name[1:-1].strip() if _TITLE.fullmatch(name) else name


@lru_cache(maxsize=2**16)
def is_name(text: str) -> bool:
    """Tell a name from a sentence, a bare number or punctuation."""
    if len(text) > _NAME_WIDTH or width(text) > _NAME_WIDTH or not any(map(str.isalpha, text)):
        return False
    return text != unquoted(text) or not (_SENTENCE.search(text) or words.has("numbering", text))
