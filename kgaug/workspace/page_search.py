"""Which pages speak of some entities. The ledger's indexes of titles and of facts answer that, at any size."""

from collections import Counter
from collections.abc import Iterable

from kgaug.workspace.ledger import Ledger
from kgaug.workspace.search_keys import name_key

_MOST_FACTS = 500  # that are looked at for one name. One with more tells little of which page is meant
_TITLE_WEIGHT = 2.0  # of a page that is about an entity, against one that has a fact of it

# A title is a name, which its sense may follow in brackets.
_TITLED = "SELECT id FROM pages WHERE title = ?1 OR title BETWEEN ?1 || '（' AND ?1 || '）' LIMIT ?2"
_CLAIMING = """
    SELECT DISTINCT page FROM topics WHERE topic IN (
        SELECT topic FROM (SELECT topic FROM facts WHERE subject = ?1 LIMIT ?2)
        UNION SELECT topic FROM (SELECT topic FROM facts WHERE object = ?1 LIMIT ?2)
    ) LIMIT ?2
"""


def pages_naming(ledger: Ledger, names: Iterable[str], most: int) -> list[str]:
    """Return the keys of the pages that have most of some names. A name counts more the longer and rarer it is."""
    scores: Counter[int] = Counter()
    for name in names:
        titled = ledger.column(_TITLED, name, _MOST_FACTS)
        claiming = ledger.column(_CLAIMING, name_key(name), _MOST_FACTS)
        for pages, weight in ((titled, _TITLE_WEIGHT), (claiming, 1.0)):
            scores.update(dict.fromkeys(pages, weight * len(name) / len(pages) ** 0.5) if pages else {})
    return [ledger.value("SELECT key FROM pages WHERE id = ?", page) for page, _ in scores.most_common(most)]
