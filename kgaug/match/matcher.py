"""One frame against the KB. Each column is matched when something is first asked of it."""

from collections import Counter
from functools import cached_property

from msgspec.structs import replace

from kgaug.kb import KnowledgeBase
from kgaug.match import t2k
from kgaug.match.candidates import CellName, keep_within, names_in
from kgaug.match.column_features import KeyLinks
from kgaug.match.columns import align_by_scorer, align_by_values
from kgaug.match.evidence import ColumnEvidence
from kgaug.match.hypernym import column_concept
from kgaug.match.link_features import LinkCase
from kgaug.match.links import as_link, choose_by_scorer, choose_by_similarity, probability
from kgaug.match.model import Alignment, Link, MatchContext, Method, Prior
from kgaug.match.rows import COMPARED_COLUMNS, Rows
from kgaug.match.senses import ScoredCase
from kgaug.tables import Frame
from kgaug.values import fold

# A table is about the KB's entities, and does not just have a few names that the KB happens to have, if so many of
# its keys are typed entities. Enough of them will do in a table of any length.
FEWEST_TYPED, _TYPED_SHARE, _ENOUGH_TYPED = 3, 0.2, 20
# The rows are uniform if their concept is that of so many of them, of this share of the linked ones, and of all.
_FEWEST_ALIKE, _ALIKE_OF_LINKED, _ALIKE_OF_ALL = 3, 0.9, 0.5


class Match:
    """A frame's names as entities, its columns as properties, and its rows as a concept.

    The answers do not depend on what is asked, nor on the order.
    """

    def __init__(self, frame: Frame, kb: KnowledgeBase, context: MatchContext, method: Method = "default") -> None:
        self.frame, self._kb, self._context, self._method = frame, kb, context, method
        self._names: dict[int, list[CellName]] = {}
        self._weighed: dict[int, ColumnEvidence] = {}
        self._chosen: dict[int, list[ScoredCase]] = {}
        self._links: dict[int, dict[tuple[int, str], Link]] = {}
        self._alignments: dict[int, Alignment | None] = {}

    def with_key(self, key: int, prior: Prior) -> "Match":
        """Return the match under another key. Only that column is searched and weighed anew."""
        other = Match(replace(self.frame, key=key), self._kb, replace(self._context, prior=prior), self._method)
        other._names = {column: names for column, names in self._names.items() if column != key}
        other._weighed = {column: evidence for column, evidence in self._weighed.items() if column != key}
        other._chosen = {column: choices for column, choices in self._chosen.items() if column != key}
        return other

    def link(self, record: int, column: int, name: str) -> Link | None:
        return self.links_in(column).get((record, name)) if name else None

    def links_in(self, column: int) -> dict[tuple[int, str], Link]:
        """Return a column's links, by record and name."""
        if column not in self._links:
            self._links[column] = {
                (case.name.record, case.name.text): as_link(case, score) for case, score in self.chosen_in(column)
            }
        return self._links[column]

    def concept_of(self, column: int) -> str | None:
        typed = [choice.case.candidate.entity.concepts for choice in self.chosen_in(column)]
        return column_concept(typed, self._kb.concepts)

    def alignment(self, column: int) -> Alignment | None:
        """Return the property of the key's entities that a column holds."""
        if self.frame.key in (None, column):
            return None
        if iri := self.override(column):
            return Alignment(iri, 1.0, "user")
        if column not in self._alignments:
            if self._method == "default":
                alignment = align_by_scorer(self.frame, column, self.key_links, self._kb, self._context)
            else:
                alignment = align_by_values(self.frame, column, self.key_links, self._context)
            self._alignments[column] = alignment
        return self._alignments[column]

    def override(self, column: int) -> str | None:
        """Return the property that the user gives a column's header."""
        return self._context.overrides.get(fold(self.frame.headers[column].name))

    def is_to_scale(self, column: int) -> bool:
        """Tell whether a column's figures were seen to be in the KB's own unit."""
        alignment = self.alignment(column)
        return bool(alignment and alignment.to_scale)

    @cached_property
    def key_links(self) -> KeyLinks:
        if self.frame.key is None:
            return []
        return [(case.name.record, case.candidate) for case, _ in self.chosen_in(self.frame.key)]

    @cached_property
    def concept(self) -> str | None:
        """That of the rows, or None where the table matches nothing."""
        if self.frame.key is None:
            return None
        typed = {candidate.entity.iri for _, candidate in self.key_links if candidate.entity.concepts}
        names = {cell.text for cell in self.frame.column(self.frame.key) if cell.text}
        needed = max(min(FEWEST_TYPED, len(names)), min(_TYPED_SHARE * len(names), _ENOUGH_TYPED))
        return self.concept_of(self.frame.key) if len(typed) >= needed else None

    @cached_property
    def is_uniform(self) -> bool:
        """Whether so many rows have the concept that the others may be given it."""
        closure = self._kb.concepts.closure
        alike = sum(self.concept in closure(candidate.entity.concepts) for _, candidate in self.key_links)
        needed = max(_FEWEST_ALIKE, _ALIKE_OF_LINKED * len(self.key_links), _ALIKE_OF_ALL * len(self.frame.records))
        return alike >= needed

    def chosen_in(self, column: int) -> list[ScoredCase]:
        """Return the candidate that each of a column's names is taken to mean."""
        if column not in self._chosen:
            choose = choose_by_scorer if self._method == "default" else choose_by_similarity
            has_candidates = any(name.candidates for name in self._names_in(column))
            self._chosen[column] = choose(self.weighed(column)) if has_candidates else []
        return self._chosen[column]

    def weighed(self, column: int) -> ColumnEvidence:
        """Return a column's names, with their candidates as the T2K loop leaves them."""
        if column not in self._weighed:
            names = self._names_in(column)
            if column < COMPARED_COLUMNS:
                self._rows.compare(column, names)
            self._weighed[column] = t2k.weigh(self.frame, column, names, self._kb, self._context, self._method)
        return self._weighed[column]

    @cached_property
    def _rows(self) -> Rows:
        compared = range(min(len(self.frame.headers), COMPARED_COLUMNS))
        return Rows(self.frame, [self._names_in(column) for column in compared])

    def _names_in(self, column: int) -> list[CellName]:
        if column not in self._names:
            self._names[column] = names_in(self.frame, column, self._kb, self._context)
            if self._context.required and column == (self.frame.key or 0):
                keep_within(self._names[column], self._context.required, self._kb)
        return self._names[column]


def rank(frame: Frame, kb: KnowledgeBase, context: MatchContext) -> dict[int, list[tuple[Link, bool]]]:
    """Score every candidate of each record's key, the best first, and tell which one a match would take."""
    matched, key = Match(frame, kb, context), frame.key or 0
    column = matched.weighed(key)
    chosen = {choice.case.candidate for choice in matched.chosen_in(key)}
    names_in_record = Counter(name.record for name in column.names)
    ranked: dict[int, list[tuple[Link, bool]]] = {}
    for name in column.known_names:
        for candidate in name.candidates:
            case = LinkCase(column, name, candidate)
            is_taken = candidate in chosen and names_in_record[name.record] == 1
            ranked.setdefault(name.record, []).append((as_link(case, probability(case)), is_taken))
    return {record: sorted(links, key=lambda pair: (not pair[1], -pair[0].score)) for record, links in ranked.items()}
