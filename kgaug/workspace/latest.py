"""The newest value of a figure by year, for formats that have no place for a time."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from kgaug import words
from kgaug.extract import Datum
from kgaug.fuse import Fact
from kgaug.values import Number, parse, period_of, simplified, split_bracket
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.records import facts_selected
from kgaug.workspace.runs import now


def only_latest(ledger: Ledger, facts: Iterable[Fact]) -> Iterator[Fact]:
    """Pass facts on, but of the figures by year only the newest of each subject and property."""
    newest = lru_cache(maxsize=2**8)(lambda topic: _newest(ledger, topic))
    for fact in facts:
        if not _is_yearly_figure(fact) or fact.id == newest(
            ledger.value("SELECT topic FROM facts WHERE id = ?", fact.id)
        ):
            yield fact


def flattened(fact: Fact) -> Fact:
    """Give a figure by year a plain triple."""
    return replace(fact, holds_alone=True) if _is_yearly_figure(fact) else fact


def _newest(ledger: Ledger, topic: int) -> str:
    """Return the id of a topic's newest figure. It has none if a fact without a time gives one, or if two disagree."""
    query = "SELECT number FROM facts WHERE topic = ? AND +status IN ('accepted', 'known')"
    facts = list(facts_selected(ledger, query, topic))
    today = now()[:10]
    figures = [fact for fact in facts if _is_yearly_figure(fact) and _period(fact)[1] <= today]  # no forecasts
    if not figures or any(fact.holds_alone for fact in facts):
        return ""
    last = max(map(_period, figures))
    newest = [fact for fact in figures if _period(fact) == last]
    return min(fact.id for fact in newest) if len({fact.object for fact in newest}) == 1 else ""


def _period(fact: Fact) -> tuple[str, str]:
    """Return its last day and its first."""
    return fact.end or fact.start, fact.start or fact.end


def _is_yearly_figure(fact: Fact) -> bool:
    """Tell whether a fact is an amount that nothing but its time limits."""
    if fact.holds_alone or not isinstance(fact.object, Datum) or not (fact.start or fact.end):
        return False
    if not all(_is_time(text) or _is_general_title(text, fact) for text in fact.qualifiers.values()):
        return False
    return isinstance(parse(fact.object.lexical), Number)


def _is_time(text: str) -> bool:
    """A remark may make it another figure, as in 2025年（预计）."""
    return not split_bracket(text)[1] and period_of(text) is not None


def _is_general_title(text: str, fact: Fact) -> bool:
    """历年人口 says no more than the fact does, while 亚冠联赛 says of what the figure is."""
    rest = simplified(text).casefold()
    for name in (fact.subject.label, fact.wording, fact.predicate.label):
        rest = rest.replace(simplified(name).casefold(), "")
    return not any(map(str.isalnum, words.pattern("general_title").sub("", rest)))
