"""What decisions would change, worked out in memory. It needs no lock, and so works during a refresh."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import PageView
from kgaug.fuse import Claim, Fact, fuse, source_of
from kgaug.fuse.claims import topic_of
from kgaug.fuse.facts import Sourced
from kgaug.identity import digest
from kgaug.pipeline.genres import Encyclopedia, genre_of
from kgaug.review.context import ReviewContext
from kgaug.tables import Article
from kgaug.workspace import browse
from kgaug.workspace.captures import Capture
from kgaug.workspace.decision_index import DecisionIndex, corrected_pages
from kgaug.workspace.decisions import Decision, standing
from kgaug.workspace.facts import policy_of
from kgaug.workspace.locators import LocatedClaims
from kgaug.workspace.packed_claims import PackedClaims, bundled

MOST_PAGES = 100  # that are read again while someone waits. Beyond that, the counts are scaled up from a sample
_EXAMPLES = 8
_DOUBTFUL = ("held", "conflict")


class Effect(Struct, frozen=True):
    """What decisions change. A fact that gets another property, entity or qualifier leaves, and another enters."""

    added: int  # facts that enter the graph
    removed: int  # facts that leave it
    settled: int  # facts that were held or in conflict, and go or are rejected
    doubted: int  # facts outside the graph that are newly held or in conflict
    known: int  # facts that the KB has already, and that the pages no longer give
    others: int  # facts that gain or lose their plain triple, get another entity as a qualifier, or the like
    pages: int  # that give any of these
    reweighed: int  # further facts, of which only the confidence changes
    is_estimate: bool
    some_added: tuple[Fact, ...]
    some_removed: tuple[Fact, ...]

    @property
    def facts(self) -> int:
        return self.added + self.removed + self.settled + self.doubted + self.known + self.others


class Simulation:
    """The workspace as it will be under its log of decisions, and some more that are `made` on top of that."""

    def __init__(self, context: ReviewContext, made: Sequence[Decision] = ()) -> None:
        self._context = context
        first = context.log[-1].id + 1 if context.log else 1
        self._made = [replace(decision, id=number) for number, decision in enumerate(made, first)]
        self._decision_index = DecisionIndex(context.ledger, standing([*context.log, *self._made]))
        self._extracted: dict[str, list[Claim]] = {}

    def view(self, key: str) -> PageView:
        capture, article = self._stored(key)
        corpus, corrections = self._context.corpus, self._decision_index.corrections(key, capture)
        return Encyclopedia().view(key, article, corpus, corrections, capture.file)

    def claims(self, key: str) -> list[Claim]:
        """Extract from a page anew."""
        if key not in self._extracted:
            capture, article = self._stored(key)
            corrections = self._decision_index.corrections(key, capture)
            _, claims = genre_of(article).extract(key, article, self._context.corpus, corrections, capture.file)
            self._extracted[key] = claims
        return self._extracted[key]

    def by_topic(self, key: str, is_stale: bool) -> dict[int, list[Sourced]]:
        """Return a page's claims with their verdicts. Unless it `is_stale`, those in the ledger will do."""
        capture, article = self._stored(key)
        claims = list(self.claims(key) if is_stale else self._context.pages.claims(key))
        located = LocatedClaims(key, article, PackedClaims(bundled(claims)))
        for locator, verdict in self._decision_index.by_page.get(key, ()):
            for number in located.find(locator, strictly=verdict.accepted):
                claims[number] = replace(claims[number], verdict=verdict)
        topics: dict[int, list[Sourced]] = defaultdict(list)
        for claim in claims:
            topic = topic_of(claim.candidate.subject, claim.candidate.predicate)
            source = source_of(claim, key, capture.file, capture.url)
            topics[topic].append((claim, source))
        return topics

    def fused(self, topics: Iterable[list[Sourced]]) -> dict[str, Fact]:
        policy = replace(policy_of(self._context.ledger), verdicts=self._decision_index.by_fact)
        return {fact.id: fact for claims in topics for fact in fuse(claims, policy)}

    def _stored(self, key: str) -> tuple[Capture, Article]:
        capture, article = self._context.pages.capture(key), self._context.pages.article(key)
        assert capture
        assert article
        return capture, article


