"""Train the layout filter, the schema stumps and the kind model, and compare the recognisers by cross-validation."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import datasets
import learning
from learning import Example
from msgspec.structs import replace

from kgaug.kb import KnowledgeBase
from kgaug.models import Forest
from kgaug.tables import Library, Table
from kgaug.tables.features import SCHEMA_FEATURES, features, schema_of
from kgaug.tables.html import parse_html
from kgaug.tables.kinds import headers_of
from kgaug.tables.library import Schema, Stump, Stumps, grow
from kgaug.tables.outline import outline
from kgaug.tables.shapes import distinct

FOLDS = 10
KINDS = ("relational", "key-value", "enumeration", "layout")


@dataclass(frozen=True)
class Labelled:
    page: str
    table: Table
    kind: str


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    kb = datasets.knowledge_base(args, datasets.ZH_KB)
    pages = dict(datasets.articles(args.data / "zh/baidu-baike-pages"))
    tables = {(page, str(table.index)): table for page, article in pages.items() for table in article.tables}
    baike, unseen = (
        [Labelled(label["page"], tables[label["page"], str(label["table"])], label["kind"]) for label in labels]
        for labels in (
            datasets.json_lines(args.data / "zh/baike-labels/labels.jsonl"),
            datasets.own_labels("kinds.tsv"),
        )
    )
    wikipedia = list(wikipedia_tables(args.data))
    seed = Library(kb.properties.by_key)
    schemas = [schema_of(outline(table)) for table in tables.values() if table.index is not None]
    stumps = fit_stumps(baike, seed)
    grown = Library(seed.keys | grow(seed, schemas, stumps))

    infoboxes = sorted(page for page, index in tables if index == "None" and tables[page, index].role == "infobox")
    boxes = [Labelled(page, tables[page, "None"], "key-value") for page in random.Random(0).sample(infoboxes, 40)]
    examples = [
        *describe(baike, grown, scored=True),
        *describe(baike, Library(), weight=0.5),
        *describe([unmarked(each) for each in baike if each.kind != "layout"], grown, weight=0.3),
        *describe([unmarked(each) for each in boxes], Library(), weight=0.3),
    ]
    english = list(describe(wikipedia, Library(), weight=0.3, scored=True))
    helpers = [Example(each.features, each.label, each.group, 0.1, scored=False) for each in english]
    helpers += describe(list(spreadsheets(args.data)), grown, weight=0.06)
    names = list(examples[0].features)

    layouts = [
        Example(each.features, is_layout(each), each.group, each.weight, each.scored) for each in examples + english
    ]
    layout_folds = learning.cross_validate(layouts, names, FOLDS, n_estimators=150)
    kinds = [each for each in examples + helpers if each.label != "layout"]
    kind_folds = learning.cross_validate(kinds, names, FOLDS)
    layout = replace(
        learning.fit_forest(layouts, names, n_estimators=150), temperature=learning.temperature(layout_folds)
    )
    forest = replace(learning.fit_forest(kinds, names), temperature=learning.temperature(kind_folds))
    learning.save("stumps", stumps)
    learning.save("layout", layout)
    learning.save("kinds", forest)

    said = [(max(found, key=found.__getitem__), each.label) for each, found in layout_folds if each.group not in pages]
    dropped = [("layout", is_layout(each)) for each in wikipedia_empty(wikipedia)]
    print(f"Wikipedia, layout against knowledge: F1 {learning.label_f1(said + dropped, 'layout'):.3f}")
    outcomes = [
        (max(learning.heated(found, forest.temperature).values()), max(found, key=found.__getitem__) == each.label)
        for each, found in kind_folds
    ]
    print(f"Calibration error of the kind's probability: {learning.calibration_error(outcomes):.3f}")
    print(f"\n| recogniser | {' | '.join(KINDS)} | mean |")
    compare(baike, layouts, kinds, names, seed, schemas, kb)
    report(
        "default, on pages never trained on",
        [(predict(each.table, grown, layout, forest), each.kind) for each in unseen],
    )


def wikipedia_tables(data: Path) -> Iterator[Labelled]:
    """Yield the weakly labelled tables. Their data tables are mostly relational."""
    for row in datasets.json_lines(data / "en/wikipedia-table-kinds/tables.jsonl.xz"):
        table = parse_html(row["html"], "https://en.wikipedia.org/wiki/Page").tables[0]
        kind = {"entity": "key-value", "data": "relational"}.get(row["label"], "layout")
        yield Labelled(row["id"].rpartition("-")[0], table, kind)


def spreadsheets(data: Path) -> Iterator[Labelled]:
    """Yield those training tables of IM-TQA whose kind follows from their type and their header cells."""
    for layout, table, headers in datasets.im_tqa(data, "train_tables.json.xz"):
        rows = [distinct(row) for row in outline(table).rows]
        headed = all(cell.origin in headers for cell in rows[0])
        stubbed = all(row[0].origin in headers for row in rows)
        kind = {
            "vertical": "" if stubbed else "relational",
            "horizontal": "key-value" if max(map(len, rows)) == 2 else "relational",
            "hierarchical": "matrix",
            "complex": "key-value" if stubbed and not headed else "",
        }[layout]
        if kind:
            yield Labelled(table.id, table, kind)


def wikipedia_empty(tables: Sequence[Labelled]) -> Iterator[Example]:
    """Yield the tables with no text of their own, which are layout without a model."""
    return (Example({}, each.kind, each.page) for each in tables if not outline(each.table).lines)


def unmarked(each: Labelled) -> Labelled:
    """Return a table as a spreadsheet would hold it: without header marks and links."""
    grid = tuple(tuple(replace(cell, header=False, bold=False, anchors=()) for cell in row) for row in each.table.grid)
    return Labelled(each.page, replace(each.table, grid=grid, role="", plain=False), each.kind)


def seen(table: Table, library: Library) -> dict[str, float] | None:
    shaped = outline(table)
    return features(table, shaped, headers_of(table, shaped, library), library) if shaped.lines else None


def describe(
    tables: Sequence[Labelled], library: Library, weight: float = 1, scored: bool = False
) -> Iterator[Example]:
    for each in tables:
        if found := seen(each.table, library):
            yield Example(found, each.kind, each.page, weight * (1 if each.kind == "relational" else 2), scored)


def is_layout(example: Example) -> str:
    return "layout" if example.label == "layout" else "knowledge"


def predict(table: Table, library: Library, layout: Forest, forest: Forest) -> str:
    found = seen(table, library)
    if not found or layout.predict(found)["layout"] > 0.5:
        return "layout"
    kinds = forest.predict(found)
    return max(kinds, key=kinds.__getitem__)


def fit_stumps(tables: Sequence[Labelled], library: Library) -> Stumps:
    """Choose each kind's best threshold, on the share or on the count of known names."""
    schemas = [(schema_of(outline(each.table)), each.kind) for each in tables if each.kind != "layout"]
    choices = [Stump(True, step / 20) for step in range(20)] + [Stump(False, count + 0.5) for count in range(10)]

    def best(kind: str, part: str) -> Stump:
        def score(stump: Stump) -> float:
            pairs = [(stump.fires(getattr(schema, part), library.keys), true == kind) for schema, true in schemas]
            return learning.label_f1(pairs, True)

        return max(choices, key=score)

    return Stumps(best("relational", "row"), best("key-value", "keys"))


