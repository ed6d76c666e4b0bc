"""The evidence for each candidate, as features that name no class and no property."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from kgaug import words
from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.candidates import Mention, Option
from kgaug.match.model import MatchContext
from kgaug.messages import phrase
from kgaug.tables import Frame
from kgaug.values import HAN, fold, tokens, width

Support = dict[tuple[int, str, bool], float]  # the share of rows that agree, by column, property and direction


def describe_names(
    found: Sequence[Mention], frame: Frame, column: int, kb: KnowledgeBase, context: MatchContext
) -> None:
    """Add the features that do not depend on how other rows are linked."""
    header = frame.headers[column].name
    around = fold(f"{context.text} {header}")
    page = kb.entity(context.subject) if context.subject else None
    hit_share = sum(any(option.similarity == 1 for option in each.options) for each in found) / max(len(found), 1)
    names = {mention.name for mention in found}
    endings = Counter(map(_ending, names))

    def describe(name: str, note: str, option: Option) -> dict[str, float]:
        entity, sense = option.entity, _sense_words(option.entity.sense)
        return {
            "similarity": option.similarity,
            "by_label": option.via in ("label", "title", "address"),
            "by_alias": option.via == "alias",
            "by_variant": option.via == "variant",
            "by_completion": option.via == "completed",
            "by_part": option.via == "part",
            "as_spelled": name == option.spelling,
            "width": min(width(name), 40),
            "words": len(tokens(name)),
            "chinese": bool(HAN.search(name)),
            "common_ending": (endings[_ending(name)] - 1) / len(names),
            "has_sense": bool(sense),
            "has_note": bool(note),
            "sense_in_note": _overlap(sense, fold(note + " " + name.partition(", ")[2])),
            "sense_around": _overlap(sense, around),
            "concept_named": any(_names_concept(kb.label(each), around) for each in entity.concepts),
            "head_word": any(_ends_with_concept(name, kb.label(each)) for each in entity.concepts),
            "typed": bool(entity.concepts),
            "facts": math.log1p(entity.size),
            "popularity": math.log1p(kb.popularity(entity.iri)),
            "page_related": _related(entity, name, page, context.subject_name),
            "pointed": option.pointed,
            "hit_share": hit_share,
            "names": math.log(len(names)),
            "is_key": column == frame.key,
        }

    described: dict[tuple[str, str, Entity, str], dict[str, float]] = {}  # a column often repeats its names
    for mention in found:
        row = ""
        for option in mention.options:
            if (key := (mention.name, mention.item.note, option.entity, option.via)) not in described:
                described[key] = describe(mention.name, mention.item.note, option)
            if (sense := _sense_words(option.entity.sense)) and not row:
                cells = frame.records[mention.record].cells
                row = fold(" ".join(cell.text[:200] for n, cell in enumerate(cells) if n != column))
            option.features = described[key] | {
                "candidates": len(mention.options),
                "sense_in_row": _overlap(sense, row),
            }


def support_of(found: Sequence[Mention]) -> Support:
    """Vote on how a column's entities stand to the other columns, each candidate by its weight."""
    votes: Counter[tuple[int, str, bool]] = Counter()
    for mention in found:
        best: Support = {}
        for option in mention.options:
            for key, score in option.agreements.items():
                best[key] = max(best.get(key, 0.0), score * option.weight)
        votes.update(best)
    voters = sum(option.weight for mention in found for option in mention.options)
    return {key: vote / (voters + 1) for key, vote in votes.items()}


