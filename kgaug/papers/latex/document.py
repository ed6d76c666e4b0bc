"""A whole document to a `Paper`: its title, abstract, sentences, and tables with their captions."""

import re
from dataclasses import dataclass, field

from kgaug import limits
from kgaug.errors import InputError
from kgaug.papers.latex.commands import KINDS
from kgaug.papers.latex.macros import expand
from kgaug.papers.latex.tabular import Host, Tabular, read_tabular
from kgaug.papers.latex.text import TextCollector, text_of
from kgaug.papers.latex.tokens import tokenize
from kgaug.papers.latex.tree import Cursor, Group, Node, build_tree, source_of
from kgaug.papers.model import Paper, Passage
from kgaug.tables import Table

TABLES = 1_000
CELLS = 50_000

_REFERENCE = re.compile("\ue001(\\d+)\ue002")
_SENTENCE_END = re.compile(r"\n|(?<=[^A-Z][^A-Z][.!?])(?<!\bal\.)(?<!\.[eg]\.) (?=[A-Z])")
_OPENING = 8  # sentences that stand for a missing abstract
_HEADING_LEVELS = ("section", "subsection", "subsubsection", "paragraph")


@dataclass
class _Caption:
    text: str
    labels: list[str] = field(default_factory=list)


@dataclass
class _FoundTable:
    tabular: Tabular
    headings: tuple[str, ...]
    captions: list[_Caption] = field(default_factory=list)  # innermost first


def parse_paper(latex: str) -> Paper:
    """Read a paper's LaTeX, in which `\\input` has been resolved."""
    tokens = tokenize(re.sub("[\ue000-\ue002]", "", latex))
    if not {"\\begin", "\\section", "\\documentclass", "\\title"} & set(tokens):
        raise InputError("this is not a LaTeX document")
    document = _Document()
    document.write(build_tree(expand(tokens)))
    return document.paper()


class _Document(TextCollector):
    def __init__(self) -> None:
        super().__init__()
        self._title = self._abstract = ""
        self._headings: dict[int, str] = {}
        self._tables: list[_FoundTable] = []
        self._floats: list[list[_FoundTable | _Caption]] = []  # what each open float holds
        self._references: list[list[str]] = []
        self._cells = 0

    def paper(self) -> Paper:
        tables, labelled = [], dict[str, list[int]]()
        for index, table in enumerate(self._tables):
            labels = [label for caption in table.captions for label in caption.labels]
            for label in labels:
                labelled.setdefault(label, []).append(index)
            caption = " ".join(caption.text for caption in table.captions).strip()
            first_label = labels[0] if labels else ""
            tables.append(Table(index, table.tabular.grid, caption, table.headings, plain=True, id=first_label))
        passages = [passage for text in self.take().split("\n") for passage in self._passages(text, labelled)]
        abstract = self._abstract or " ".join(passage.text for passage in passages[:_OPENING])
        rules = tuple(table.tabular.rules for table in self._tables)
        return Paper(self._title, abstract, tuple(passages), tuple(tables), rules)

    def _passages(self, paragraph: str, labelled: dict[str, list[int]]) -> list[Passage]:
        passages, before = [], set[int]()
        for sentence in _SENTENCE_END.split(paragraph):
            labels = (label for number in _REFERENCE.findall(sentence) for label in self._references[int(number)])
            tables = {table for label in labels for table in labelled.get(label, ())}
            if text := " ".join(_REFERENCE.sub("", sentence).split()):
                passages.append(Passage(text, tuple(sorted(tables | before))))
            before = tables
        return passages

    def environment(self, name: str, body: Cursor) -> None:
        if name == "document":
            self.take()
            self.write(body)
        elif name == "abstract":
            self._abstract = text_of(list(body))
            self.parts += ["\n", self._abstract, "\n"]
        elif name in ("longtable", "longtabu", "xltabular"):
            self._floats.append([])
            self._table(body)
            self._close_float()
        elif name in KINDS["tabular"]:
            self._table(body)
        elif name in KINDS["float"]:
            self._floats.append([])
            self.write(body)
            self._close_float()
        else:
            super().environment(name, body)

    def command(self, name: str, cursor: Cursor) -> None:
        if name == "par":
            self.parts.append("\n")
        elif name in KINDS["reference"]:
            self.parts.append(f"\ue001{len(self._references)}\ue002")
            self._references.append([label.strip() for label in source_of(cursor.required()).split(",")])
        elif name in KINDS["title"]:
            cursor.skip("[")
            self._title = text_of(cursor.required()) or self._title
        elif name == "abstract":
            self.environment(name, Cursor(cursor.required()))
        elif name in KINDS["heading"]:
            cursor.skip("[")
            self._heading(_HEADING_LEVELS.index(name), text_of(cursor.required()))
        elif name in KINDS["caption"]:
            cursor.skip("{[" if name == "captionof" else "[")
            self._caption(cursor.required())
        elif name in KINDS["subfloat"]:
            self._floats.append([])
            self._caption(cursor.optional())
            cursor.skip("[")
            self.write([Group(cursor.required())])
            self._close_float()
        elif name == "label":
            self._label(source_of(cursor.required()))
        else:
            super().command(name, cursor)

    def _heading(self, level: int, text: str) -> None:
        self._headings = {above: self._headings[above] for above in self._headings if above < level} | {level: text}
        self.parts += ["\n", text, "\n"]

    def _caption(self, nodes: list[Node]) -> None:
        if self._floats:
            self._floats[-1].append(_Caption(text_of(nodes)))
            cursor = Cursor(nodes)
            for node in cursor:
                if node == "\\label":
                    self._label(source_of(cursor.required()))

    def _label(self, label: str) -> None:
        if self._floats:
            held = self._floats[-1]
            if captions := [part for part in held if isinstance(part, _Caption)]:
                captions[-1].labels.append(label)
            else:
                held.append(_Caption("", [label]))

    def _table(self, body: Cursor) -> None:
        tabular = read_tabular(body, Host(self.command, self._table))
        if tabular.grid:
            self._cells += len(tabular.grid) * len(tabular.grid[0])
            limits.require(self._cells, CELLS, "cells in a paper")
            limits.require(len(self._tables) + 1, TABLES, "tables in a paper")
            self._tables.append(_FoundTable(tabular, tuple(self._headings.values())))
            if self._floats:
                self._floats[-1].append(self._tables[-1])

    def _close_float(self) -> None:
        """Give each table its caption: all of a float's captions stand above their tables, or all below."""
        held = self._floats.pop()
        tables = [part for part in held if isinstance(part, _FoundTable)]
        captions = [part for part in held if isinstance(part, _Caption)]
        worded = [part for part in held if isinstance(part, _FoundTable) or part.text]
        if tables and (first := next((part for part in worded if isinstance(part, _Caption)), None)):
            first.labels += [label for caption in captions if not caption.text for label in caption.labels]
            current = first
            from_captions = worded if worded[0] is first else reversed(worded)
            for part in from_captions:
                if isinstance(part, _Caption):
                    current = part
                else:
                    part.captions.append(current)
        else:
            for table in tables:
                table.captions += captions
        if self._floats:
            self._floats[-1] += tables or captions
