"""Comments and tags, which are settled before anything else is read."""

import re

from kgaug.tables.cells import UNKNOWN

_HTML = re.compile(
    "abbr|b|bd[io]|big|blockquote|br|caption|center|cite|code|data|d[dlt]|del|dfn|div|em|font|h[2-6r]|i|ins|kbd|li|mark"
    "|[ou]l|p|q|r[bpt]|ruby|s|samp|small|span|strike|strong|su[bp]|table|tbody|t[dhrt]|tfoot|thead|time|u|var|wbr"
)
_TRANSPARENT = {"noinclude", "onlyinclude", "section", "translate"}
_SILENT = {"ref", "references", "gallery", "imagemap", "includeonly", "templatestyles", "indicator", "timeline"}
_LITERAL = {"nowiki", "pre", "syntaxhighlight", "source"}
_DRAWN = {"math", "chem", "ce", "score", "hiero", "graph", "mapframe", "maplink", "inputbox", "categorytree"}
_ANGLE = re.compile(r"<(?:(!--)|(/?)([a-zA-Z][a-zA-Z0-9]{0,20})(?=[\s/>])([^<>]*+)>)?")
_MARKUP = re.compile(r"[<>\[\]{}|=!'*#:;_-]")
_CONTROLS = re.compile(f"[\0\r{UNKNOWN}]")


def without_extensions(wikitext: str) -> str:
    """Drop comments and footnotes, and make text of `nowiki` and of every `<` that opens no tag of HTML."""
    text = _CONTROLS.sub("", wikitext)
    pieces = []
    never_closed: set[str] = set()  # so that the rest is searched only once for each
    position = 0
    while tag := _ANGLE.search(text, position):
        pieces.append(text[position : tag.start()])
        position = tag.end()
        comment, closing, name, attributes = tag.groups(default="")
        name = name.lower()
        opens = not closing and not attributes.endswith("/")
        if comment:
            end = text.find("-->", position)
            position = end + len("-->") if end >= 0 else len(text)
        elif _HTML.fullmatch(name):
            pieces.append(tag[0])
        elif name == "poem" or name in _TRANSPARENT:
            continue
        elif name not in _SILENT and name not in _LITERAL and name not in _DRAWN:
            # An end tag shows an extension that we do not know. `List<T>` is only text.
            pieces.append(UNKNOWN if closing else "&lt;" + tag[0][1:])
        elif opens:
            closer = None if name in never_closed else re.compile(rf"</{name}\s*>", re.I).search(text, position)
            if closer:
                pieces.append(_content(name, text[position : closer.start()]))
                position = closer.end()
            else:
                never_closed.add(name)
                pieces.append(UNKNOWN)
    return "".join(pieces) + text[position:]


def _content(name: str, text: str) -> str:
    if name in _LITERAL:
        return _MARKUP.sub(lambda sign: f"&#{ord(sign[0])};" if sign[0] not in "#;" else sign[0], text)
    return "" if name in _SILENT else UNKNOWN
