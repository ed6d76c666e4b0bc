"""Train the model that tells, from its characters alone, whether a text reads as a property, a name or a value.

The KBs are the teachers: their properties' names, their entities' names and their literals.
"""

import random
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from kgaug.kb import KnowledgeBase
from kgaug.models.decisions import Described
from kgaug.structure.traits import TEXT_SORTS, grams
from training import datasets, learning
from training.table_examples import Example, knowledge_bases
from training.table_fitting import fit_words

_SAMPLED = 14_000  # names, and as many values, of each KB
_LEAST_WEIGHT = 0.5  # only words that say much are kept, so that the model stays small


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    texts = [each for kb in knowledge_bases(args).values() for each in _texts(kb)]
    examples = [Example(Described([], list(grams("", text))), sort, text, 1.0, True) for text, sort in texts]
    learning.save("texts", fit_words(examples, list(TEXT_SORTS), _LEAST_WEIGHT))


def _texts(kb: KnowledgeBase) -> Iterator[tuple[str, str]]:
    chance = random.Random(learning.SEED)
    for each in kb.census.properties.values():
        yield each.labels[0], "property"
    labelling = kb.store.quads_for_pattern(None, NamedNode(kb.profile.labels[0]), None)
    names = sorted(quad.object.value for quad in labelling if quad.subject.value not in kb.census.properties)
    yield from ((name, "name") for name in chance.sample(names, _SAMPLED))
    values = set()
    for iri in kb.census.properties:
        for _, quad in zip(range(12), kb.store.quads_for_pattern(None, NamedNode(iri), None), strict=False):
            if isinstance(quad.object, Literal):
                values.add(quad.object.value)
    yield from ((value, "value") for value in chance.sample(sorted(values), min(len(values), _SAMPLED)))


if __name__ == "__main__":
    main()