def describe_column(found: Sequence[Mention], support: Support, hypernym: str | None, kb: KnowledgeBase) -> None:
    """Add the features that follow from how the column's other names are linked."""
    leading: dict[int, tuple[float, str, bool]] = {}
    for (other, iri, forward), score in support.items():
        leading[other] = max(leading.get(other, (0.0, "", True)), (score, iri, forward))
    expected = sum(score for score, _, _ in leading.values())

    kinds = {option.entity: _kinds(option.entity, hypernym, kb) for each in found for option in each.options}
    covered = len({each.name for each in found if any(hypernym in kinds[option.entity] for option in each.options)})
    rarity = math.log(max(kb.concepts.total / kb.concepts.size(hypernym), 1)) if hypernym else 0.0
    masses = {name: _masses(mention, kinds) for name, mention in {each.name: each for each in found}.items()}
    mass: dict[str, float] = {}
    for own in masses.values():
        for each, weight in own.items():
            mass[each] = mass.get(each, 0.0) + weight
    others = max(len(masses) - 1, 1)

    def likeness(own: dict[str, float], entity: Entity) -> dict[str, float]:
        """Describe how like the other names' entities a candidate is."""
        kin, tied, typed = (
            max([mass[each] - own.get(each, 0.0) for each in shared if each in mass], default=0.0)
            for shared in (kinds[entity], entity.ties, "*")
        )
        return {
            "concept_share": kin / max(typed, 0.5),
            "concept_cover": kin / others,
            "kinship": tied / others,
            "typed_share": typed / others,
            "under_hypernym": hypernym in kinds[entity],
            "hypernym_rarity": rarity,
            "expected_agreement": expected,
        }

    described: dict[tuple[str, Entity], dict[str, float]] = {}
    stated = [(other, iri, score) for other, (score, iri, forward) in leading.items() if forward]
    for mention in found:
        for option in mention.options:
            entity, seen = option.entity, option.features
            option.is_instance = hypernym in entity.concepts
            if (mention.name, entity) not in described:
                described[mention.name, entity] = likeness(masses[mention.name], entity)
            agreed: dict[int, float] = {}
            for key, score in option.agreements.items():
                agreed[key[0]] = max(agreed.get(key[0], 0.0), score * support[key] ** 0.5)
            seen |= described[mention.name, entity]
            seen["hypernym_cover"] = covered / math.exp(seen["names"])
            seen["agreement"] = sum(agreed.values())
            seen["agreeing_columns"] = len({key[0] for key, score in option.agreements.items() if score == 1})
            seen["contradiction"] = sum(
                [score for other, iri, score in stated if other not in agreed and iri in entity.values]
            )


def reasons(option: Option) -> tuple[str, ...]:
    """Say in words what speaks for a link."""
    seen = option.features
    named = {
        "alias": phrase("an alias"),
        "near": phrase("a near spelling"),
        "part": phrase("part of the name"),
        "completed": phrase("the name with its header"),
        "variant": phrase("another form of the name"),
    }
    found = {
        phrase("an editor's link"): option.pointed,
        named.get(option.via, phrase("the name")): not option.pointed,
        phrase("the rest of the row"): seen["agreement"] > 0.1,
        phrase("a relation to the page"): seen["page_related"],
        phrase("its sense"): max(seen["sense_in_note"], seen["sense_in_row"], seen["sense_around"]) >= 0.5,
        phrase("the column's concept"): seen["concept_share"] >= 0.5
        or (seen["under_hypernym"] and seen["typed_share"] > 0.3),
        phrase("a word that names its concept"): seen["concept_named"] or seen["head_word"],
        phrase("its fame"): seen["popularity"] > 2.5,
    }
    return tuple(reason for reason, holds in found.items() if holds)


def _kinds(entity: Entity, hypernym: str | None, kb: KnowledgeBase) -> tuple[str, ...]:
    """Return an entity's own concepts, and the column's hypernym if it is under that."""
    under = hypernym and hypernym not in entity.concepts and hypernym in kb.concepts.closure(entity.concepts)
    return (*entity.concepts, hypernym) if hypernym and under else entity.concepts


def _masses(mention: Mention, kinds: dict[Entity, tuple[str, ...]]) -> dict[str, float]:
    """Return the weight that a name puts on each concept and tie, and under `*` on any concept."""
    found: dict[str, float] = {}
    for option in mention.options:
        entity = option.entity
        for each in (*kinds[entity], *"*"[: len(entity.concepts)], *entity.ties) if option.weight > 0.02 else ():
            found[each] = found.get(each, 0.0) + option.weight
    return found


def _related(entity: Entity, name: str, page: Entity | None, page_name: str) -> bool:
    if page and (entity.iri in page.links or page.iri in entity.links):
        return True
    if not page_name or fold(name) == fold(page_name):
        return False
    names = {page_name, *(page.labels if page else ())}
    return any(fold(each + ending) in entity.texts for each in names for ending in ("", *words.table("place_endings")))


@lru_cache(maxsize=2**14)
def _sense_words(sense: str) -> tuple[str, ...]:
    return tuple(word for word in map(fold, tokens(sense)) if len(word) > 1)


def _ending(name: str) -> str:
    return name[-2:] if HAN.search(name) else name.rpartition(" ")[2]


def _overlap(sense: Sequence[str], text: str) -> float:
    return sum(word in text for word in sense) / len(sense) if sense else 0.0


def _names_concept(label: str, around: str) -> bool:
    return width(key := fold(label)) > 3 and key.removesuffix("y") in around


def _ends_with_concept(name: str, label: str) -> bool:
    """Tell whether a name ends as its concept does: 福田区 and 市辖区, Lake Tana and lake."""
    if HAN.search(name):
        return len(name) > 1 and name[-1] == label[-1:]
    return bool(label) and label.casefold().split()[-1] in name.casefold().split()
