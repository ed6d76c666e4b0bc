"""How far a name goes towards telling which thing is meant."""

from functools import lru_cache

from kgaug import words
from kgaug.interpret import EntityClass
from kgaug.interpret.kb_classes import classes_named
from kgaug.values import simplified, width
from kgaug.words import is_unspaced, script_of

_SHORT_WIDTH = 4  # two Chinese characters: thousands of people are called 李娟
_FULL_WIDTH = 10  # a dictionary also takes the shorter 文学院 for one organisation's name


@lru_cache(maxsize=2**16)
def is_common(name: str, entity_class: EntityClass) -> bool:
    """Tell whether many things of a class bear a name, as they do 李娟, 实验小学 and 外国语学院."""
    name = simplified(name)
    if words.has("nobody", name):
        return True
    if entity_class == "Person":
        return width(name) <= _SHORT_WIDTH or (name.isascii() and " " not in name)
    if entity_class not in ("Place", "Organization"):
        return False
    if words.has("local_name", name):
        return not words.has("located_name", name)
    return is_unspaced(name) and bool(classes_named(name)) and not _names_its_reach(name)


@lru_cache(maxsize=2**16)
def is_distinctive(name: str, entity_class: EntityClass) -> bool:
    """Tell whether a name is meant to be the only one of its class, as 青岛市, 燕京大学 and 国家卫生城市 are.

    That of a person or a work never is.
    """
    if entity_class in ("Person", "CreativeWork") or is_common(name, entity_class):
        return False
    if entity_class == "Place" and width(name) <= _SHORT_WIDTH:  # 太平 may be a county, a town or a village
        return False
    return entity_class == "Taxon" or _names_its_reach(simplified(name))


def _names_its_reach(name: str) -> bool:
    """Tell whether a name holds that of a place, is nationwide, or is an organisation's full name."""
    tagged = script_of(name).tagged(name)
    if not tagged:
        return False
    has_place = any(tag == "ns" for _, tag in tagged)
    is_full = any(
        tag == "nt" and (width(word) >= _FULL_WIDTH or words.has("full_name_ending", word)) for word, tag in tagged
    )
    return has_place or is_full or words.has("nationwide_name", name)
