"""One small adapter a site: its subject, its links, and which of its markup is content."""

from selectolax.lexbor import LexborHTMLParser as Tree

from kgaug.sources.sites.baike import Baike
from kgaug.sources.sites.generic import Role, Site, declared_url
from kgaug.sources.sites.mediawiki import MediaWiki

__all__ = ["Role", "Site", "site_of"]


def site_of(tree: Tree, fetched_from: str = "") -> Site:
    """Return the adapter for a page."""
    url = declared_url(tree) or fetched_from
    for adapter in (Baike, MediaWiki):
        if adapter.serves(tree, url):
            return adapter(tree, url)
    return Site(tree, url)
