"""Links, language variants and bold text."""

import re
from html import escape, unescape
from urllib.parse import quote

from kgaug import limits, words
from kgaug.sources.sites.variants import preferred
from kgaug.tables.cells import UNKNOWN

_BRACKET = re.compile(r"(\[\[|\]\]|-\{|\}-)")
_OPENER_OF = {"]]": "[[", "}-": "-{"}
_EXTERNAL = re.compile(r"\[((?:https?:)?//[^\s\[\]<>\"]++) *+([^\[\]\n]*+)\]")
# What was never closed takes its own pipes with it, or they would divide a cell's attributes from its text.
_LEFT_OVER = re.compile(r"(?:\{\{|\[\[|-\{(?!\|))(?:[^|!<\n]|\|(?!\|))*+|\}\}|\]\]|(?<!\|)\}-")
_SWITCH = re.compile(r"__[A-Z]{3,20}__")
_NO_TITLE = re.compile(rf"[<>\[\]{{}}\n{UNKNOWN}]")
_OTHER_WIKI = re.compile(r"[a-z]{2,3}(?:-[a-z]{2,10}){0,2}:")
_LONGEST_TITLE = 255
_QUOTES = re.compile(r"('{2,})")
_BOLD, _BOLD_ITALIC = "'" * 3, "'" * 5

_CODE = r"(?:zh|gan|wuu|yue|sr|kk|uz|ku|tg|iu|crh|shi)(?:-[a-z]{2,4})?"
_FLAGS = re.compile(rf"(?:\s*+(?:{_CODE}|[AHTDRNS-])\s*+;?)*+")
_RULE = re.compile(rf"\s*+(?:([^;:=]*+)=>\s*+)?({_CODE})\s*+:", re.IGNORECASE)
_HIDDEN_FLAGS = {"H", "T", "-"}  # they add or remove a rule, or set the title


def links_to_html(text: str) -> str:
    """Render links and variants, the innermost first. Markup that is left open or unmatched becomes unknown."""
    pieces: list[str] = []
    opened: list[tuple[str, int]] = []  # each bracket, and its place among the pieces
    heights = [0]  # of what is nested in each
    for piece in _BRACKET.split(_EXTERNAL.sub(_external, _SWITCH.sub("", text))):
        if piece in ("[[", "-{"):
            opened.append((piece, len(pieces)))
            heights.append(0)
        elif opened and _OPENER_OF.get(piece) == opened[-1][0]:
            opener, start = opened.pop()
            height = heights.pop() + 1
            limits.require(height, limits.TEMPLATE_DEPTH, "links inside one another")
            heights[-1] = max(heights[-1], height)
            inside = "".join(pieces[start + 1 :])
            del pieces[start:]
            piece = _link(inside) if opener == "[[" else _variant(inside)
        pieces.append(piece)
    return _LEFT_OVER.sub(UNKNOWN, "".join(pieces))


def with_bold(line: str) -> str:
    """Render the apostrophes of one line. Italics do not matter, and are dropped."""
    if "''" not in line:
        return line
    pieces, bold = [], False
    for piece in _QUOTES.split(line):
        if piece.startswith(_BOLD):
            bold = not bold
            markup = _BOLD_ITALIC if piece.startswith(_BOLD_ITALIC) else _BOLD
            pieces.append(piece.removeprefix(markup) + ("<b>" if bold else "</b>"))
        elif piece != "''":
            pieces.append(piece)
    return "".join(pieces) + ("</b>" if bold else "")


def _external(link: re.Match[str]) -> str:
    url, label = link[1].replace("|", "%7C"), link[2]
    return f'<a href="{url}">{label}</a>' if label else url


def _link(inside: str) -> str:
    title, _, label = inside.partition("|")
    title = title.strip()
    if words.has("picture_link", title):
        return "<img>"
    if len(title) > _LONGEST_TITLE or _NO_TITLE.search(title) or not title:
        return UNKNOWN + inside + UNKNOWN if "\n" in inside else UNKNOWN  # it may have swallowed rows
    if words.has("category_link", title) or (_OTHER_WIKI.match(title) and not label):
        return ""
    label = label.replace("|", "&#124;") or title.lstrip(":")
    if title.startswith(":") or _OTHER_WIKI.match(title):
        return label
    path = quote(unescape(title), safe="#", errors="replace")
    return f'<a href="/wiki/{escape(path)}">{label}</a>'


def _variant(inside: str) -> str:
    """Return what a reader sees of `-{flags|rules}-`."""
    written, pipe, text = inside.partition("|")
    if not pipe or not _FLAGS.fullmatch(written.strip()):
        written, text = "", inside
    flags = {flag.strip() for flag in written.split(";")}
    if flags & _HIDDEN_FLAGS:
        return ""
    if flags & {"D", "N"}:  # they show a rule's description, or a variant's name
        return UNKNOWN
    if "R" in flags or not _RULE.match(text):
        return text
    return preferred(_rules(text)).strip()


def _rules(text: str) -> dict[str, str]:
    """Read `zh-cn:悉尼; zh-tw:雪梨`. A semicolon that no code follows is part of the text."""
    rules: dict[str, list[str]] = {}
    current: list[str] = []
    for piece in text.rstrip("; \n").split(";"):
        if rule := _RULE.match(piece):
            original, code = rule.groups()
            current = rules[code.lower()] = [piece[rule.end() :]]
            if original:  # a rule for one variant leaves the others with the original
                rules.setdefault("*", [original])
        else:
            current.append(piece)
    return {code: ";".join(pieces) for code, pieces in rules.items()}
