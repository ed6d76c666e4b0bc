"""The claims on one topic, from any number of pages, fused into facts."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.extract import Datum, Role
from kgaug.fuse.calibration import Calibration
from kgaug.fuse.claims import UNDONE, Claim, ReviewVerdict
from kgaug.fuse.duplicates import value_of
from kgaug.identity import digest
from kgaug.messages import Translatable, message, phrase
from kgaug.values import Date, Number, Text, Value, fold, same

Status = Literal["accepted", "known", "held", "conflict", "rejected", "retracted"]
THRESHOLD = 0.8
REFUSED = phrase("refused in review")

_WEIGHT_OF_AGREEMENT = 0.5  # of a further page, beside the first: pages copy from one another
_MOST_RIVALS = 5  # that each value of a property with one is compared with
_NEAREST = 50  # figures that each is compared with


class Source(Struct, frozen=True, array_like=True):
    """The cell that a fact's object came from."""

    page: str  # the page's key
    file: str
    url: str
    table: int | None  # among the page's `<table>` elements
    position: int  # among all of its tables, whatever their markup
    row: int
    column: int
    text: str


class Fact(Struct, frozen=True, array_like=True):
    id: str
    status: Status
    confidence: float
    subject: Node
    predicate: Node
    object: Node | Datum
    object_label: str  # an entity's name, or the value as the page wrote it
    qualifiers: dict[str, str]
    holds_alone: bool  # it stays true without its qualifiers
    sources: tuple[Source, ...]
    why: Translatable = ""  # the reason for a status other than accepted
    run: int = 0  # that gave it its status
    wording: str = ""  # the page's own word for the relation
    start: str = ""  # the first day of the time that it is tied to, as an `xsd:date`
    end: str = ""
    roles: tuple[Role, ...] = ()  # those of its qualifiers that are entities or numbers

    @property
    def asserted(self) -> bool:
        """Whether the plain triple is in the graph."""
        return self.holds_alone and self.status in ("accepted", "known")


Sourced = tuple[Claim, Source]


class Policy(Struct, frozen=True):
    """What the user has said about which facts to take."""

    threshold: float = THRESHOLD
    calibration: Calibration = Calibration()
    verdicts: dict[str, ReviewVerdict] = {}  # by a fact's id


def fuse(claims: Iterable[Sourced], policy: Policy) -> list[Fact]:
    """Return a fact for each thing that is said."""
    claims = list(claims)
    groups = _groups(sorted(claims, key=_rank)) if len(claims) > 1 else [claims] * len(claims)
    facts: list[Fact] = []
    rivals = []  # the accepted values, if the property has only one
    unsettled = []  # the places of those that no person has chosen
    for group in groups:
        fact = _fact(group, policy)
        verdict = _verdict(fact, group, policy)
        fact = _reviewed(fact, verdict, group)
        if fact.status == "accepted" and group[0][0].sole:
            rivals.append(fact)
            if not verdict or verdict.on_column:
                unsettled.append(len(facts))
        facts.append(fact)
    for place in unsettled if len(rivals) > 1 else ():
        facts[place] = _against(facts[place], rivals[:_MOST_RIVALS])
    return facts


def _against(fact: Fact, rivals: Sequence[Fact]) -> Fact:
    other = next((each for each in rivals if contradict(fact, each)), None)
    if not other:
        return fact
    name, value = fact.predicate.label, other.object_label
    why = message("{property} has one value, and another cell gives {value}", property=name, value=value)
    return replace(fact, status="conflict", why=why)


def contradict(a: Fact, b: Fact) -> bool:
    """An address that goes on where another stops only says more."""
    values = value_of(a.object), value_of(b.object)
    short, long = sorted((a.object_label, b.object_label), key=len)
    fuller = all(isinstance(each, Text) for each in values) and len(short) > 2 and long.startswith(short)
    return not same(*values) and not (fuller and not short[-1].isascii())


def _rank(sourced: Sourced) -> tuple[object, ...]:
    """Put first the claim that a fact should take its form from: an entity, a precise value, a sure one."""
    claim, source = sourced
    term = claim.candidate.object
    if isinstance(term, Node):
        precision: float = 100 - term.new
    else:
        value = value_of(term) if term.datatype or term.lexical[:1].isdigit() else None
        precision = (
            len(value.parts) if isinstance(value, Date) else -value.step.adjusted() if isinstance(value, Number) else 0
        )
    return (
        claim.standing == "unplaced",
        -precision,
        -claim.confidence,
        # What the claims say goes before their pages' keys, which depend on how the files were once named.
        claim.candidate.object_label,
        claim.candidate.predicate.iri,
        sorted(claim.candidate.qualifiers.items()),
        source.file,
        source.page,
        source.position,
        source.row,
        source.column,
    )


