"""Baike's modules for awards, cast and screen works, rewritten as the plain tables that they stand for."""

import re

from selectolax.lexbor import LexborNode as Node

from kgaug.sources.sites.generic import definitions, text_of

SELECTOR = (
    "table.horizontal-module, [id*=Viewport_actor], ul.actorList, :has(> [class*=actorItem]), [class*=movieAndTv i]"
)

_Row = dict[str, str]
_GAP = re.compile(r"\s*(?:&nbsp;){3,}\s*")
_DATED = re.compile(r"\s*(\d{4}(?:-(?!00)\d\d){0,2})(?:-00)*\s*")
_RESULT = re.compile(r"[（(](获奖|提名|入围)[）)]")
_PRIZE = re.compile(r"奖|最[佳受具]|年度|[冠亚季]军|人物|称号")


def rewrite(node: Node) -> str:
    if node.tag == "table":
        rows = [_award(item) for item in node.css("li")]
    elif "actor" in f"{node.id} {node.attributes.get('class')}".lower() or node.css_first("[class*=actorItem]"):
        rows = [_part(item) for item in node.css("dl")]
    else:
        rows = [_work(item.parent) for item in node.css("dl") if item.parent]
    names = list(dict.fromkeys(name for row in rows for name in row))
    header = "".join(f"<th>{name}</th>" for name in names)
    body = ("".join(f"<td>{row.get(name, '')}</td>" for name in names) for row in rows if row)
    return "".join(f"<tr>{row}</tr>" for row in (header, *body)) if names else ""


def _award(item: Node) -> _Row:
    """Read `date, [session], [event], prize, [work], (result)`, whose fields only runs of spaces divide."""
    html = "&nbsp;&nbsp;&nbsp;".join(part.inner_html or "" for part in item.css(".column:not(.spot)"))
    fields = [field for field in _GAP.split(html.replace("<br>", " ")) if _plain(field)]
    date = _DATED.fullmatch(fields[0]) if fields else None
    result = _RESULT.fullmatch(_plain(fields[-1])) if fields else None
    fields = fields[bool(date) : -1 if result else None]
    if not fields:
        return {}
    last = max((n for n, field in enumerate(fields) if _PRIZE.search(_plain(field))), default=len(fields) - 1)
    prize, work = "".join(fields[: last + 1]), "、".join(fields[last + 1 :])
    prize = re.sub(r"(?<=[^\x00-\x7f])\s+(?=[^\x00-\x7f])", "", prize)
    return {"时间": date[1] if date else "", "奖项": prize, "作品": work, "结果": result[1] if result else ""}


def _part(item: Node) -> _Row:
    term = item.css_first("dt")
    actor, *part = re.split(r"(?:&nbsp;|\s)+饰(?:&nbsp;|\s)+", term.inner_html or "" if term else "", maxsplit=1)
    return {"演员": actor, "角色": "".join(part)} if actor else {}


def _work(item: Node) -> _Row:
    title = item.css_first("[class*=title i]")
    if not title:
        return {}
    date = re.match(r"\s*(\d{4}(?:-\d\d?){0,2})", title.next.text(deep=not title.next.css("sup")) if title.next else "")
    fields = {text_of(term): "、".join(dd.inner_html or "" for dd in definitions(term)) for term in item.css("dt")}
    return {"作品名称": title.inner_html or "", "时间": date[1] if date else "", **fields}


def _plain(html: str) -> str:
    return re.sub(r"<sup.*?</sup>|<[^>]*>|&nbsp;", "", html, flags=re.DOTALL).strip()
