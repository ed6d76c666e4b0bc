"""Whether a name means one of its candidate entities. No feature names a class or a property, so any KB will do."""

import math
from functools import lru_cache
from typing import NamedTuple

from kgaug.match.candidates import CandidateEntity, CellName
from kgaug.match.evidence import ColumnEvidence, Likeness, head_of
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.values import fold, tokens, width
from kgaug.words import is_unspaced

_WIDEST = 40  # a longer name is no more telling
_LEAST_TYPED = 0.5  # the weight of the typed names is taken to be this at least, so that a trace is no majority


class LinkCase(NamedTuple):
    column: ColumnEvidence
    name: CellName
    candidate: CandidateEntity


LINK: ScoredDecision[LinkCase, YesNo] = ScoredDecision("link", YES_NO)


@LINK.feature
def similarity(case: LinkCase) -> float:
    """How like the entity's name the cell's is."""
    return case.candidate.similarity


@LINK.feature
def by_label(case: LinkCase) -> float:
    """It is the entity's own name."""
    return case.candidate.route in ("label", "title", "address")


@LINK.feature
def by_alias(case: LinkCase) -> float:
    """It is an alias of the entity."""
    return case.candidate.route == "alias"


@LINK.feature
def by_variant(case: LinkCase) -> float:
    """It is another form of the entity's name, such as one with the surname first."""
    return case.candidate.route == "variant"


@LINK.feature
def by_completion(case: LinkCase) -> float:
    """It is the entity's name without a word that the column leaves off."""
    return case.candidate.route == "completed"


@LINK.feature
def by_part(case: LinkCase) -> float:
    """Its words are among those of the entity's name."""
    return case.candidate.route == "part"


@LINK.feature
def as_spelled(case: LinkCase) -> float:
    """The KB spells the name in just this way."""
    return case.name.text == case.candidate.spelling


@LINK.feature
def name_width(case: LinkCase) -> float:
    """The length of the name."""
    return min(width(case.name.text), _WIDEST)


@LINK.feature
def name_words(case: LinkCase) -> float:
    """The number of words in the name."""
    return len(tokens(case.name.text))


@LINK.feature
def unspaced(case: LinkCase) -> float:
    """The name is in a script without spaces."""
    return is_unspaced(case.name.text)


@LINK.feature
def common_ending(case: LinkCase) -> float:
    """The share of the column's other names that end as this one does."""
    return (case.column.heads[head_of(case.name.text)] - 1) / len(case.column.distinct_texts)


@LINK.feature
def has_sense(case: LinkCase) -> float:
    """The entity's title has a sense that tells it from namesakes."""
    return bool(_sense_words(case.candidate.entity.sense))


@LINK.feature
def has_note(case: LinkCase) -> float:
    """The cell adds a note to the name."""
    return bool(case.name.note)


@LINK.feature
def sense_in_note(case: LinkCase) -> float:
    """How much of the entity's sense is in the name's note, or after its comma."""
    sense = _sense_words(case.candidate.entity.sense)
    if not sense:
        return 0.0
    after_comma = case.name.text.partition(", ")[2]
    return _share_in(sense, fold(f"{case.name.note} {after_comma}"))


@LINK.feature
def sense_around(case: LinkCase) -> float:
    """How much of the entity's sense is in the titles or the header."""
    sense = _sense_words(case.candidate.entity.sense)
    return _share_in(sense, case.column.surroundings) if sense else 0.0


@LINK.feature
def concept_named(case: LinkCase) -> float:
    """The titles or the header name a concept of the entity."""
    return any(map(case.column.is_named_around, case.candidate.entity.concepts))


@LINK.feature
def head_word(case: LinkCase) -> float:
    """The name has the head word of one of the entity's concepts, as Lake Tana has."""
    labels = map(case.column.kb.label, case.candidate.entity.concepts)
    return any(_has_head_of(case.name.text, label) for label in labels)


@LINK.feature
def typed(case: LinkCase) -> float:
    """The entity has a concept."""
    return bool(case.candidate.entity.concepts)


@LINK.feature
def facts(case: LinkCase) -> float:
    """How much the KB says of the entity."""
    return math.log1p(case.candidate.entity.size)


@LINK.feature
def popularity(case: LinkCase) -> float:
    """How often the KB points to the entity."""
    return math.log1p(case.column.kb.popularity(case.candidate.entity.iri))


@LINK.feature
def page_related(case: LinkCase) -> float:
    """The KB relates the entity to the page's subject."""
    return case.column.is_related_to_page(case.candidate.entity, case.name.text)


@LINK.feature
def pointed(case: LinkCase) -> float:
    """An editor's link leads to the entity."""
    return case.candidate.is_pointed


