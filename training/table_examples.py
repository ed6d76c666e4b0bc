"""Training examples for the decisions on tables. They are collected by reading each table as its label says."""

import argparse
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from kgaug.corpus import PageView, view
from kgaug.corpus.pages import box_name, is_same_name
from kgaug.corpus.signatures import learn_signatures, survey_table
from kgaug.extract.soundness import VALUE, value_cases
from kgaug.identity import digest
from kgaug.interpret import (
    NO_PIN,
    EntityClass,
    Knowledge,
    PageInfo,
    Pin,
    Reading,
    RegionPin,
    Siblings,
    with_meaning,
    with_structure,
)
from kgaug.interpret.classes import CLASS, PAGE_CLASS, column_case
from kgaug.interpret.pins import Pins
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import YES_NO, Chooser
from kgaug.models.decisions import Described, ScoredDecision
from kgaug.structure import Structure, is_sites_infobox
from kgaug.tables import Cell, Table
from kgaug.tables.items import Item, items
from kgaug.values import read_header
from training import datasets, learning, table_labels
from training.table_labels import LabelledPage

FOLDS = 5
_MOST_OF_A_TABLE = 24  # examples of one decision
_ALWAYS_KEPT = 8  # the first of those, where the titles and headers are
_FULL_WEIGHT = 10  # examples of one table and decision; more of them share that weight
_WEIGHTS = {"invented": 0.6, "im-tqa": 0.3}
_SHARE_UNCLASSED = 0.12  # of pages are shown without their class, since that is not always found
_OF_SPREADSHEETS = ("shape", "row", "cell", "cut", "key")  # decisions that a table keeps when it loses its page
_OF_IM_TQA = (*_OF_SPREADSHEETS, "class")
_WEIGHT_OF_COPIES = 0.4
_WEIGHT_WITH_KB = 0.6  # of a real table; the rest goes to its copy that is read with no KB, or a small one
_WEIGHT_OF_SHEETS = 0.3  # of its copy as a spreadsheet
_WEIGHT_OF_COLUMNS = 0.4  # of a class that was labelled on one cell
_SHARE_MOVED = 0.03  # of tables are copied among the references
_SHARE_RETITLED = 0.5  # of lists of places and organisations are copied under a title that names their subject
_SHARE_MISPLACED = 0.3  # of people's tables are copied to a page that is about no person
_NEVER_PEOPLE: tuple[EntityClass, ...] = ("Thing", "Event", "Place", "Product", "Taxon")
_BACK_MATTER = {
    "zh": ("参考文献", "參考資料", "参见", "外部链接", "相关条目", "注释"),
    "en": ("References", "See also", "External links", "Further reading", "Notes"),
}
_ANOTHER_BOX = Table(None, (), role="infobox")
_UNREAD = Pin(Structure("none"))


@dataclass(frozen=True)
class Example:
    case: Described
    label: str
    group: str  # a signature or a page. Each stays in one fold
    weight: float
    is_scored: bool  # false for copies and invented tables


class Recorder(Chooser):
    """Notes the settled cases. What no label settles gets the first answer."""

    def __init__(self) -> None:
        super().__init__()
        self.cases: dict[str, list[tuple[ScoredDecision[Any, Any], Any, str]]] = defaultdict(list)
        self.page_class: EntityClass | None = None
        self.page_case: Any = None

    def weigh(self, decision: ScoredDecision[Any, Any], case: Any, settled: Any = None) -> dict[Any, float]:  # noqa: ANN401
        if decision is PAGE_CLASS:
            self.page_case = case
            return {self.page_class: 1.0} if self.page_class else {"Thing": 0.0}
        if settled is None:
            return {label: 0.5 if label == decision.labels[0] else 0.01 for label in decision.labels}
        return super().weigh(decision, case, settled)

    def learn(self, decision: ScoredDecision[Any, Any], case: Any, label: str) -> None:  # noqa: ANN401
        if decision.name == "row":  # the list of the roles above goes on growing
            case.above = list(case.above)
        elif decision.name == "cell":
            case = case._replace(left=list(case.left))
        self.cases[decision.name].append((decision, case, label))


