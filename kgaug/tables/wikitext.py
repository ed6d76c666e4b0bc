"""Wikitext to the HTML of its headings, tables and infoboxes, so that one reader serves both."""

import re
from html import escape
from urllib.parse import quote

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from kgaug import words
from kgaug.values import fold

_TABLE_PARTS = {"table", "tr", "td", "th", "caption"}
_KEPT_TAGS = _TABLE_PARTS | {"b", "sup", "span", "div", "p"}
_DROPPED_TAGS = {"ref", "references", "gallery", "math", "timeline", "score", "imagemap"}
_VARIANTS = re.compile(r"-\{(?:\w+\|)?(?:zh[-\w]*:)?([^;{}]*)[^{}]*\}-")
_UNKNOWN = "\ufffc"  # stands for a template whose text only the wiki itself could give


def to_html(wikitext: str) -> str:
    """Render what can hold facts. A line that depends on an unknown template is left out, not guessed."""
    text = _VARIANTS.sub(r"\1", wikitext)
    unclosed = len(re.findall(r"(?m)^[\s:]*\{\|", text)) - len(re.findall(r"(?m)^\s*\|\}(?!\})", text))
    code = mwparserfromhell.parse(text + "\n|}" * unclosed, skip_style_tags=True)
    return f'<div class="mw-parser-output">{"".join(map(_block, code.nodes))}</div>'


def _block(node: nodes.Node) -> str:
    if isinstance(node, nodes.Heading):
        return f"<h{node.level}>{_content(node.title)}</h{node.level}>"
    if isinstance(node, nodes.Template) and words.has("infobox_template", str(node.name).strip()):
        fields = [(str(field.name).strip(), field.value) for field in node.params if field.showkey]
        rows = (
            f"<tr><th>{escape(name.replace('_', ' '))}</th><td>{_content(value)}</td></tr>"
            for name, value in fields
            if not words.has("display_parameter", name)
        )
        return f'<table class="infobox">{"".join(rows)}</table>'
    if isinstance(node, nodes.Tag) and node.contents and str(node.tag).lower() not in _DROPPED_TAGS:
        return _tag(node) if str(node.tag).lower() == "table" else "".join(map(_block, node.contents.nodes))
    return ""


def _content(code: Wikicode) -> str:
    html = re.sub(r"'''(.+?)'''", r"<b>\1</b>", _inline(code)).replace("''", "")
    return html if "<table" in html else "<br>".join(line for line in html.split("<br>") if _UNKNOWN not in line)


def _inline(code: Wikicode) -> str:
    return "".join(map(_node, code.nodes))


def _node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return escape(node.value, quote=False)
        case nodes.HTMLEntity():
            return escape(node.normalize())
        case nodes.Wikilink():
            title = str(node.title).strip()
            if words.has("namespace", title):
                return "<img>"
            return _link(title, _inline(node.text) if node.text else escape(title.lstrip(":")))
        case nodes.ExternalLink():
            return _inline(node.title) if node.title else escape(str(node.url))
        case nodes.Template():
            return _template(node)
        case nodes.Tag():
            return _tag(node)
    return ""


def _link(title: str, html: str) -> str:
    return html if title.startswith(":") else f'<a href="/wiki/{quote(title, safe="#")}">{html}</a>'


def _tag(node: nodes.Tag) -> str:
    name = str(node.tag).lower()
    if name in ("br", "li", "hr"):
        return "<br>" + (_inline(node.contents) if node.contents else "")
    if name in _DROPPED_TAGS or node.contents is None:
        return ""
    if name not in _KEPT_TAGS:
        return _inline(node.contents)
    attributes = "".join(f' {fold(str(given.name))}="{escape(str(given.value or ""))}"' for given in node.attributes)
    content = _content(node.contents) if name in ("td", "th") else _inline(node.contents)
    if name == "td" and node.wiki_markup == "|" and (content.startswith("+") or attributes.startswith(" +")):
        return f"<caption>{content.removeprefix('+')}</caption>"  # the parser takes `|+` for a cell
    return f"<{name}{attributes}>{content}</{name}>"


def _template(node: nodes.Template) -> str:
    name = str(node.name).strip().replace("_", " ")
    values = [_inline(field.value).strip() for field in node.params if not field.showkey]
    if words.has("silent_template", name):
        return ""
    if not values:
        return _UNKNOWN
    if words.has("date_template", name):
        return "-".join(values[:3]) if all(value.isdigit() for value in values[:3]) else values[0]
    if words.has("list_template", name):
        return "<br>".join(values)
    if words.has("wrapper_template", name):
        return values[-1]
    if words.has("name_template", name):
        return values[0]
    return " ".join(values[:2]) if name.lower() in ("convert", "cvt") and values[2:3] != ["to"] else _UNKNOWN
