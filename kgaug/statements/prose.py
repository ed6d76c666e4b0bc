"""A page's own sentences, and those of them that its tables speak to."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser as Tree

from kgaug.sources import Page
from kgaug.sources.sites import site_of
from kgaug.statements.checking import Checker
from kgaug.statements.judging import Judgement
from kgaug.statements.linked import LinkedStatement
from kgaug.statements.linking import link
from kgaug.statements.table_index import TableIndex
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.verdicts import Statement, Verdict
from kgaug.tables.cells import CellReader
from kgaug.tables.wikitext import to_html

_SENTENCE = re.compile(r"\S.*?(?:[。！？；]|(?<!\b[A-Z])[.!?;](?=\s+[^a-z\s]|\s*$))")
_CLAUSE = re.compile(r"(?:[^，]|(?<=\d)，(?=\d))+")
_LONGEST = 300  # characters in a sentence
_LONGEST_LINE = 6_000  # a longer one is no paragraph
_LEAD = 8  # sentences, which are about the subject whether they name it or not


def sentences(page: Page) -> list[str]:
    """Return the sentences outside a page's tables, infoboxes and menus."""
    if page.format not in ("html", "wikitext"):
        return []
    tree = Tree(to_html(page.text, page.title, page.url) if page.format == "wikitext" else page.text)
    site = site_of(tree, page.url)
    for node in reversed(tree.css(f"{site.furniture}, {site.modules}")):
        node.remove()
    text = CellReader(tree, site).read(tree.body).text if tree.body else ""
    lines = (line for line in text.splitlines() if len(line) <= _LONGEST_LINE)
    every = (sentence for line in lines for sentence in _SENTENCE.findall(line))
    return list(dict.fromkeys(sentence for sentence in every if len(sentence) <= _LONGEST))


def check_prose(page: Page, index: TableIndex, checker: Checker) -> Iterator[Verdict]:
    """Yield a verdict on each sentence, or else on each of its Chinese clauses, that a table of the page settles."""
    if not index.sources:
        return
    for number, sentence in enumerate(sentences(page)):
        clauses = [(sentence[: clause.start()], clause[0]) for clause in _CLAUSE.finditer(sentence)]
        for before, text in dict.fromkeys([("", sentence), *clauses]):
            best = checker.consider(text, index.about(text), _is_in_the_tables_words)
            if best and _is_settled(best[1]) and _keeps_its_topic(best[1].statement, before, number < _LEAD):
                yield checker.verdict(Statement(text, f"{page.file}:{number}"), *best)
                if text == sentence:
                    break


def _is_in_the_tables_words(statement: LinkedStatement) -> bool:
    return bool(statement.slots and statement.mentions) and len(statement.unlinked) <= 1


def _is_settled(judgement: Judgement) -> bool:
    """Prose may speak of other things than a table has, so only a figure or a comparison of named rows contradicts."""
    statement, program = judgement.statement, judgement.program
    if judgement.reason or judgement.risks or not program or program.inputs[0].operation not in ("filter", "hop"):
        return False
    conditions = program.conditions()
    if program.value:
        return len(conditions) > 1 or statement.table.is_one_thing
    picks_rows = statement.table.is_one_thing or any(test.rows and not test.slot.numeral for test in conditions)
    failed = [test for test in conditions if not test.rows] or [test for test in conditions if test.slot.numeral]
    if program.inputs[0].operation == "hop":
        return picks_rows and all(_is_named(statement, step.column) for step in program.walk() if step.column)
    are_figures = all(test.slot.numeral and _is_named(statement, test.column) for test in failed)
    return picks_rows and bool(failed) and are_figures and not statement.unlinked


def _is_named(statement: LinkedStatement, column: TypedColumn) -> bool:
    """Part of a header will do for a time. For a quantity, that part may be only its unit."""
    fits = ("full", "item", "part") if column.timely else ("full", "item")
    return any(mention.fit in fits for mention in statement.named.get(column.source or column, ()))


def _keeps_its_topic(statement: LinkedStatement, before: str, in_lead: bool) -> bool:
    """Tell whether a clause is about what its table is: not another time, nor another thing than an infobox's."""
    context = link(before, statement.table).slots
    if any(slot.form in ("year", "date") and not slot.matches for slot in context):
        return False
    subject = statement.table.subject
    is_carried = before.startswith(subject) and not any(slot.form == "unseen" for slot in context)
    return statement.table.size > 1 or in_lead or bool(subject and (subject in statement.text or is_carried))
