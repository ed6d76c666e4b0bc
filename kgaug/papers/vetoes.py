"""Links that a table contradicts. A ranker only compares, so it would pick one if the taxonomy had nothing better."""

from itertools import pairwise

from kgaug.papers import words
from kgaug.papers.contexts import Contexts
from kgaug.papers.mentions import Entity, covered


def contradicts(contexts: Contexts, number: int, entity: Entity) -> bool:
    """Tell whether the labels and the caption of a score name something else in an entity's place."""
    texts = (contexts.test, contexts.model, contexts.around.caption)
    tokens = [token for text in texts for token in (*text.tokens, "")]
    if entity.kind == "metric":
        named = covered(number, *texts) or contexts.test.abbreviates(entity)
        return not named and words.has("metric", entity.name) and words.has("metric", " ".join(tokens))
    return entity.kind == "dataset" and _other_version(entity.tokens, tokens)


def _other_version(name: list[str], text: list[str]) -> bool:
    """Tell whether a text has a word of a name, but with another number: `CIFAR-10` for `CIFAR-100`."""
    numbered = {word for word, after in pairwise(text) if after.isdigit()}
    return any(
        word in numbered and after.isdigit() and {after, words.short_year(after)}.isdisjoint(text)
        for word, after in pairwise(name)
        if word.isalpha()
    )
