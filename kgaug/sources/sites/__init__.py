"""Each site's subject, its links, and its content: a TOML file, and code for what that cannot say."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser as Tree

from kgaug.sources.sites.baike import Baike
from kgaug.sources.sites.generic import Site, TableRole, declared_url, serves
from kgaug.sources.sites.markup import Markup, overlaid, packaged, read_site
from kgaug.sources.sites.mediawiki import MediaWiki

__all__ = ["Markup", "Site", "TableRole", "read_site", "site_of"]

_ADAPTERS: dict[str, type[Site]] = {"baike": Baike, "hudong": Site, "mediawiki": MediaWiki}


def site_of(tree: Tree, fetched_from: str = "", sites: Sequence[Markup] = ()) -> Site:
    """Return the adapter for a page. The user's `sites` add to what kgaug knows of it."""
    url = declared_url(tree) or fetched_from
    adapter, markup = Site, Markup()
    for name, candidate in _ADAPTERS.items():
        if serves(packaged(name), tree, url):
            adapter, markup = candidate, packaged(name)
            break
    for own in sites:
        if not own.is_recognisable or serves(own, tree, url):
            markup = overlaid(markup, own)
    return adapter(tree, url, markup, fetched_from)
