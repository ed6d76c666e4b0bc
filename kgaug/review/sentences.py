"""Decisions and their effects in words, for the terminal and the screens alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import UNSET
from msgspec.structs import replace

from kgaug.interpret import Pin, RegionPin
from kgaug.interpret.reviewed import Outline
from kgaug.messages import Message, message, plural
from kgaug.review.effects import MOST_PAGES, Effect
from kgaug.review.linking import name_with_sense
from kgaug.workspace.decisions import Decision

ROLES = {
    "attribute": message("describes the row"),
    "qualifier": message("qualifies the fact"),
    "relation": message("names the relation"),
    "measure": message("describes the subject"),
    "series": message("holds a series"),
    "nothing": message("is not used"),
}
HOLDS = {
    "always": message("true by themselves"),
    "during": message("true in their period"),
    "never": message("true only as qualified"),
}
CLASSES = {
    "Person": message("a person"),
    "Place": message("a place"),
    "Organization": message("an organisation"),
    "CreativeWork": message("a work"),
    "Product": message("a product"),
    "Event": message("an event"),
    "Taxon": message("a taxon"),
    "Thing": message("some other thing"),
    "Text": message("plain text"),
}
SHAPES = {
    "records": message("records"),
    "pairs": message("keys beside values"),
    "list": message("a list"),
    "nothing": message("holding nothing"),
}
_LONGEST_FACT = 90  # characters


def by_action(decisions: Sequence[Decision]) -> list[list[Decision]]:
    """Group decisions by the action that made them."""
    return [list(batch) for _, batch in groupby(decisions, lambda decision: decision.batch)]


def is_single_verdict(decision: Decision) -> bool:
    """Tell whether a decision accepts or rejects one fact, and not a column."""
    return decision.action in ("accept", "reject") and not decision.column


def describe_action(action: Sequence[Decision]) -> list[Message]:
    """Say what the decisions of one action are."""
    if action[0].undoes:
        return [message("Undone: “{decision}”", decision=action[0].about)]
    sentences = list(_verdicts(list(filter(is_single_verdict, action))))
    for decision in action:
        if not is_single_verdict(decision):
            sentences += _decision(decision)
    return sentences


def describe_undoing(undone: Sequence[Decision], log: Sequence[Decision]) -> list[Message]:
    """Say which decisions some records of `undo` take back."""
    numbers = {decision.undoes for decision in undone}
    taken_back = by_action([decision for decision in log if decision.id in numbers])
    if len(taken_back) > 1:
        return [plural("{count:,} action is undone.", "{count:,} actions are undone.", len(taken_back))]
    # What followed from a decision no longer holds, so only the decision itself is quoted.
    action = [replace(decision, overrules={}, shares=False, spared=0, everywhere=False) for decision in taken_back[0]]
    sentences = [message("Undone: “{decision}”", decision=text) for text in describe_action(action)]
    if values := [label for decision in taken_back[0] for label in decision.overrules.values()]:
        sentences.append(message("The KB's value {values} is back.", values=", ".join(values)))
    return sentences


def describe_effect(effect: Effect) -> list[Message]:
    """Say what decisions would change."""
    sentences = [_counts(effect) if effect.facts else message("No fact enters or leaves the graph now.")]
    if count := effect.reweighed:
        sentences.append(
            plural(
                "{count:,} fact only gets another confidence.", "{count:,} facts only get another confidence.", count
            )
        )
    if effect.is_estimate:
        sentences.append(message("The counts are scaled up from {count} of the pages.", count=MOST_PAGES))
    return sentences


def describe_outcome(added: int, removed: int) -> Message:
    return plural(
        "{count:,} fact added, {removed:,} removed.",
        "{count:,} facts added, {removed:,} removed.",
        added,
        removed=removed,
    )


def _counts(effect: Effect) -> Message:
    facts = plural("{count:,} fact", "{count:,} facts", effect.facts)
    pages = plural("{count:,} page", "{count:,} pages", effect.pages)
    parts = (
        plural("{count:,} enters the graph", "{count:,} enter the graph", effect.added),
        plural("{count:,} leaves the graph", "{count:,} leave the graph", effect.removed),
        plural("{count:,} that is in doubt is dropped", "{count:,} that are in doubt are dropped", effect.settled),
        plural("{count:,} new one is held for review", "{count:,} new ones are held for review", effect.doubted),
        plural(
            "{count:,} that the KB has anyway is dropped", "{count:,} that the KB has anyway are dropped", effect.known
        ),
        plural("{count:,} changes otherwise", "{count:,} change otherwise", effect.others),
    )
    counts = tuple(part for part in parts if part.values["count"])
    return message("This changes {facts} on {pages}: {counts}.", facts=facts, pages=pages, counts=counts)


def _verdicts(made: Sequence[Decision]) -> Iterator[Message]:
    accepted = [decision for decision in made if decision.action == "accept"]
    rejected = [decision for decision in made if decision.action == "reject"]
    if accepted:
        yield message("Accepted: {facts}.", facts=_facts(accepted))
    if rejected:
        yield message("Rejected: {facts}.", facts=_facts(rejected))
    if any(decision.shares for decision in accepted):
        yield message("The values hold side by side.")
    if values := [label for decision in accepted for label in decision.overrules.values()]:
        yield message("The KB's value {values} is overruled, and hidden from queries.", values=", ".join(values))


def _facts(made: Sequence[Decision]) -> str | Message:
    about = made[0].about
    first = about if len(about) <= _LONGEST_FACT else about[:_LONGEST_FACT] + "…"
    if len(made) == 1:
        return first
    return plural("{first} and {count:,} more fact", "{first} and {count:,} more facts", len(made) - 1, first=first)


def _decision(decision: Decision) -> Iterator[Message]:
    about, node = decision.about, decision.node
    match decision.action:
        case "accept" | "reject":
            yield from _column_verdict(decision)
        case "column":
            yield from _column(decision)
        case "table" if decision.pin:
            yield _table(decision, decision.pin)
        case "link":
            entity = name_with_sense(node) if node else decision.entity or message("a new entity")
            page = decision.title or about
            yield message("On {page}, {name} is {entity}.", page=page, name=decision.name, entity=entity)
        case "merge" if node:
            yield message("{old} is merged into {entity}.", old=about, entity=name_with_sense(node))
        case "split":
            yield message("{entity} is another entity on {pages}.", entity=about, pages=decision.title)
        case "property" if decision.property:
            yield message("The new property {name} is mapped to {other}.", name=about, other=decision.name)
        case "property" if decision.ruling == "approved":
            yield message("The new property {name} is approved.", name=about)
        case "property":
            yield message("The new property {name} is forbidden, so its facts are held.", name=about)
    if decision.everywhere:
        yield message("That holds for all tables of this kind, now and later.")


def _column_verdict(decision: Decision) -> Iterator[Message]:
    column, spared = _column_name(decision), decision.spared
    if decision.action == "accept":
        yield message("Accepted, with any later rows: {column}.", column=column)
        if spared:
            yield plural(
                "{count:,} fact that was rejected or is in conflict stays so.",
                "{count:,} facts that were rejected or are in conflict stay so.",
                spared,
            )
    else:
        yield message("Rejected, with any later rows: {column}.", column=column)
        if spared:
            yield plural(
                "{count:,} fact that was accepted singly stays so.",
                "{count:,} facts that were accepted singly stay so.",
                spared,
            )


def _column(decision: Decision) -> Iterator[Message]:
    column = _column_name(decision)
    if decision.property:
        yield message("Renamed to {name}: {column}.", name=decision.property, column=column)
    if decision.describes == "pair":
        yield message("It describes the pair of page and row: {column}.", column=column)
    elif decision.describes:
        yield message("It describes the row's entity: {column}.", column=column)


def _column_name(decision: Decision) -> Message:
    name = " / ".join(filter(None, (decision.header, decision.wording))) or "–"
    if not decision.title:  # as version 0.1.0 recorded it
        return message("the column {name}, at {fact}", name=name, fact=decision.about)
    return plural(
        "the column {name} of {table} ({count:,} fact)",
        "the column {name} of {table} ({count:,} facts)",
        len(decision.confidences),
        name=name,
        table=decision.title,
    )


def _table(decision: Decision, pin: Pin) -> Message:
    shape: str = pin.structure.shape if pin.structure else ""
    if pin.records:
        shape = "records"
    if shape == "none":
        return message("{table} holds nothing.", table=decision.about)
    parts = [SHAPES.get(shape, SHAPES["records"])] if shape else []
    pin = decision.changes or pin
    outlines = {outline.start: outline for outline in decision.outlines}
    first = next(iter(decision.outlines), Outline((0, 0)))
    for region in pin.interpretations:
        parts += [part for part in _region(region, outlines.get(region.start, first)) if part not in parts]
    table = decision.about
    if not parts:
        return message("{table} is confirmed as it is read.", table=table)
    if decision.changes:
        return message("{table} is corrected: {parts}. The rest is confirmed.", table=table, parts=tuple(parts))
    if decision.by_model:
        return message("{table} is read so: {parts}.", table=table, parts=tuple(parts))
    return message("{table} is corrected: {parts}.", table=table, parts=tuple(parts))


def _region(pin: RegionPin, outline: Outline) -> Iterator[Message]:
    def column(place: int) -> str:
        return outline.headers.get(place) or f"#{place}"

    if pin.about == "page":
        yield message("it is about the page")
    elif pin.subject:
        yield message("it is about {name}", name=pin.subject)
    elif pin.about == "none":
        yield message("it has no one subject")
    if pin.key is None:
        yield message("it has no key")
    elif pin.key is not UNSET:
        yield message("the key is {column}", column=column(pin.key))
    if pin.row_class is not UNSET:
        yield message("each row is {thing}", thing=CLASSES[pin.row_class])
    if pin.pattern or pin.relation:
        yield message("the relation is {name}", name=pin.relation or pin.pattern or "")
    elif pin.relation is not UNSET:
        yield message("no relation joins the subject to the rows")
    if pin.measure:
        yield message("the figures are {name}", name=pin.measure)
    for role, label in ROLES.items():
        if names := [column(place) for place, own in pin.columns.items() if own == role]:
            yield message("{column} {role}", column=" / ".join(names), role=label)
    if pin.holds is not UNSET:
        yield message("the facts are {holds}", holds=HOLDS[pin.holds])
