"""Refuses markup that nests too deeply, before it is parsed: that takes time and memory in the square of its depth."""

import re
from collections import Counter, defaultdict

from kgaug import limits

_FEW_TAGS = 1_000  # so few cost little, however they nest
_CONTAINER = re.compile(
    r"<(/?)(?:div|span|ul|ol|dl|table|blockquote|section|article|aside|nav|main|center|pre|details|fieldset|figure"
    r"|header|footer|address|menu|dir)[\s>]",
    re.IGNORECASE | re.ASCII,
)
_STYLES = "b|i|u|s|em|tt|big|code|font|small|strike|strong"
_STYLE = re.compile(rf"<(/?)({_STYLES}|t[dh])(\s[^<>]*+)?>", re.IGNORECASE | re.ASCII)
# Looking at the first letter first halves the time.
_OPENING_STYLE = re.compile(rf"<(?=[bcefistu])(?:{_STYLES})(?:\s[^<>]*+)?>", re.IGNORECASE | re.ASCII)


def require_shallow(html: str) -> None:
    tags = html.count("<")
    if tags > limits.ELEMENT_DEPTH:
        _require_few_containers(html)
    if tags > _FEW_TAGS and _has_many_styles(html):
        _require_few_styles(html)


def _has_many_styles(html: str) -> bool:
    """Tell whether a page would be past a limit if it closed none of its styles. Few are, and this is quick."""
    styles = _OPENING_STYLE.findall(html)
    return len(styles) > limits.ELEMENT_DEPTH or len(set(styles)) > limits.OPEN_STYLES


def _require_few_containers(html: str) -> None:
    depth = 0
    for closing in _CONTAINER.findall(html):
        depth = max(depth - 1, 0) if closing else depth + 1
        if depth > limits.ELEMENT_DEPTH:
            limits.require(depth, limits.ELEMENT_DEPTH, "elements inside one another")


def _require_few_styles(html: str) -> None:
    """A browser opens each unclosed tag such as `<font>` again in every paragraph, until its cell ends."""
    opened: defaultdict[str, list[str]] = defaultdict(list)  # the attributes of those that are open, by tag
    kinds: Counter[tuple[str, str]] = Counter()
    for closing, written, attributes in _STYLE.findall(html):
        tag = written.lower()
        if tag in ("td", "th"):
            opened.clear()
            kinds.clear()
        elif not closing:
            opened[tag].append(attributes)
            kinds[tag, attributes] += 1
            limits.require(len(opened[tag]), limits.ELEMENT_DEPTH, "elements inside one another")
            limits.require(len(kinds), limits.OPEN_STYLES, "different styles that are never closed")
        elif opened[tag]:
            kind = (tag, opened[tag].pop())
            kinds[kind] -= 1
            if not kinds[kind]:
                del kinds[kind]