def by_stumps(table: Table, stumps: Stumps, library: Library, kb: KnowledgeBase) -> str:
    """Recognise a table as the published method does. What it cannot place is too complex."""
    shaped = outline(table)
    named = all(kb.names.exact(cell.text) for row in shaped.rows for cell in distinct(row))
    return stumps.recognise(schema_of(shaped), library.keys)[0] or ("enumeration" if named else "complex")


def compare(
    baike: Sequence[Labelled],
    layouts: Sequence[Example],
    kinds: Sequence[Example],
    names: Sequence[str],
    seed: Library,
    schemas: Sequence[Schema],
    kb: KnowledgeBase,
) -> None:
    """Score four recognisers behind the same layout filter, each trained without the page that it reads."""
    pairs: dict[str, list[tuple[str, str]]] = {}
    splits = zip(learning.folds(layouts, FOLDS), learning.folds(kinds, FOLDS), strict=True)
    for fold, ((layout_train, _), (kind_train, _)) in enumerate(splits):
        stumps = fit_stumps([each for each in baike if learning.fold_of(each.page, FOLDS) != fold], seed)
        grown = Library(seed.keys | grow(seed, schemas, stumps))
        layout = learning.fit_forest(layout_train, names, n_estimators=150)
        blind = learning.fit_forest(kind_train, [name for name in names if name not in SCHEMA_FEATURES])
        forest = learning.fit_forest(kind_train, names)
        for each in (each for each in baike if learning.fold_of(each.page, FOLDS) == fold):
            default = predict(each.table, grown, layout, forest)
            said = {
                "stump": by_stumps(each.table, stumps, seed, kb),
                "stump, growing library": by_stumps(each.table, stumps, grown, kb),
                "boosted trees, no schema features": predict(each.table, Library(), layout, blind),
                "default": default,
            }
            for name, kind in said.items():
                pairs.setdefault(name, []).append(("layout" if default == "layout" else kind, each.kind))
    for name, found in pairs.items():
        report(name, found)


def report(name: str, pairs: Sequence[tuple[str, str]]) -> None:
    scores = [learning.label_f1(pairs, kind) for kind in KINDS]
    print(f"| {name} | " + " | ".join(f"{score:.2f}" for score in (*scores, sum(scores) / len(scores))) + " |")


if __name__ == "__main__":
    main()
