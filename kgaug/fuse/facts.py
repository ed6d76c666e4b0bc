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
_NEAREST = 50  # figures that each is compared with, so that a topic with thousands takes linear time
_SHORTEST_ADDRESS = 3  # letters. Many unrelated names start with the same two
_PRECISION_OF_KB_ENTITY, _PRECISION_OF_NEW_ENTITY = 100, 99  # above that of any figure
_ID_LENGTH = 20  # hexadecimal digits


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
_Saying = tuple[Node | Datum, str]  # a value, and how it is written


def source_of(claim: Claim, page: str, file: str, url: str) -> Source:
    cell = claim.candidate.place
    return Source(page, file, url, cell.table, cell.position, cell.row, cell.column, cell.text)


class Policy(Struct, frozen=True):
    """What the user has said about which facts to take."""

    threshold: float = THRESHOLD
    calibration: Calibration = Calibration()
    verdicts: dict[str, ReviewVerdict] = {}  # by a fact's id


def fuse(claims: Iterable[Sourced], policy: Policy) -> list[Fact]:
    """Return a fact for each thing that is said."""
    facts: list[Fact] = []
    rivals: dict[_Saying, Fact] = {}  # the first accepted fact with each value, if the property has only one
    unsettled = []  # the places of those accepted facts that no person has chosen
    for group in _groups(list(claims)):
        fact = _fact(group, policy)
        verdict = _verdict(fact, group, policy)
        fact = _reviewed(fact, verdict, group)
        best_claim, _ = group[0]
        if fact.status == "accepted" and best_claim.sole:
            rivals.setdefault(_saying(fact), fact)
            if not verdict or verdict.on_column:
                unsettled.append(len(facts))
        facts.append(fact)
    if len(rivals) > 1:
        opponents = {saying: _first_opponent(fact, rivals.values()) for saying, fact in rivals.items()}
        for place in unsettled:
            if opponent := opponents[_saying(facts[place])]:
                facts[place] = _in_conflict(facts[place], opponent)
    return facts


def _saying(fact: Fact) -> _Saying:
    return fact.object, fact.object_label


def _first_opponent(fact: Fact, rivals: Iterable[Fact]) -> Fact | None:
    """Few different values agree with one another, so the search ends soon however many there are."""
    return next((rival for rival in rivals if contradict(fact, rival)), None)


def _in_conflict(fact: Fact, opponent: Fact) -> Fact:
    name, value = fact.predicate.label, opponent.object_label
    why = message("{property} has one value, and another cell gives {value}", property=name, value=value)
    return replace(fact, status="conflict", why=why)


def contradict(a: Fact, b: Fact) -> bool:
    values = value_of(a.object), value_of(b.object)
    if same(*values):
        return False
    are_texts = all(isinstance(value, Text) for value in values)
    return not (are_texts and _goes_on(*sorted((a.object_label, b.object_label), key=len)))


def _goes_on(short: str, long: str) -> bool:
    """An address that goes on where another stops only says more. A word in Latin letters may be cut in the middle."""
    return len(short) >= _SHORTEST_ADDRESS and long.startswith(short) and not short[-1].isascii()


def _rank(sourced: Sourced) -> tuple[object, ...]:
    """Put first the claim that a fact should take its form from: an entity, a precise value, a sure one."""
    claim, source = sourced
    return (
        claim.standing == "unplaced",
        -_precision(claim.candidate.object),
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


def _precision(term: Node | Datum) -> int:
    """Count a date's parts, or a number's decimal places."""
    if isinstance(term, Node):
        return _PRECISION_OF_NEW_ENTITY if term.new else _PRECISION_OF_KB_ENTITY
    if not term.datatype and not term.lexical[:1].isdigit():
        return 0
    value = value_of(term)
    if isinstance(value, Date):
        return len(value.parts)
    return -value.step.adjusted() if isinstance(value, Number) else 0


def _groups(claims: list[Sourced]) -> list[list[Sourced]]:
    """Gather the claims that say the same, best first. A name joins the entity of that name; entities never join."""
    if len(claims) == 1:  # as most topics have
        return [claims]
    groups: list[list[Sourced]] = []
    named: dict[tuple[object, ...], list[Sourced]] = {}
    figures: dict[frozenset[str], list[tuple[Value, list[Sourced]]]] = {}
    for claim, source in sorted(claims, key=_rank):
        candidate = claim.candidate
        term, context = candidate.object, frozenset(map(fold, candidate.qualifiers.values()))
        value = value_of(term)
        key = (context, term.iri) if isinstance(term, Node) else (context, _spelling(term.lexical))
        group = named.get(key)
        if group is None and not isinstance(value, Text):
            nearest = figures.get(context, [])[-_NEAREST:]
            group = next((others for other, others in nearest if same(value, other)), None)
        if group is None:
            group = []
            groups.append(group)
            named.setdefault((context, _spelling(candidate.object_label)), group)
            if not isinstance(value, Text):
                figures.setdefault(context, []).append((value, group))
        named[key] = group
        group.append((claim, source))
    return groups


def _spelling(text: str) -> str:
    """Fold a name, but not a figure, whose every sign counts."""
    return text if any(map(str.isdigit, text)) else fold(text) or text


def _fact(group: Sequence[Sourced], policy: Policy) -> Fact:
    best_claim, _ = group[0]
    candidate, confidence = best_claim.candidate, policy.calibration.apply(_joint_confidence(group))
    status, why = _status(group, confidence, policy)
    value = candidate.object.iri if isinstance(candidate.object, Node) else candidate.object
    key = digest(candidate.subject.iri, candidate.predicate.iri, value, *sorted(candidate.qualifiers.items()))
    return Fact(
        id=key[:_ID_LENGTH],
        status=status,
        confidence=confidence,
        subject=candidate.subject,
        predicate=candidate.predicate,
        object=candidate.object,
        object_label=candidate.object_label,
        qualifiers=candidate.qualifiers,
        holds_alone=any(claim.candidate.asserted for claim, _ in group),
        sources=tuple({source: None for _, source in group}),
        why=why,
        wording=candidate.wording,
        start=candidate.start,
        end=candidate.end,
        roles=candidate.roles,
    )


def _status(group: Sequence[Sourced], confidence: float, policy: Policy) -> tuple[Status, Translatable]:
    """Return a fact's status before review, with the reason for it."""
    best_claim, _ = group[0]
    reasons = {claim.standing: claim.why for claim, _ in group}
    threshold = policy.threshold if best_claim.threshold is None else best_claim.threshold
    if "known" in reasons:
        return "known", reasons["known"]
    if best_claim.standing == "unplaced":
        return "held", best_claim.why
    if confidence < threshold:
        return "held", message("its confidence is under {threshold:g}", threshold=threshold)
    if "conflict" in reasons:
        return "conflict", reasons["conflict"]
    return "accepted", ""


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
    verdicts = [policy.verdicts[fact.id]] if fact.id in policy.verdicts else []
    for claim, _ in group:
        if claim.verdict:
            is_exact = claim.candidate.object == fact.object or claim.candidate.object_label == fact.object_label
            if is_exact or not claim.verdict.accepted:
                verdicts.append(claim.verdict)
    return max(verdicts, key=_precedence) if verdicts else None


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