class Collection:
    """The examples of each decision, and the group of each labelled table."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.examples: dict[str, list[Example]] = defaultdict(list)
        self.groups: dict[tuple[str, str, int], str] = {}
        self._random = random.Random(learning.SEED)
        self._recorder = Recorder()
        self._last_name: dict[str, str] = {}  # of a page in each language
        kbs = knowledge_bases(args)
        pages = [*table_labels.real_pages(args), *table_labels.invented_pages(), *table_labels.im_tqa_pages(args)]
        with_kb = {language: Knowledge(kb, chooser=self._recorder) for language, kb in kbs.items()}
        views = [self._view(page, with_kb[page.language]) for page in pages]
        self._sizes = Counter(reading.signature for each in views for reading in each.readings)
        siblings = _variation(views)
        for knowledge in with_kb.values():
            knowledge.siblings = siblings
        small = datasets.knowledge_base(args, datasets.EXAMPLE_KB)
        poor_knowledge = [Knowledge(chooser=self._recorder), Knowledge(small, chooser=self._recorder)]
        values = _value_labels()
        for page, labelled in zip(pages, views, strict=True):
            without_kb = self._random.choice(poor_knowledge)  # so that the scorers also work with no KB, or a small one
            self._add_page(page, with_kb[page.language], without_kb)
            for position, pin in page.pins.items():
                self._add_table(page, labelled, position, pin, with_kb[page.language], without_kb)
            for label in values.get((page.source, page.name), ()):
                self._add_value(page, labelled, label, with_kb[page.language], without_kb)

    def _view(self, page: LabelledPage, knowledge: Knowledge) -> PageView:
        self._recorder.page_class = page.entity_class
        return labelled_view(page, knowledge, others=_UNREAD)

    def _add_page(self, page: LabelledPage, with_kb: Knowledge, without_kb: Knowledge) -> None:
        for knowledge in (with_kb, without_kb) if page.entity_class else ():
            self._view(page, knowledge)
            weight = _WEIGHTS.get(page.source, 1.0) ** 3  # an invented page has no infobox
            case = PAGE_CLASS.describe(self._recorder.page_case)
            self.examples["page_class"].append(
                Example(case, page.entity_class, page.name, 0.5 * weight, knowledge is with_kb and weight == 1)
            )

    def _add_table(
        self,
        page: LabelledPage,
        labelled: PageView,
        position: int,
        pin: Pin,
        with_kb: Knowledge,
        without_kb: Knowledge,
    ) -> None:
        table, signature, info = page.article.tables[position], labelled.readings[position].signature, labelled.info
        is_shared = signature and self._sizes[signature] > sum(
            each.signature == signature for each in labelled.readings
        )
        group = self.groups[page.source, page.name, position] = signature if is_shared else page.name
        weight = _WEIGHTS.get(page.source, 1.0) / math.sqrt(self._sizes[signature] if signature else 1)
        if page.source == "im-tqa":
            self._read(table, info, with_kb, pin, signature, _OF_IM_TQA, group, weight)
            return
        self._add_moved(
            table, info, self._random.choice([with_kb, without_kb]), pin, labelled.readings[position], group
        )
        self._add_on_other_class(table, info, without_kb, pin, group, weight)
        self._add_roles_of_sheet(table, info, without_kb, labelled.readings[position], group, weight)
        if page.source == "invented":
            if any(each.subject and each.start == (0, 0) for each in pin.interpretations):
                info = replace(info, own_box=_ANOTHER_BOX)  # on a whole page, the subject's own box would come first
            if self._random.random() < _SHARE_UNCLASSED:
                info = replace(info, entity_class="Thing", is_class_sure=False)
            self._read(table, info, self._random.choice([with_kb, without_kb]), pin, signature, (), group, weight)
            return
        self._read(table, info, with_kb, pin, signature, (), group, _WEIGHT_WITH_KB * weight, is_scored=True)
        if self._random.random() < 2 * _SHARE_UNCLASSED:
            info = replace(info, entity_class="Thing", is_class_sure=False)
        self._read(
            table, replace(info, entity=""), without_kb, pin, signature, (), group, (1 - _WEIGHT_WITH_KB) * weight
        )
        if pin.structure != _UNREAD.structure and not table.plain and not table.role:
            sheet = _as_spreadsheet(table)
            self._read(
                sheet, PageInfo(info.language), with_kb, pin, "", _OF_SPREADSHEETS, group, _WEIGHT_OF_SHEETS * weight
            )

    def _add_moved(
        self, table: Table, info: PageInfo, knowledge: Knowledge, pin: Pin, reading: Reading, group: str
    ) -> None:
        """Add copies in other places: on another page, where the table names its subject, or among the references."""
        name = box_name(reading, info.language) if reading.structure.shape == "pairs" else ""
        first = reading.interpretations[0] if reading.interpretations else None
        wording = first.relation if first and first.about == "page" and info.language.code == "zh" else ""
        other = self._last_name.get(info.language.code, "")
        if name and info.name and is_same_name(name, info.name) and other and not is_same_name(name, other):
            host = replace(info, name=other, entity="", own_box=_ANOTHER_BOX)
            moved = Pin(pin.structure, (RegionPin(subject=name),))
            self._read(table, host, knowledge, moved, "", ("subject",), group, _WEIGHT_OF_COPIES)
        elif (
            wording
            and other
            and info.entity_class in ("Place", "Organization")
            and self._random.random() < _SHARE_RETITLED
        ):
            titled = replace(table, headings=(*table.headings[:-1], info.name + wording), caption="")
            named = Pin(pin.structure, (RegionPin(subject=info.name),))
            host = replace(info, name=other, entity="")
            self._read(titled, host, knowledge, named, "", ("subject",), group, _WEIGHT_OF_COPIES)
            self._read(titled, info, knowledge, pin, "", ("subject",), group, _WEIGHT_OF_COPIES)
        elif pin.structure != _UNREAD.structure and not table.plain and self._random.random() < _SHARE_MOVED:
            heading = self._random.choice(_BACK_MATTER[info.language.code])
            copy = replace(table, headings=(heading,), caption="", role="")
            self._read(copy, info, knowledge, _UNREAD, "", ("shape",), group, _WEIGHT_OF_COPIES)
        if info.name and not is_same_name(info.name, self._last_name.get(info.language.code, "")):
            self._last_name[info.language.code] = info.name

    def _add_on_other_class(
        self, table: Table, info: PageInfo, knowledge: Knowledge, pin: Pin, group: str, weight: float
    ) -> None:
        """Add a copy on a page that cannot have the table's pattern. A festival acts in no films."""
        first = next(iter(pin.interpretations), RegionPin())
        pattern = knowledge.patterns.get(first.pattern or "")
        if not pattern or pattern.subject != ("Person",) or first.about != "page":
            return
        if self._random.random() < _SHARE_MISPLACED:
            host = replace(info, entity_class=self._random.choice(_NEVER_PEOPLE), is_class_sure=True)
            unrelated = Pin(pin.structure, (replace(first, pattern=""),))
            self._read(table, host, knowledge, unrelated, "", ("pattern",), group, _WEIGHT_OF_COPIES * weight)

    def _add_roles_of_sheet(
        self, table: Table, info: PageInfo, knowledge: Knowledge, reading: Reading, group: str, weight: float
    ) -> None:
        """Add a list of things as a spreadsheet. It has no pair to qualify, so those columns are left unlabelled."""
        if reading.structure.shape != "rows" or len(reading.frames) != 1 or table.plain:
            return
        meaning = reading.interpretations[0]
        if "attribute" in meaning.columns.values():
            roles = {
                place: role
                for place, role in meaning.columns.items()
                if role in ("attribute", "nothing") or (role == "qualifier" and not meaning.relates)
            }
            region = RegionPin(about="none", key=meaning.key, row_class=meaning.row_class, columns=roles)
            pin, sheet = Pin(reading.structure, (region,)), _as_spreadsheet(table)
            self._read(sheet, PageInfo(info.language), knowledge, pin, "", ("role",), group, _WEIGHT_OF_COPIES * weight)

    def _read(
        self,
        table: Table,
        info: PageInfo,
        knowledge: Knowledge,
        pin: Pin,
        signature: str,
        wanted: Sequence[str],
        group: str,
        weight: float,
        is_scored: bool = False,
    ) -> None:
        self._recorder.cases.clear()
        reading = replace(with_structure(table, info.language, "", knowledge, pin), signature=signature)
        if pin.interpretations:
            with_meaning(reading, info, knowledge, pin)
        for name, cases in self._recorder.cases.items():
            if wanted and name not in wanted:
                continue
            chosen = self._some(cases)
            each = weight * min(1, _FULL_WEIGHT / len(chosen))
            self.examples[name] += [
                Example(decision.describe(case), label, group, each, is_scored) for decision, case, label in chosen
            ]

    def _some(self, cases: list[tuple[Any, Any, str]]) -> list[tuple[Any, Any, str]]:
        if len(cases) <= _MOST_OF_A_TABLE:
            return cases
        return cases[:_ALWAYS_KEPT] + self._random.sample(cases[_ALWAYS_KEPT:], _MOST_OF_A_TABLE - _ALWAYS_KEPT)

    def _add_value(
        self, page: LabelledPage, labelled: PageView, label: dict[str, str], with_kb: Knowledge, without_kb: Knowledge
    ) -> None:
        """Add the values of one labelled cell. A label for a cell that is now cut otherwise is passed over."""
        cell = labelled_cell(page, label)
        header, language = read_header(label["header"]), labelled.info.language
        values = items(cell, header) if cell else ()
        if not cell or values_digest(values) != label["values"]:
            return
        is_key = label["key"] == "yes"
        for knowledge in (with_kb, without_kb):
            judged = value_cases(values, cell.text, header, is_key, knowledge, language)
            for cut, mark in zip(judged, label["sound"], strict=False):
                weight = 0.5 / math.sqrt(len(label["sound"]))
                example = Example(VALUE.describe(cut), YES_NO[mark == "1"], page.name, weight, knowledge is with_kb)
                self.examples["value"].append(example)
            column = column_case(values, header, knowledge, language)
            if not is_key and column.values:
                case = CLASS.describe(column)
                self.examples["class"].append(
                    Example(case, label["class"], page.name, _WEIGHT_OF_COLUMNS, knowledge is with_kb)
                )