@LINK.feature
def exact_share(case: LinkCase) -> float:
    """The share of the column's names that the KB has."""
    return case.column.exact_share


@LINK.feature
def column_names(case: LinkCase) -> float:
    """How many different names the column has."""
    return math.log(len(case.column.distinct_texts))


@LINK.feature
def is_key(case: LinkCase) -> float:
    """The column is the key."""
    return case.column.number == case.column.frame.key


@LINK.feature
def candidates(case: LinkCase) -> float:
    """How many entities the name might mean."""
    return len(case.name.candidates)


@LINK.feature
def sense_in_row(case: LinkCase) -> float:
    """How much of the entity's sense is in the rest of the row."""
    sense = _sense_words(case.candidate.entity.sense)
    return _share_in(sense, case.column.rest_of_row(case.name.record)) if sense else 0.0


@LINK.feature
def worth(case: LinkCase) -> float:
    """What all the evidence for the entity came to in the T2K loop."""
    return case.candidate.worth


@LINK.feature
def weight(case: LinkCase) -> float:
    """The entity's share of the name's vote in that loop."""
    return case.candidate.weight


@LINK.feature
def margin(case: LinkCase) -> float:
    """How far it ended ahead of its best rival."""
    return case.candidate.margin


@LINK.feature
def concept_share(case: LinkCase) -> float:
    """The share of the column's other typed entities that have a concept of this one."""
    likeness = _likeness(case)
    return likeness.in_concept / max(likeness.in_having_concept, _LEAST_TYPED)


@LINK.feature
def concept_cover(case: LinkCase) -> float:
    """The same share, of all the other names that have candidates."""
    return _likeness(case).in_concept / case.column.consensus.other_names


@LINK.feature
def kinship(case: LinkCase) -> float:
    """The share of the column's other entities that point to what this one does, or have its sense."""
    return _likeness(case).in_tie / case.column.consensus.other_names


@LINK.feature
def typed_share(case: LinkCase) -> float:
    """The share of the column's other entities that have any concept."""
    return _likeness(case).in_having_concept / case.column.consensus.other_names


@LINK.feature
def under_hypernym(case: LinkCase) -> float:
    """The entity is under the column's common hypernym."""
    return case.column.hypernym in case.column.kinds[case.candidate.entity]


@LINK.feature
def hypernym_rarity(case: LinkCase) -> float:
    """How specific that hypernym is."""
    return case.column.hypernym_rarity


@LINK.feature
def expected_agreement(case: LinkCase) -> float:
    """How far the KB bears out the other columns, for the column's entities at large."""
    return sum(case.column.consensus.leading.values())


@LINK.feature
def hypernym_cover(case: LinkCase) -> float:
    """The share of the column's names that have a candidate under the hypernym."""
    return case.column.covered / len(case.column.distinct_texts)


@LINK.feature
def agreement(case: LinkCase) -> float:
    """How far the KB bears out the rest of the row, by relations that other rows bear out too."""
    support = case.column.consensus.support
    by_column: dict[int, float] = {}
    for relation, score in case.candidate.agreements.items():
        by_column[relation.column] = max(by_column.get(relation.column, 0.0), score * math.sqrt(support[relation]))
    return sum(by_column.values())


@LINK.feature
def agreeing_columns(case: LinkCase) -> float:
    """How many other cells of the row the KB bears out exactly."""
    return len({relation.column for relation, score in case.candidate.agreements.items() if score == 1})


@LINK.feature
def contradiction(case: LinkCase) -> float:
    """How far the KB gives the entity other values than the row does."""
    agreeing = {relation.column for relation in case.candidate.agreements}
    total = 0.0
    for relation, share in case.column.consensus.leading.items():
        if (
            relation.is_forward
            and relation.column not in agreeing
            and relation.property in case.candidate.entity.values
        ):
            total += share
    return total


def _likeness(case: LinkCase) -> Likeness:
    return case.column.consensus.likeness(case.name.text, case.candidate.entity)


@lru_cache(maxsize=2**14)
def _sense_words(sense: str) -> tuple[str, ...]:
    return tuple(word for word in map(fold, tokens(sense)) if len(word) > 1)


def _share_in(sense: tuple[str, ...], text: str) -> float:
    return sum(word in text for word in sense) / len(sense)


def _has_head_of(name: str, concept_label: str) -> bool:
    """Tell whether a name shares a concept's last word, or without spaces its last letter: 福田区 and 市辖区."""
    if is_unspaced(name):
        return len(name) > 1 and name[-1] == concept_label[-1:]
    concept_words = concept_label.casefold().split()
    return bool(concept_words) and concept_words[-1] in name.casefold().split()
