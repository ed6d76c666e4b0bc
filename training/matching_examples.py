"""The labelled cases from which the scorers of links and of columns learn."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.corpus import Corpus, view
from kgaug.interpret import Knowledge
from kgaug.kb import KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.match import Match, column_features
from kgaug.match.annotate import as_rows, is_whole
from kgaug.match.column_features import COLUMN, ValueColumn
from kgaug.match.link_features import LINK, LinkCase
from kgaug.match.links import finalists
from training import datasets, gold, namesakes
from training.gold import GoldTable

_NAMES_A_TABLE = 80  # so that no long table outweighs the others
# What each set weighs as a whole, however many cases it has. Older and generated labels count less.
_SET_WEIGHTS = {"t2dv2": 1.0, "toughtables-dbpedia": 0.8, "250wt": 1.0, "limaye": 0.4, "namesakes": 0.3, "baike": 0.3}
_UNIT = 10_000  # cases, so that a case weighs about 1

_LINKED = 0.6  # the weight from which a key's leading candidate counts as its entity
_OF_GOLD_CLASS = 1 / 3  # of its rows that must be linked into the gold class, for a table's columns to be learned from
_EVIDENT = 0.6  # the share of agreeing rows from which a property may be right though the gold lacks it


class LabelledCase(NamedTuple):
    values: list[float]  # of its decision's features
    is_right: bool
    group: str  # the cases of one table, or one page, stay in one fold
    weight: float = 1.0


def link_examples(args: argparse.Namespace) -> list[LabelledCase]:
    """Return the candidates of labelled names, each set with its due weight."""
    english, chinese = datasets.knowledge_base(args, *datasets.EN_KB), datasets.knowledge_base(args, datasets.ZH_KB)
    by_set: dict[str, list[LabelledCase]] = defaultdict(list)
    by_set["baike"] += _baike_links(args, chinese)
    for table in gold.tables(args.data, Knowledge(english), wanted=lambda labels: labels["cells"]):
        by_set[table.source] += _links(table, english)
    thinned = namesakes.thinned(args, chinese)
    for table in namesakes.tables(chinese, "train"):
        by_set[table.source] += _links(table, thinned)
    return [
        case._replace(weight=_UNIT * _SET_WEIGHTS[source] / len(cases))
        for source, cases in by_set.items()
        for case in cases
    ]


def column_examples(args: argparse.Namespace) -> list[LabelledCase]:
    """Return the candidate properties of T2D's columns. Its second version has the last word on a table."""
    kb = datasets.knowledge_base(args, *datasets.EN_KB)
    tables = gold.tables(args.data, Knowledge(kb), ("t2dv1", "t2dv2"), lambda labels: labels["properties"])
    latest = {table.group: table for table in tables}
    return [case for table in latest.values() if table.reading.frames for case in _columns(table, kb)]


def _links(table: GoldTable, kb: KnowledgeBase) -> Iterator[LabelledCase]:
    truth = {(row, column): iris for row, column, *iris in table.labels["cells"]}
    # T2Dv2 labels every row that has a match. Elsewhere, an unlabelled cell is unknown.
    complete_column = table.labels["key_column"] if table.source == "t2dv2" else None
    for region in table.reading.frames:
        frame = as_rows(table.reading, region)
        matched = Match(frame, kb, table.context)
        judged: dict[tuple[str, ...], tuple[list[LinkCase], list[str]]] = {}
        for number, header in enumerate(frame.headers):
            cells = frame.column(number)
            if not any((cell.row, cell.column) in truth or cell.column == complete_column for cell in cells):
                continue
            column = matched.weighed(number)
            for name in column.known_names:
                cell = cells[name.record]
                iris = truth.get((cell.row, cell.column), [] if cell.column == complete_column else None)
                if iris is not None and is_whole(name.text, cell, header):
                    judged[name.text, *iris] = finalists(column, name), iris
        for cases, iris in random.Random(table.group).sample(list(judged.values()), min(len(judged), _NAMES_A_TABLE)):
            for case in cases:
                yield LabelledCase(LINK.describe(case).values, case.candidate.entity.iri in iris, table.group)


def _baike_links(args: argparse.Namespace, kb: KnowledgeBase) -> Iterator[LabelledCase]:
    """Yield the model-labelled candidates of names on real pages, each where its page first has it."""
    rows = datasets.own_labels("links.tsv")
    labels = {(row["page"], row["name"], row["entity"]): row["right"] == "yes" for row in rows}
    corpus, labelled_pages = Corpus(kb), {row["page"] for row in rows}
    for file, article in datasets.articles(args.data / "zh/baidu-baike-pages"):
        if file not in labelled_pages:
            continue
        page = view(file, article, corpus.knowledge)
        for reading in page.readings:
            context = corpus.context(page.subject, page.entity, reading)
            for frame in reading.frames:
                for case in _all_finalists(Match(as_rows(reading, frame), kb, context)):
                    key = file, case.name.text, title_of(case.candidate.entity.iri)
                    if key in labels:
                        yield LabelledCase(LINK.describe(case).values, labels.pop(key), file)


def _all_finalists(matched: Match) -> Iterator[LinkCase]:
    for number in range(len(matched.frame.headers)):
        column = matched.weighed(number)
        for name in column.known_names:
            yield from finalists(column, name)


def _columns(table: GoldTable, kb: KnowledgeBase) -> Iterator[LabelledCase]:
    """The key's entities are those of the T2K loop, so that the scorer of links has no part in this."""
    whole, labels = table.reading.frames[0], table.labels
    places = [cell.column for cell in whole.records[0].cells]
    key = places.index(labels["key_column"]) if labels["key_column"] in places else whole.key
    if key is None:
        return
    frame = replace(whole, records=whole.records[:_NAMES_A_TABLE], key=key)
    leaders = [(name.record, name.candidates[0]) for name in Match(frame, kb, table.context).weighed(key).known_names]
    links = [(record, leader) for record, leader in leaders if leader.weight > _LINKED]
    of_class = sum(labels["class"] in kb.concepts.closure(leader.entity.concepts) for _, leader in links)
    if of_class < _OF_GOLD_CLASS * len(frame.records):
        return
    for number, place in enumerate(places):
        if number == key:
            continue
        true = labels["properties"].get(str(place))
        # The gold skips some columns, and gives others a property without data. There, values that agree may be right.
        is_settled = bool(true and kb.properties.uses(true))
        for case in ValueColumn(frame, number, links, kb).cases:
            if case.iri == true or is_settled or column_features.agreeing(case) < _EVIDENT:
                yield LabelledCase(COLUMN.describe(case).values, case.iri == true, table.group)
