"""Train the models that score links and column alignments."""

import argparse
import random
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kgaug.corpus import Corpus, view
from kgaug.interpret import Knowledge
from kgaug.kb import KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.match import columns, t2k
from kgaug.match.annotate import as_rows, is_whole
from kgaug.models import Forest
from training import datasets, gold, learning, namesakes
from training.gold import Case
from training.learning import Example

_NAMES_A_TABLE = 80
_WEIGHTS = {"t2dv2": 1.0, "toughtables-dbpedia": 0.8, "250wt": 1.0, "limaye": 0.4, "namesakes": 0.3, "baike": 0.3}


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    learning.save("links", fit_links(link_examples(args)))
    learning.save("columns", fit_columns(column_examples(args)))


def link_examples(args: argparse.Namespace) -> list[Example]:
    """Return the candidates of labelled names, each set with its due weight."""
    english, chinese = datasets.knowledge_base(args, *datasets.EN_KB), datasets.knowledge_base(args, datasets.ZH_KB)
    links: dict[str, list[Example]] = {"baike": list(_baike_examples(args, chinese))}
    for kb, cases in (
        (english, gold.cases(args.data, Knowledge(english))),
        (namesakes.thinned(args, chinese), namesakes.cases(chinese, "train")),
    ):
        for case in cases:
            links.setdefault(case.source, []).extend(_examples(case, kb) if case.gold["cells"] else ())
    return [
        Example(each.features, each.label, each.group, 10_000 * _WEIGHTS[source] / len(found))
        for source, found in links.items()
        for each in found
    ]


def column_examples(args: argparse.Namespace) -> list[Example]:
    """Return the candidate properties of T2D's columns. Its second version has the last word on a table."""
    kb = datasets.knowledge_base(args, *datasets.EN_KB)
    cases = gold.cases(args.data, Knowledge(kb), ("t2dv1", "t2dv2"), lambda found: found["properties"])
    return [each for case in {case.group: case for case in cases}.values() for each in _column_examples(case, kb)]


def fit_links(found: Sequence[Example]) -> Forest:
    options = {"n_estimators": 240, "max_depth": 6, "learning_rate": 0.06, "min_samples_leaf": 30, "subsample": 0.5}
    return learning.fit_forest(found, list(found[0].features), max_features=0.2, **options)


def fit_columns(found: Sequence[Example]) -> Forest:
    options = {"n_estimators": 150, "max_depth": 9, "learning_rate": 0.04, "min_samples_leaf": 3, "max_features": 0.12}
    return learning.fit_forest(found, list(found[0].features), **options)


def _examples(case: Case, kb: KnowledgeBase) -> Iterator[Example]:
    truth = {(row, column): iris for row, column, *iris in case.gold["cells"]}
    for frame in (as_rows(case.reading, each) for each in case.reading.frames):
        judged = {}
        for column, mentions in enumerate(t2k.weigh(frame, kb, case.context)):
            for mention in mentions:
                cell = frame.records[mention.record].cells[column]
                # T2Dv2 labels every row that has a match; elsewhere an unlabelled cell is unknown.
                complete = case.source == "t2dv2" and cell.column == case.gold["key_column"]
                iris = truth.get((cell.row, cell.column), [] if complete else None)
                if iris is not None and mention.options and is_whole(mention.name, cell, frame.headers[column]):
                    judged[mention.name, *iris] = mention, iris
        for mention, iris in random.Random(case.group).sample(list(judged.values()), min(len(judged), _NAMES_A_TABLE)):
            for each in t2k.finalists(mention):
                yield Example(each.features, _yes(each.entity.iri in iris), case.group)


def _baike_examples(args: argparse.Namespace, kb: KnowledgeBase) -> Iterator[Example]:
    """Yield the model-labelled candidates of names on real pages."""
    labels = {
        (each["page"], int(each["position"]), each["name"], each["entity"]): each["right"]
        for each in datasets.own_labels("links.tsv")
    }
    corpus, labelled = Corpus(kb), {key[0] for key in labels}
    for file, article in datasets.articles(args.data / "zh/baidu-baike-pages"):
        page = view(file, article, corpus.knowledge)
        for position, reading in enumerate(page.readings if file in labelled else ()):
            context = corpus.context(page.subject, page.entity, reading)
            weighed = (found for frame in reading.frames for found in t2k.weigh(as_rows(reading, frame), kb, context))
            for mention in (mention for found in weighed for mention in found):
                for option in t2k.finalists(mention):
                    if label := labels.pop((file, position, mention.name, title_of(option.entity.iri)), None):
                        yield Example(option.features, label, file)


def _column_examples(case: Case, kb: KnowledgeBase) -> Iterator[Example]:
    for whole in case.reading.frames[:1]:
        places = [cell.column for cell in whole.records[0].cells]
        key = places.index(case.gold["key_column"]) if case.gold["key_column"] in places else whole.key
        frame = replace(whole, records=whole.records[:_NAMES_A_TABLE], key=key)
        names = t2k.weigh(frame, kb, case.context)[frame.key] if frame.key is not None else []
        linked = [(each.record, each.options[0]) for each in names if each.options and each.options[0].weight > 0.6]
        if sum(case.gold["class"] in kb.concepts.closure(each.entity.concepts) for _, each in linked) * 3 < len(
            frame.records
        ):
            continue
        for column, cell in enumerate(frame.records[0].cells):
            true = case.gold["properties"].get(str(cell.column))
            for iri, seen in columns.describe(frame, column, linked, kb).items():
                # The gold skips some columns, and gives others a property without data. Values that agree are right.
                if iri == true or seen["agreeing"] < 0.6 or (true and kb.properties.uses(true)):
                    yield Example(seen, _yes(iri == true), case.group)


def _yes(true: bool) -> str:
    return "yes" if true else "no"


if __name__ == "__main__":
    main()
