"""Wikitext to HTML, so that one reader serves both.

The steps are MediaWiki's own: tags, templates, links and language variants, tables and other blocks. Each is one pass,
so that time grows in line with the text however broken it is. Whatever only the wiki itself could give, such as an
unknown template's text, becomes `UNKNOWN`, and a line that has it is never read.
"""

from collections.abc import Sequence
from html import escape

from kgaug.sources.sites import Markup
from kgaug.tables.wikitext.blocks import blocks_to_html
from kgaug.tables.wikitext.inline import links_to_html
from kgaug.tables.wikitext.tags import without_extensions
from kgaug.tables.wikitext.templates import Expander

__all__ = ["to_html"]


def to_html(wikitext: str, title: str = "", url: str = "", sites: Sequence[Markup] = ()) -> str:
    """Render an article. The user's `sites` may define templates."""
    text = without_extensions(wikitext)
    expander = Expander(text, title, url, sites)
    text = expander.expand(text)
    html = blocks_to_html(links_to_html(text))
    article = f'<div class="mw-parser-output" lang="{escape(expander.language.code)}">{html}</div>'
    return f'<h1 id="firstHeading">{escape(title)}</h1>{article}'
