"""Train the models that score links and column alignments."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence

import datasets
import gold
import learning
import namesakes
from gold import Case
from learning import Example

from kgaug.corpus import Corpus, view
from kgaug.kb import KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.match import columns, t2k
from kgaug.match.annotate import as_rows, is_whole
from kgaug.models import Forest
from kgaug.tables import Frame, Library

_NAMES_A_TABLE = 80
_WEIGHTS = {"t2dv2": 1.0, "toughtables-dbpedia": 0.8, "250wt": 1.0, "limaye": 0.4, "namesakes": 0.3, "baike": 0.3}


def main() -> None:
    links, aligned = examples(datasets.arguments(__doc__).parse_args())
    learning.save("links", fit_links(links))
    learning.save("columns", fit_columns(aligned))


def examples(args: argparse.Namespace) -> tuple[list[Example], list[Example]]:
    """Return the examples of links, each set with its due weight, and those of columns."""
    english, chinese = datasets.knowledge_base(args, *datasets.EN_KB), datasets.knowledge_base(args, datasets.ZH_KB)
    thinned = namesakes.thinned(args, chinese)
    links: dict[str, list[Example]] = {}
    aligned: list[Example] = []
    for kb, cases in (
        (english, gold.cases(args.data, Library(english.properties.by_key))),
        (thinned, namesakes.cases(chinese, "train")),
    ):
        for case in cases:
            if case.gold["cells"]:
                found, columned = _examples(case, kb)
                links.setdefault(case.source, []).extend(found)
                aligned += columned
    links["baike"] = list(_baike_examples(args, chinese))
    weighed = [
        Example(each.features, each.label, each.group, 10_000 * _WEIGHTS[source] / len(found))
        for source, found in links.items()
        for each in found
    ]
    print(Counter({source: len(found) for source, found in links.items()}), len(aligned), "column examples")
    return weighed, aligned


def fit_links(found: Sequence[Example]) -> Forest:
    options = {"n_estimators": 100, "max_depth": 5, "learning_rate": 0.12, "min_samples_leaf": 40, "subsample": 0.5}
    return learning.fit_forest(found, list(found[0].features), **options)


def fit_columns(found: Sequence[Example]) -> Forest:
    return learning.fit_forest(found, list(found[0].features), n_estimators=120, learning_rate=0.06, min_samples_leaf=8)


def _examples(case: Case, kb: KnowledgeBase) -> tuple[list[Example], list[Example]]:
    truth = {(row, column): iris for row, column, *iris in case.gold["cells"]}
    links, aligned = [], []
    for frame in (as_rows(case.reading, each) for each in case.reading.frames):
        judged, linked = [], []
        for column, mentions in enumerate(t2k.weigh(frame, kb, case.context)):
            for mention in mentions:
                cell = frame.records[mention.record].cells[column]
                # T2Dv2 labels every row that has a match; elsewhere an unlabelled cell is unknown.
                complete = case.source == "t2dv2" and cell.column == case.gold["key_column"]
                iris = truth.get((cell.row, cell.column), [] if complete else None)
                if iris is not None and mention.options and is_whole(mention.name, cell, frame.headers[column]):
                    judged.append((mention, iris))
                    linked += [
                        (mention.record, each)
                        for each in mention.options
                        if each.entity.iri in iris and column == frame.key
                    ]
        judged = list({(mention.name, *iris): (mention, iris) for mention, iris in judged}.values())
        for mention, iris in random.Random(case.group).sample(judged, min(len(judged), _NAMES_A_TABLE)):
            links += [
                Example(each.features, _yes(each.entity.iri in iris), case.group) for each in t2k.finalists(mention)
            ]
        if case.source == "t2dv2" and len(linked) * 3 > len(frame.records):
            aligned += _column_examples(case, frame, linked, kb)
    return links, aligned


def _baike_examples(args: argparse.Namespace, kb: KnowledgeBase) -> Iterator[Example]:
    """Yield the model-labelled candidates of names on real pages."""
    labels = {
        (each["page"], int(each["position"]), each["name"], each["entity"]): each["right"]
        for each in datasets.own_labels("links.tsv")
    }
    corpus, labelled = Corpus(kb), {key[0] for key in labels}
    for file, article in datasets.articles(args.data / "zh/baidu-baike-pages"):
        page = view(file, article, kb, corpus.library)
        for position, reading in enumerate(page.readings if file in labelled else ()):
            context = corpus.context(page.subject, page.entity, reading)
            weighed = (found for frame in reading.frames for found in t2k.weigh(as_rows(reading, frame), kb, context))
            for mention in (mention for found in weighed for mention in found):
                for option in t2k.finalists(mention):
                    if label := labels.pop((file, position, mention.name, title_of(option.entity.iri)), None):
                        yield Example(option.features, label, file)


def _column_examples(case: Case, frame: Frame, linked: columns.Linked, kb: KnowledgeBase) -> Iterator[Example]:
    for column, cell in enumerate(frame.records[0].cells):
        for iri, seen in columns.describe(frame, column, linked, kb).items():
            yield Example(seen, _yes(case.gold["properties"].get(str(cell.column)) == iri), case.group)


def _yes(true: bool) -> str:
    return "yes" if true else "no"


if __name__ == "__main__":
    main()
