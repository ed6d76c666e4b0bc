"""Decisions on a whole column: a verdict, another property, or what it describes. They hold for later rows too."""

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus.corrections import Describes, label_key
from kgaug.errors import UsageError
from kgaug.fuse import Claim, Fact
from kgaug.messages import message, phrase
from kgaug.pipeline.genres import genre_of
from kgaug.review.context import ReviewContext, in_words
from kgaug.review.properties import checked_property
from kgaug.review.tables import ONLY_FACTS, header_of_qualifier
from kgaug.review.verdicts import Judgement
from kgaug.tables import Article
from kgaug.workspace import browse
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.decisions import Action, Decision
from kgaug.workspace.locators import column_locator, table_locator
from kgaug.workspace.search_keys import column_key
from kgaug.workspace.table_decisions import require_signature, table_title


class Origin(Struct, frozen=True):
    """The first page that says a fact, with its claim there."""

    fact: Fact
    page: str
    article: Article
    claim: Claim


def origin_of(context: ReviewContext, fact: Fact) -> Origin:
    for source in fact.sources:
        claim, article = context.supports.claim(fact, source), context.pages.article(source.page)
        if claim and article:
            return Origin(fact, source.page, article, claim)
    raise UsageError(message("no page says {fact} any more", fact=in_words(fact)))


def judge_column(context: ReviewContext, judgement: Judgement, fact: Fact, everywhere: bool) -> Decision:
    """A verdict on a single fact stays as it is, and so does a conflict."""
    origin = origin_of(context, fact)
    decision = _about_column(context, judgement, origin, origin.claim.candidate.place.header, everywhere)
    claims = [claim for claim in _claims_in(context, origin, decision) if claim.standing != "known"]
    confidences = tuple(claim.confidence for claim in claims)
    spared = _count_spared(context, fact, is_accepting=judgement == "accept")
    return replace(decision, name=origin.article.subject.name, confidences=confidences, spared=spared)


def correct_column(
    context: ReviewContext, fact: Fact, name: str, describes: Describes, header: str, everywhere: bool
) -> Decision:
    if not name and not describes:
        raise UsageError(phrase("give the column's property, or say whether it describes the pair or the row"))
    origin = origin_of(context, fact)
    candidate = origin.claim.candidate
    if describes and candidate.kind != "relational":
        raise UsageError(phrase("only a column of a relational table describes the pair or the row"))
    header = header_of_qualifier(header) or candidate.place.header
    decision = _about_column(context, "column", origin, header, everywhere)
    claims = _claims_in(context, origin, decision)
    if not claims and not (decision.column and decision.column.label):
        raise UsageError(message("the table has no column {header}", header=header))
    if name and not claims and not describes:
        raise UsageError(message("the column {header} gives no fact or qualifier to rename", header=header))
    return replace(
        decision,
        property=checked_property(context, name) if name else "",
        describes=describes,
        wording="" if describes else decision.wording,
        predicates=() if describes else decision.predicates,
        reversed=candidate.reversed and header == candidate.place.header,
        confidences=tuple(claim.confidence for claim in claims),
    )


def _count_spared(context: ReviewContext, fact: Fact, is_accepting: bool) -> int:
    """Count the column's facts that a verdict on it leaves as they are."""
    verdicts = DecisionIndex(context.ledger, context.standing).by_fact
    spared = 0
    for _, other in browse.listed(context.ledger, browse.Filter(column=column_key(fact)), None):
        verdict = verdicts.get(other.id)
        is_judged_otherwise = verdict and verdict.accepted != is_accepting
        stays_in_conflict = not verdict and is_accepting and other.status == "conflict"
        if is_judged_otherwise or stays_in_conflict:
            spared += 1
    return spared


def _about_column(context: ReviewContext, action: Action, origin: Origin, header: str, everywhere: bool) -> Decision:
    place = origin.claim.candidate.place
    table = origin.article.tables[place.position]
    is_own = header == place.header  # it is the column of the fact's value, and not of a qualifier
    header = header if is_own else _page_header(context, origin, header)
    if not genre_of(origin.article).has_readings and (everywhere or action == "column"):
        raise UsageError(ONLY_FACTS)
    if everywhere:
        require_signature(place.signature)
    return Decision(
        action,
        context.author,
        fact=origin.fact.id,
        about=in_words(origin.fact),
        confidence=origin.claim.confidence,
        page=origin.page,
        column=column_locator(table, place.row, place.column if is_own else None, header),
        header=header,
        table=table_locator(origin.article, place.position),
        title=table_title(origin.article, place.position),
        signature=place.signature,
        everywhere=everywhere,
        wording=_distinct_wording(context, origin) if is_own else "",
        predicates=_predicates(context, origin) if is_own and everywhere and action != "reject" else (),
    )


def _predicates(context: ReviewContext, origin: Origin) -> tuple[str, ...]:
    """Return the IRIs that a relation has, and had before any rename. One signature may cover 校长 and 院长 alike."""
    candidate = origin.claim.candidate
    place = candidate.place
    if candidate.wording == place.header:  # which names the property, and all tables of the signature have it
        return ()
    iris = [candidate.predicate.iri]
    for earlier in context.standing:
        if earlier.signature == place.signature and earlier.header == place.header:
            iris += earlier.predicates
    return tuple(iris)


def _page_header(context: ReviewContext, origin: Origin, name: str) -> str:
    """Return the page's own header for a qualifier, which an earlier decision may have renamed."""
    signature = origin.claim.candidate.place.signature
    for earlier in reversed(context.standing):
        is_here = earlier.signature == signature and (earlier.everywhere or earlier.page == origin.page)
        if earlier.action == "column" and is_here and name in _names_of(context, earlier.property):
            return earlier.header
    return name


def _names_of(context: ReviewContext, chosen: str) -> tuple[str, ...]:
    return (chosen, context.kb.properties.label(chosen)) if chosen else ()


def _distinct_wording(context: ReviewContext, origin: Origin) -> str:
    """Return the page's word for a fact's relation if its column may give others too, as a column of officers does."""
    candidate = origin.claim.candidate
    place = candidate.place
    if candidate.wording == place.header:
        return ""
    row = origin.article.tables[place.position].grid[place.row]
    is_from_row = any(candidate.wording in cell.text for cell in row if cell.text != place.text)
    others = (claim.candidate for claim in context.pages.claims(origin.page))
    wordings = {
        other.wording
        for other in others
        if (other.place.position, other.place.header) == (place.position, place.header)
    }
    return candidate.wording if is_from_row or len(wordings) > 1 else ""


def _claims_in(context: ReviewContext, origin: Origin, decision: Decision) -> list[Claim]:
    """Return the claims of a table that have their value or a qualifier from a decision's column."""
    claims, label = [], label_key(decision.header)
    renamed = [
        earlier.property
        for earlier in context.standing
        if earlier.action == "column" and earlier.header == decision.header
    ]
    qualifiers = {label, *(label_key(name) for chosen in renamed for name in _names_of(context, chosen))}
    for claim in context.pages.claims(origin.page):
        candidate = claim.candidate
        if candidate.place.position != origin.claim.candidate.place.position:
            continue
        is_value = label_key(candidate.place.header) == label and decision.wording in ("", candidate.wording)
        is_qualified = any(label_key(header_of_qualifier(name)) in qualifiers for name in candidate.qualifiers)
        if is_value or (is_qualified and decision.action == "column"):
            claims.append(claim)
    return claims
