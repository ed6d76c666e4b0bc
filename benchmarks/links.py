"""Hide the editors' links on real Baike pages, and score kgaug's links and joins against them.

A mention is a name that an editor linked, and that kgaug takes for an entity in a fact. It counts once for each page.
A link to the KB is judged where the editor's link says which entity is meant. A join is a pair of pages' mentions of
one name that the KB does not get. Each mention has one vote, shared among its pairs, so that a common name does not
outweigh the rest. The pages that the scorer of links learned from are not scored.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.corpus import Corpus, Node, learn, survey, view
from kgaug.corpus.model import CorpusSummary
from kgaug.extract import Candidate, extract
from kgaug.fuse.amending import named_entities
from kgaug.kb import KnowledgeBase
from kgaug.match import MatchContext
from kgaug.match.candidates import linked_entity
from kgaug.sources import Target
from kgaug.tables import Article
from kgaug.values import fold, unquoted
from training import datasets, table_labels

SETS = ("baike-sample", "baidu-baike-pages")


class LinkedName(NamedTuple):
    page: str
    name: str  # its match key
    target: Target  # the editor's answer
    node: Node  # kgaug's
    in_box: bool


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    kb = datasets.knowledge_base(args, *datasets.ZH_KBS)
    articles = {}
    for source in SETS:
        for name in table_labels.files_in(datasets.unpacked(args, f"zh/{source}")):
            articles[name] = table_labels.page_of(args, source, name).article
    run(articles, kb)


def run(articles: dict[str, Article], kb: KnowledgeBase) -> None:
    hidden = {page: without_links(article) for page, article in articles.items()}
    with tempfile.TemporaryDirectory() as scratch:
        first, model = Corpus(kb), Path(scratch, "corpus")
        learn(
            (survey(page, article, first, "default") for page, article in hidden.items()), first, CorpusSummary(), model
        )
        corpus = Corpus(kb, model)
        mentions: list[LinkedName] = []
        trained_on = {row["page"] for row in datasets.own_labels("links.tsv")}
        for page, article in hidden.items():
            if page in trained_on:
                continue
            mentions += mentions_in(page, articles[page], extract(view(page, article, corpus.knowledge), corpus))
        report(mentions, corpus)


def without_links(article: Article) -> Article:
    tables = []
    for table in article.tables:
        grid = tuple(tuple(replace(cell, anchors=()) for cell in row) for row in table.grid)
        tables.append(replace(table, grid=grid))
    return replace(article, tables=tuple(tables))


def mentions_in(page: str, article: Article, candidates: Iterable[Candidate]) -> list[LinkedName]:
    mentions = {}
    for candidate in candidates:
        table = article.tables[candidate.place.position]
        anchors = [anchor for cell in table.grid[candidate.place.row] for anchor in cell.anchors]
        targets = {fold(unquoted(anchor.text)): anchor.target for anchor in anchors}
        for written, node in named_entities(candidate):
            name = fold(written)
            if name in targets and name != fold(article.subject.name):
                mentions[name, node.iri] = LinkedName(page, name, targets[name], node, table.role == "infobox")
    return list(mentions.values())


def report(mentions: Sequence[LinkedName], corpus: Corpus) -> None:
    print("| pages | task | precision | of | recall | of |")
    for title, wanted in (("set aside", True), ("the rest", False)):
        scored = [mention for mention in mentions if table_labels.is_set_aside(mention.page) == wanted]
        # The rest are tuned on, so nothing that is set aside may show in their figures.
        partners = mentions if wanted else scored
        outcomes = {
            "links in tables": link_outcomes([mention for mention in scored if not mention.in_box], corpus),
            "links in infoboxes": link_outcomes([mention for mention in scored if mention.in_box], corpus),
            "joins": join_outcomes(scored, partners),
            "joins, both links with an id": join_outcomes(_with_ids(scored), _with_ids(partners)),
        }
        for task, lists in outcomes.items():
            figures = (f"{sum(marks) / max(len(marks), 1):.3f} | {len(marks)}" for marks in lists)
            print(f"| {title} | {task} | {' | '.join(figures)} |")


def _with_ids(mentions: Sequence[LinkedName]) -> list[LinkedName]:
    """Only a link with an id can tell namesakes apart."""
    return [mention for mention in mentions if mention.target.id]


def meant(target: Target, corpus: Corpus) -> str | None:
    """Return the IRI that a link means, which is a new one if the KB lacks its page, or None if it does not tell."""
    page = corpus.entity_of(target)
    return page.iri if page else linked_entity(target, corpus.kb, MatchContext())


def link_outcomes(mentions: Sequence[LinkedName], corpus: Corpus) -> tuple[list[float], list[float]]:
    """Return whether each link that can be judged is right, and whether each that was wanted was made."""
    right: list[float] = []
    made: list[float] = []
    for mention in mentions:
        page, iri = corpus.entity_of(mention.target), meant(mention.target, corpus)
        if iri and not (page and page.new):
            made.append(mention.node.iri == iri)
        if mention.node.new:
            continue
        if iri:
            right.append(mention.node.iri == iri)
        elif mention.node.iri not in {hit.iri for hit in corpus.kb.names.exact(mention.target.title)}:
            right.append(False)  # the entity does not even bear the title that the editor linked
    return right, made


def join_outcomes(scored: Sequence[LinkedName], partners: Sequence[LinkedName]) -> tuple[list[float], list[float]]:
    """Return, for each mention, the share of its joins that are right, and of those wanted that were made."""
    by_name = defaultdict(list)
    for mention in partners:
        if mention.node.new:
            by_name[mention.name].append(mention)
    right: list[float] = []
    made: list[float] = []
    for mention in scored:
        if not mention.node.new:
            continue
        others = [other for other in by_name[mention.name] if other.page != mention.page]
        judged = [other for other in others if _can_compare(mention.target, other.target)]
        joined = [other.target.key == mention.target.key for other in judged if other.node.iri == mention.node.iri]
        wanted = [other.node.iri == mention.node.iri for other in judged if other.target.key == mention.target.key]
        if joined:
            right.append(sum(joined) / len(joined))
        if wanted:
            made.append(sum(wanted) / len(wanted))
    return right, made


def _can_compare(one: Target, other: Target) -> bool:
    """A link by title alone may or may not lead to the article that another names by its id."""
    return bool(one.id) == bool(other.id)


if __name__ == "__main__":
    main()