def knowledge_bases(args: argparse.Namespace) -> dict[str, KnowledgeBase]:
    return {"zh": datasets.knowledge_base(args, *datasets.ZH_KBS), "en": datasets.knowledge_base(args, *datasets.EN_KB)}


def labelled_view(page: LabelledPage, knowledge: Knowledge, others: Pin = NO_PIN) -> PageView:
    """Read a page as its labels say. The `others` of its tables are read so, but for a site's own infobox."""
    return view(page.name, page.article, knowledge, pins=_Labels(page, others))


class _Labels(Pins):
    def __init__(self, page: LabelledPage, others: Pin) -> None:
        super().__init__()
        self._page, self._others = page, others

    def of_table(self, position: int, table: Table) -> Pin:
        return self._page.pins.get(position, NO_PIN if is_sites_infobox(table) else self._others)


def values_digest(values: Sequence[Item]) -> str:
    return digest(*(item.text for item in values))[:6]


def labelled_cell(page: LabelledPage, label: dict[str, str]) -> Cell | None:
    tables = page.article.tables
    grid = tables[int(label["position"])].grid if int(label["position"]) < len(tables) else ()
    row, column = int(label["row"]), int(label["column"])
    return grid[row][column] if row < len(grid) and column < len(grid[row]) else None


def _value_labels() -> dict[tuple[str, str], list[dict[str, str]]]:
    by_page = defaultdict(list)
    for label in datasets.own_labels("values.tsv"):
        by_page[label["set"], label["page"]].append(label)
    return by_page


def _variation(views: Sequence[PageView]) -> dict[str, Siblings]:
    """Return how the columns of each signature vary across pages, without the labels' own keys and roles."""
    surveys = (survey_table(page.key, reading) for page in views for reading in page.readings)
    return {key: Siblings(each.pages, each.varying) for key, each in learn_signatures(filter(None, surveys)).items()}


def _as_spreadsheet(table: Table) -> Table:
    """Return a table as a CSV file would hold it: without its page, its marks and its links."""
    grid = tuple(
        tuple(replace(cell, header=False, bold=False, anchors=(), picture=False) for cell in row) for row in table.grid
    )
    return Table(0, grid, plain=True)