def effect_of(context: ReviewContext, made: Sequence[Decision]) -> Effect:
    ledger, before, after = context.ledger, Simulation(context), Simulation(context, made)
    corrected, behind = corrected_pages(ledger, made), corrected_pages(ledger, context.pending)
    judged = {locator.page for decision in made for locator in decision.cells}
    touched = [key for key in corrected | judged if context.pages.capture(key)]
    seen = {decision.page for decision in made}
    sample = sorted(touched, key=lambda key: (key not in seen, digest(key)))[:MOST_PAGES]
    old: dict[int, list[Sourced]] = defaultdict(list)
    new: dict[int, list[Sourced]] = defaultdict(list)
    for key in sample:
        _gather(old, before.by_topic(key, key in behind))
        _gather(new, after.by_topic(key, key in behind or key in corrected))
    judged_facts = {decision.fact for decision in made if decision.cells}
    topics = {topic for topic in old.keys() | new.keys() if judged_facts or old[topic] != new[topic]}
    # Other pages may support the same facts, or contradict them.
    others = {source.page for fact in browse.on_topics(ledger, topics) for source in fact.sources} - set(sample)
    for key in filter(context.pages.capture, sorted(others)):
        for claims, simulation in ((old, before), (new, after)):
            _gather(claims, simulation.by_topic(key, is_stale=False))
    old_facts, new_facts = before.fused(old[topic] for topic in topics), after.fused(new[topic] for topic in topics)
    return _compared(old_facts, new_facts, sample, len(touched))


def _gather(into: dict[int, list[Sourced]], claims: dict[int, list[Sourced]]) -> None:
    for topic, sourced in claims.items():
        into[topic] += sourced


def _compared(old: dict[str, Fact], new: dict[str, Fact], sample: list[str], total: int) -> Effect:
    by_change: dict[str, list[Fact]] = defaultdict(list)
    for key in old.keys() | new.keys():
        by_change[_change(old.get(key), new.get(key))].append(new.get(key) or old[key])
    changed = [fact for name, facts in by_change.items() if name not in ("none", "reweighed") for fact in facts]
    pages = {source.page for fact in changed for source in fact.sources}
    scale = total / len(sample) if sample else 1.0

    def count(change: str) -> int:
        return round(len(by_change[change]) * scale)

    return Effect(
        added=count("added"),
        removed=count("removed"),
        settled=count("settled"),
        doubted=count("doubted"),
        known=count("known"),
        others=count("other"),
        pages=round(len(pages.intersection(sample)) * scale),
        reweighed=count("reweighed"),
        is_estimate=scale > 1,
        some_added=_examples(by_change["added"], sample),
        some_removed=_examples(by_change["removed"], sample),
    )


def _change(was: Fact | None, now: Fact | None) -> str:
    before, after = (fact.status if fact else "" for fact in (was, now))
    if (before == "accepted") != (after == "accepted"):
        return "added" if after == "accepted" else "removed"
    if (before in _DOUBTFUL) != (after in _DOUBTFUL):
        return "doubted" if after in _DOUBTFUL else "settled"
    if before == "known" and not now:
        return "known"
    if not was or not now or _state(was) != _state(now):
        return "other"
    return "none" if was.confidence == now.confidence else "reweighed"


def _examples(facts: list[Fact], pages: list[str]) -> tuple[Fact, ...]:
    """Take from the pages in turn, so that one long table does not hide what happens to the others."""
    by_page: dict[str, list[Fact]] = {page: [] for page in pages}
    for fact in sorted(facts, key=lambda fact: (fact.sources[0].position, fact.sources[0].row, fact.id)):
        by_page.setdefault(fact.sources[0].page, []).append(fact)
    in_turn = [fact for turn in zip_longest(*by_page.values()) for fact in turn if fact]
    chosen = {fact.id for fact in in_turn[:_EXAMPLES]}
    return tuple(fact for own in by_page.values() for fact in own if fact.id in chosen)


def _state(fact: Fact) -> tuple[object, ...]:
    return fact.status, fact.holds_alone, [node.iri for node in browse.entities_in(fact)]