def _groups(claims: Sequence[Sourced]) -> list[list[Sourced]]:
    """Gather the claims that say the same. A name joins the entity of that name; two entities never join."""
    groups: list[list[Sourced]] = []
    named: dict[tuple[object, ...], list[Sourced]] = {}
    figures: dict[frozenset[str], list[tuple[Value, list[Sourced]]]] = {}
    for sourced in claims:
        said = sourced[0].candidate
        term, context = said.object, frozenset(map(fold, said.qualifiers.values()))
        value = value_of(term)
        key = (context, term.iri) if isinstance(term, Node) else (context, _spelling(term.lexical))
        group = named.get(key)
        if group is None and not isinstance(value, Text):
            group = next((each for other, each in figures.get(context, ())[-_NEAREST:] if same(value, other)), None)
        if group is None:
            groups.append(group := [])
            named.setdefault((context, _spelling(said.object_label)), group)
            if not isinstance(value, Text):
                figures.setdefault(context, []).append((value, group))
        named[key] = group
        group.append(sourced)
    return groups


def _spelling(text: str) -> str:
    """Fold a name, but not a figure, whose every sign counts."""
    return text if any(map(str.isdigit, text)) else fold(text) or text


def _fact(group: Sequence[Sourced], policy: Policy) -> Fact:
    first = group[0][0]
    said, confidence = first.candidate, policy.calibration.apply(_joint_confidence(group))
    standings = {claim.standing: claim.why for claim, _ in group}
    status: Status
    if "known" in standings:
        status, why = "known", standings["known"]
    elif first.standing == "unplaced":
        status, why = "held", first.why
    elif confidence < (threshold := policy.threshold if first.threshold is None else first.threshold):
        status, why = "held", message("its confidence is under {threshold:g}", threshold=threshold)
    else:
        status, why = ("conflict", standings["conflict"]) if "conflict" in standings else ("accepted", "")
    tail = said.object.iri if isinstance(said.object, Node) else said.object
    key = digest(said.subject.iri, said.predicate.iri, tail, *sorted(said.qualifiers.items()))[:20]
    sources = tuple(dict.fromkeys(source for _, source in group))
    alone = any(claim.candidate.asserted for claim, _ in group)
    return Fact(
        key,
        status,
        confidence,
        said.subject,
        said.predicate,
        said.object,
        said.object_label,
        said.qualifiers,
        alone,
        sources,
        why,
        wording=said.wording,
        start=said.start,
        end=said.end,
        roles=said.roles,
    )


def _joint_confidence(group: Sequence[Sourced]) -> float:
    """Raise the best claim's confidence by each independent one that agrees with it.

    Tables of one page, or of one signature, would be misread in the same way.
    """
    if len(group) == 1:
        return group[0][0].confidence
    doubt, seen = 1.0, set[str]()
    for claim, source in sorted(group, key=lambda pair: (-pair[0].confidence, pair[1].page)):
        origins = {source.page, claim.candidate.place.signature}
        if seen.isdisjoint(origins):
            doubt *= (1 - claim.confidence) ** (_WEIGHT_OF_AGREEMENT if seen else 1)
            seen |= origins
    return round(1 - doubt, 3)


def _verdict(fact: Fact, group: Sequence[Sourced], policy: Policy) -> ReviewVerdict | None:
    """Return the latest verdict on a fact or its claims. Accepting 7.5 does not accept the 7.53 that it has joined."""
    found = [policy.verdicts[fact.id]] if fact.id in policy.verdicts else []
    for claim, _ in group:
        if claim.verdict:
            is_exact = claim.candidate.object == fact.object or claim.candidate.object_label == fact.object_label
            if is_exact or not claim.verdict.accepted:
                found.append(claim.verdict)
    return max(found, key=_precedence, default=None)


def _precedence(verdict: ReviewVerdict) -> tuple[bool, int]:
    return verdict != UNDONE and not verdict.on_column, verdict.decision


def _reviewed(fact: Fact, verdict: ReviewVerdict | None, group: Sequence[Sourced]) -> Fact:
    if verdict is None or (verdict.on_column and fact.status == "known"):
        return fact
    if verdict == UNDONE:
        is_in = fact.status == "accepted"
        return replace(fact, status="rejected", why=phrase("the run that added it was undone")) if is_in else fact
    if not verdict.accepted:
        return replace(fact, status="rejected", why=REFUSED)
    if fact.status in ("known", "accepted"):
        return fact
    against_kb = next((claim for claim, _ in group if claim.standing == "conflict"), None)
    if against_kb and verdict.on_column:
        return replace(fact, status="conflict", why=against_kb.why)
    return replace(fact, status="accepted", why=phrase("accepted in review"))
