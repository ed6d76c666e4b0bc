"""A page's own sentences, and those of them that its tables speak to."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser as Tree

from kgaug.claims.checking import Checker
from kgaug.claims.conditions import Condition
from kgaug.claims.judging import Judgement
from kgaug.claims.linking import link
from kgaug.claims.programs import Step
from kgaug.claims.shelf import Shelf
from kgaug.claims.statement import Statement
from kgaug.claims.tokens import keys, phrases_of
from kgaug.claims.verdicts import Claim, Verdict
from kgaug.sources import Page
from kgaug.sources.sites import site_of
from kgaug.tables.cells import CellReader
from kgaug.tables.wikitext import to_html

_SENTENCE = re.compile(r"\S.*?(?:[。！？；]|(?<!\b[A-Z])[.!?;](?=\s+[^a-z\s]|\s*$))")
_COMMA = re.compile("，|, ")
_LONGEST = 300
_OTHER_SIZE = 20  # times as large or small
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
    lines = (line for line in text.splitlines() if len(line) <= 20 * _LONGEST)
    return list(dict.fromkeys(found for line in lines for found in _SENTENCE.findall(line) if len(found) <= _LONGEST))


def check_prose(page: Page, shelf: Shelf, checker: Checker) -> Iterator[Verdict]:
    """Yield a verdict on each sentence or clause that a table of the page supports or contradicts."""
    for number, sentence in enumerate(sentences(page) if shelf.sources else ()):
        for before, text in _parts(sentence):
            found = checker.consider(text, shelf.about(text), _is_in_the_tables_words)
            if found and _is_explained(found[1]) and _keeps_its_topic(found[1], before, number < _LEAD):
                yield checker.verdict(Claim(text, f"{page.file}:{number}"), *found)
                if text == sentence:
                    break


def _parts(sentence: str) -> Iterator[tuple[str, str]]:
    """Yield a sentence, and then each of its Chinese clauses after what precedes it."""
    yield "", sentence
    if "，" in sentence:
        yield from ((sentence[: found.start()], found[0]) for found in re.finditer("[^，]+", sentence))


# The ranker takes a statement to be about its table. Most prose is not, so these tests come on top.


def _is_in_the_tables_words(statement: Statement) -> bool:
    return bool(statement.slots and statement.mentions) and len(statement.strays) <= 1


def _is_explained(judgement: Judgement) -> bool:
    """Tell whether the program takes every value, and reads columns that the sentence names."""
    statement, program = judgement.statement, judgement.program
    if judgement.doubt or not program:
        return False
    if any(not program.used >> n & 1 and not slot.also for n, slot in enumerate(statement.slots)):
        return False
    if not program.value:
        return not _says_more(statement) and _contradicts(statement, program)
    read = {step.column for step in program.walk() if step.column} | {each.column for each in program.conditions()}
    named = any(statement.names(column, "full", "item", "part") for column in read)
    return named and (len(read) > 1 or statement.sheet.size == 1)


def _says_more(statement: Statement) -> bool:
    """Tell whether a word is unlinked, unless it goes with a named column, as `scored` does with goals."""
    topics = {topic for column in statement.named for topic in column.topics}
    return any(topics.isdisjoint(phrases_of("topics").get(keys(statement.word_at(n)), ())) for n in statement.strays)


def _contradicts(statement: Statement, program: Step) -> bool:
    """A cell may list only some of its values, so only a figure or a comparison can contradict it."""
    conditions = program.conditions()
    picks = any(each.how in ("full", "item") and not each.slots[0].number for each in conditions)
    if not picks and statement.sheet.size > 1:
        return False
    if program.operation != "exists":
        columns = [step.column for step in program.walk() if step.column]
        return bool(columns) and all(statement.names(column, "full", "item") for column in columns)
    failed = [each for each in conditions if not each.rows] or [each for each in conditions if each.slots[0].figure]
    return bool(failed) and all(_is_a_rival_figure(statement, each) for each in failed)


def _is_a_rival_figure(statement: Statement, condition: Condition) -> bool:
    """Tell whether a figure gives the same quantity as a column. One of another size is usually another's."""
    figure, column = condition.slots[0].figure, condition.column
    if column.timely:
        return condition.slots[0].form in ("date", "year") and statement.names(column, "full", "item", "part")
    if not figure or column.kind != "number" or not statement.names(column, "full", "item"):
        return False
    size = abs(column.worth(figure)[0])
    return any(
        size / _OTHER_SIZE <= abs(number) <= size * _OTHER_SIZE for number in column.numbers if number is not None
    )


def _keeps_its_topic(judgement: Judgement, before: str, in_lead: bool) -> bool:
    """Tell whether a clause is about what its table is: not another time, nor another thing than an infobox's."""
    statement, program = judgement.statement, judgement.program
    # `Among meats, pork has the least protein` ranks other things than the table's rows.
    of_all_rows = program is not None and program.inputs[0].operation not in ("hop", "filter")
    if of_all_rows and (before or _COMMA.search(statement.text)):
        return False
    context = link(before, statement.sheet)
    if any(slot.form in ("year", "date") and not slot.hits for slot in context.slots):
        return False
    subject = statement.sheet.subject
    own = bool(subject) and (subject in statement.text or (before.startswith(subject) and not context.missing_names))
    return statement.sheet.size > 1 or in_lead or own
