"""Baike's modules for awards, cast, kin and screen works, rewritten as the plain tables that they stand for."""

import re
from html import escape

from selectolax.lexbor import LexborNode as Node

from kgaug.sources.sites.generic import HtmlRecord, definitions, table_of, text_of

SELECTOR = (
    "table.horizontal-module:not(:has(thead)), [id*=Viewport_actor], ul.actorList, :has(> [class*=actorItem]),"
    "[class*=movieAndTv i], .star-info-block.relations"
)

_GAP = re.compile(r"(?:&nbsp;){3,}")
_DATED = re.compile(r"(\d{4}(?:-(?!00)\d\d){0,2})(?:-00)*")
_RESULT = re.compile(r"[（(](获奖|提名|入围)[）)]")
_PRIZE = re.compile(r"奖|最[佳受具]|年度|[冠亚季]军|人物|称号")
_SESSION = re.compile(r"第.{1,6}[届屆]")
_CEREMONY = re.compile(r"(?!其他|个人|团队)[^/]{2,}(?:[奖赏节]|盛典|大典)")
_PLAYS = re.compile(r"(?:&nbsp;|\s)+饰(?:&nbsp;|\s)+")
_LEADING_DATE = re.compile(r"\s*(\d{4}(?:-\d\d?){0,2})")
_OWN_CEREMONY = re.compile(r"(?:[奖赏节]|盛典|大典|典礼).{3}")  # with the prize after it
_CEREMONY_START, _CEREMONY_END = 4, 3  # letters by which a shortened name is known, as 金像奖 is


def rewrite(node: Node) -> str:
    """Return the inside of a module's table, as HTML."""
    label = f"{node.id} {node.attributes.get('class')}".lower()
    if node.tag == "table":
        return table_of(_awards(node))
    if "relations" in label:
        return table_of([_relation(item) for item in node.css("li")], "人物关系")
    if "actor" in label or node.css_first("[class*=actorItem]"):
        return table_of([_part(item) for item in node.css("dl")])
    return table_of([_work(item.parent) for item in node.css("dl") if item.parent])


def _awards(table: Node) -> list[HtmlRecord]:
    """Read the awards under each title. A title is a ceremony, or only a sort of award."""
    records = []
    ceremony = ""
    for node in table.css(".title-td, li"):
        if node.tag == "li":
            records.append(_award(node, ceremony))
        else:
            ceremony = text_of(node) if _CEREMONY.fullmatch(text_of(node)) else ""
    return records


def _award(item: Node, ceremony: str) -> HtmlRecord:
    """Read `date, [session], [event], prize, [work], (result)`, whose fields only runs of spaces divide."""
    fields = []
    for column in item.css(".column:not(.spot)"):
        html = (column.inner_html or "").replace("<br>", " ")
        fields += [field.strip() for field in _GAP.split(html) if _plain(field)]
    date = _DATED.fullmatch(fields[0]) if fields else None
    if date:
        del fields[0]
    result = _RESULT.fullmatch(_plain(fields[-1])) if fields else None
    if result:
        del fields[-1]
    if not fields:
        return {}
    last = max((n for n, field in enumerate(fields) if _PRIZE.search(_plain(field))), default=len(fields) - 1)
    prize = _prize(fields[: last + 1], ceremony)
    work = "、".join(fields[last + 1 :])
    return {"时间": date[1] if date else "", "奖项": prize, "作品": work, "结果": result[1] if result else ""}


def _prize(fields: list[str], ceremony: str) -> str:
    """Join the parts of a prize's name. Without its ceremony, 第18届最佳男歌手 names nothing."""
    written = _plain("".join(fields))
    is_named = ceremony[:_CEREMONY_START] in written or ceremony[-_CEREMONY_END:] in written
    if not is_named and not _OWN_CEREMONY.search(written):
        place = 1 if _SESSION.fullmatch(_plain(fields[0])) else 0
        fields = [*fields[:place], escape(ceremony), *fields[place:]]
    spaced = " ".join("".join(fields).replace("&nbsp;", " ").split())
    return re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", "", spaced)


def _relation(item: Node) -> HtmlRecord:
    """Read `妻子<em>林小禾</em>`, all of which is a link to the person."""
    label, person, link = item.css_first(".name"), item.css_first(".name em"), item.css_first("a[href]")
    if not label or not person:
        return {}
    href = escape(link.attributes["href"] or "") if link else ""
    name = escape(label.attributes.get("title") or text_of(person))
    return {"关系": escape(label.text(deep=False)), "姓名": f'<a href="{href}">{name}</a>'}


def _part(item: Node) -> HtmlRecord:
    term = item.css_first("dt")
    if not term:
        return {}
    actor, *part = _PLAYS.split(term.inner_html or "", maxsplit=1)
    return {"演员": actor, "角色": "".join(part)} if actor else {}


def _work(item: Node) -> HtmlRecord:
    title = item.css_first("[class*=title i]")
    if not title:
        return {}
    after = title.next
    date = _LEADING_DATE.match(after.text(deep=not after.css("sup"))) if after else None
    fields = {text_of(term): "、".join(dd.inner_html or "" for dd in definitions(term)) for term in item.css("dt")}
    return {"作品名称": title.inner_html or "", "时间": date[1] if date else "", **fields}


def _plain(html: str) -> str:
    return re.sub(r"<sup.*?</sup>|<[^>]*>|&nbsp;", "", html, flags=re.DOTALL).strip()
