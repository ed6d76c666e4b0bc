"""Which links are worth following. A wiki links each article to dozens of tools, old revisions and other spellings."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor

# Other sites choose their content by `action` too, as in `action=show`, so only these values count.
_TOOL_ACTION = re.compile(
    r"(form)?edit|history|info|raw|render|purge|submit|credits|(un)?watch|(un)?protect|delete|rollback|revert"
    r"|diff|revisions|backlink|export_\w+|print|search|log(in|out)|register"
)
_TOOL_PARAMETERS = {
    *("oldid", "diff", "redlink", "veaction", "returnto"),
    *("printable", "mobileaction", "useskin", "uselang", "variant"),
}
_TOOL_PATH = re.compile(r"/(edit|editor|historylist|search|usercenter|log(in|out)|sign(in|up)|register)(/|\.\w+$|$)")
# MediaWiki's namespaces that hold no articles. Categories, portals and projects lead to articles, so they are not here.
_TOOL_NAMESPACE = re.compile(
    r"(Special|User|File|Image|Media|MediaWiki|Template|Module|Help|(\w+_)?[Tt]alk"
    r"|特殊|用户|使用者|文件|檔案|模板|模块|模組|帮助|說明|\w*(讨论|討論)):(?!_)"
)
_SCRIPT_VARIANT = re.compile(r"/zh(-[a-z]+)?/(.+)")


def links_of(response: HtmlResponse) -> list[str]:
    return [link.url for link in LinkExtractor().extract_links(response) if not link.nofollow]


def is_tool(link: str, page: str = "") -> bool:
    """Tell whether a link on a page leads to a tool or to another view of an article."""
    parts = urlsplit(link)
    query = parse_qs(parts.query)
    actions = [*query.get("action", ()), *query.get("do", ())]
    if query.keys() & _TOOL_PARAMETERS or any(map(_TOOL_ACTION.fullmatch, actions)) or _TOOL_PATH.match(parts.path):
        return True
    variant = _SCRIPT_VARIANT.fullmatch(parts.path)
    if variant and urlsplit(page).path == f"/wiki/{variant[2]}":
        return True
    # A list such as Special:AllPages, if the user starts from it, goes on under its own title.
    title = _tool_title(link)
    return bool(title) and title != _tool_title(page)


def _tool_title(url: str) -> str:
    parts = urlsplit(url)
    for title in (*parse_qs(parts.query).get("title", ()), *unquote(parts.path).split("/")):
        if _TOOL_NAMESPACE.match(title := title.replace(" ", "_")):
            return title
    return ""
