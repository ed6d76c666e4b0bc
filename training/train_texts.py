"""Train the model that tells, from its characters alone, whether a text reads as a property, a name or a value.

The KBs are the teachers: their properties' names, their entities' names and their literals.
"""

import random
from collections.abc import Iterator
from itertools import islice

from pyoxigraph import Literal, NamedNode

from kgaug.identity import digest
from kgaug.kb import KnowledgeBase
from kgaug.models.decisions import Described
from kgaug.structure.traits import TEXT_SORTS, TextModel, grams
from training import datasets, learning
from training.table_examples import Example, knowledge_bases
from training.table_fitting import fit_words

_SAMPLED = 14_000  # names, and as many values, of each KB
_VALUES_OF_A_PROPERTY = 12  # so that a common property does not fill the sample
_LEAST_WEIGHT = 0.5  # only words that say much are kept, so that the model stays small


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    texts = [labelled for kb in knowledge_bases(args).values() for labelled in _texts(kb)]
    examples = [Example(Described([], list(grams("", text))), sort, text, 1.0, True) for text, sort in texts]
    words = fit_words(examples, list(TEXT_SORTS), _LEAST_WEIGHT)
    learning.save("texts", TextModel(words, trained_on=digest(*texts), script="training.train_texts"))


def _texts(kb: KnowledgeBase) -> Iterator[tuple[str, str]]:
    chance = random.Random(learning.SEED)
    for described in kb.census.properties.values():
        yield described.labels[0], "property"
    labelling = kb.store.quads_for_pattern(None, NamedNode(kb.profile.labels[0]), None)
    names = sorted(quad.object.value for quad in labelling if quad.subject.value not in kb.census.properties)
    yield from ((name, "name") for name in chance.sample(names, _SAMPLED))
    values = set()
    for iri in kb.census.properties:
        for quad in islice(kb.store.quads_for_pattern(None, NamedNode(iri), None), _VALUES_OF_A_PROPERTY):
            if isinstance(quad.object, Literal):
                values.add(quad.object.value)
    yield from ((value, "value") for value in chance.sample(sorted(values), min(len(values), _SAMPLED)))


if __name__ == "__main__":
    main()
