"""The two decisions that weigh the ranker's choice, with their features.

`RIGHT` is learned from TabFact, where the table settles every statement. `EVERYDAY` follows it for a script without
spaces. It is learned from everyday statements, and so also tells which words that a table lacks do no harm.
"""

import math
from itertools import pairwise
from typing import Literal

from kgaug.models.chooser import YES_NO, Chooser, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.statements.linked import SIGNS, SUPERLATIVES, UNNAMED, Cue, Slot
from kgaug.statements.objections import OBJECTIONS, RISKS
from kgaug.statements.programs import cells, spoilers
from kgaug.statements.ranker_features import FEATURES, shape_of
from kgaug.statements.ranking import Ranking
from kgaug.statements.tokens import keys, lexicon, listed, phrases, word_at

Fate = Literal["wrong", "right", "unsettled"]

RIGHT: ScoredDecision[Ranking, YesNo] = ScoredDecision(
    "right", YES_NO
)  # whether the best program's result is the truth
EVERYDAY: ScoredDecision[Ranking, Fate] = ScoredDecision("everyday", ("wrong", "right", "unsettled"))
CHOOSER = Chooser(job="statements")

_SHAPES = ["exists", "none", "count", "is", "hop", "and", "all", "only", "sum", "average", "values", "columns", "most"]
_SHAPES += ["bound", "once"]
_SIDES = ("best", "rival")
_FITS = ("full", "item", "value", "part", "position", "absent")  # from the best to the worst
_TAGS = ("word", "verb", "adjective", "name")
_FLOOR = 1e-4  # of a share, so that it has a logarithm


@RIGHT.feature
def result(ranking: Ranking) -> float:
    """The best program is true."""
    return float(ranking.best.program.value)


@RIGHT.features(("best", "greatest", "agreeing", "opposed", "none", "odds", "bare odds", "entropy"))
def shares(ranking: Ranking) -> list[float]:
    """The share of some programs."""
    every = [share for share, _ in ranking.ranked]
    agreeing, opposed = ranking.share(ranking.best.program.value), ranking.share(not ranking.best.program.value)
    none = max(1 - agreeing - opposed, 0.0)
    odds = [math.log((agreeing + half + _FLOOR) / (opposed + half + _FLOOR)) for half in (none / 2, 0)]
    return [every[0], max(every), agreeing, opposed, none, *odds, -sum(p * math.log(p + _FLOOR) for p in every)]


@RIGHT.features([*_SHAPES, "of the rival"])
def shape(ranking: Ranking) -> list[float]:
    """The best program ends in an operation."""
    name = shape_of(ranking.best.program)
    is_the_rivals = ranking.rival is not None and shape_of(ranking.rival.program) == name
    return [*(shape in name.split() for shape in _SHAPES), is_the_rivals]


@RIGHT.features([feature.__name__ for feature in FEATURES])
def score(ranking: Ranking) -> list[float]:
    """What one of the ranker's features gives the best program."""
    totals = dict.fromkeys(FEATURES, 0.0)
    for group in ranking.describer.describe(ranking.best.program):
        totals[ranking.describer.groups[group][0]] += ranking.group_weights[group]
    return list(totals.values())


@RIGHT.features([objection.__name__ for objection in (*OBJECTIONS, *RISKS)])
def objected(ranking: Ranking) -> list[float]:
    """An objection or a risk applies to the best program."""
    return [bool(reason) for reason in ranking.objections.values()]


@RIGHT.features(
    [f"{side} {part}" for side in _SIDES for part in ("firm", "weak", "columns", "hints", "cues", "denials")]
)
def left_out(ranking: Ranking) -> list[float]:
    """How many values, named columns or cues either program leaves out."""
    counts: list[float] = []
    for account in (ranking.best, ranking.rival):
        slots, mentions, cues = account.unused if account else ([], [], [])
        exact, free = sum(mention.fit == "full" for mention in mentions), [cue for cue in cues if not cue.quoted]
        counts += [sum(slot.weight for slot in slots if slot.firm), sum(not slot.firm for slot in slots)]
        counts += [exact, len(mentions) - exact, len(free), sum(cue.kind == "not" for cue in free)]
    return counts


@RIGHT.features(("all", "loose", "respelled", "absent", "unnamed", "bounds", "fewest rows", "tokens", "remotest"))
def filters(ranking: Ranking) -> list[float]:
    """How many of the best program's filters are of a sort, and how well they fit."""
    statement, conditions = ranking.statement, ranking.best.conditions
    numbers = [test for test in conditions if test.slot.number and not test.column.timely]
    return [
        len(conditions),
        sum(test.how == "part" for test in conditions),
        sum(test.slot.guessed for test in conditions),
        sum(test.how == "absent" for test in conditions),
        sum(not statement.names(test.column) for test in conditions),
        sum(test.sign not in ("=", "in") for test in conditions),
        min((test.rows.bit_count() for test in conditions), default=-1),
        sum(slot.end - slot.start for slot in ranking.best.slots),
        max((statement.remoteness(test.column, test.slot.start, test.slot.end) for test in numbers), default=-1),
    ]


@RIGHT.features(("all", "best fit", "worst fit", "remoteness", "weight", "numerals"))
def spoiled(ranking: Ranking) -> list[float]:
    """What the conditions are like on which a look-up fails."""
    failed = [spoiler for lookup in ranking.best.lookups for spoiler in spoilers(lookup)]
    fits = [_FITS.index(test.how) for test in failed] or [-1]
    remoteness = [ranking.statement.remoteness(test.column, test.slot.start, test.slot.end) for test in failed]
    weight = min((test.slot.weight for test in failed), default=-1)
    numerals = sum(test.slot.numeral is not None for test in failed)
    return [len(failed), min(fits), max(fits), min(remoteness, default=-1), weight, numerals]


@RIGHT.features(("claimed", "actual", "miss", "remoteness"))
def measure(ranking: Ranking) -> list[float]:
    """How a worked-out number compares with the statement's, and how well its column is named."""
    program, statement = ranking.best.program, ranking.statement
    anchors: list[Cue | Slot] = [*ranking.best.cues, *ranking.best.slots]
    remoteness = [
        min((statement.remoteness(column, anchor.start, anchor.end) for anchor in anchors), default=UNNAMED)
        for column in ranking.best.measured.values()
    ]
    claimed = actual = -1.0
    if program.slot and program.slot.numeral:
        claimed, actual = program.slot.numeral.amount, program.inputs[0].value
    return [claimed, actual, abs(actual - claimed) / max(abs(actual), abs(claimed), 1), max(remoteness, default=-1)]


@RIGHT.features(("all", "telling", "beside a name", "beside a column"))
def unlinked(ranking: Ranking) -> list[float]:
    """How many tokens are linked to nothing. One beside a partly linked name may be a wrong surname."""
    statement, telling = ranking.statement, set(ranking.best.unknown)
    names = {n for slot in statement.slots if slot.fit == "part" for n in (slot.start - 1, slot.end)}
    columns = {n for _, _, start, end in ranking.best.unused.mentions for n in range(start - 2, end + 2)}
    return [len(statement.unlinked), len(telling), len(names & telling), len(columns & telling)]


@RIGHT.features(("unspaced", "tokens", "slots", "unseen", "numbers", "cues", "denials", "rows", "programs"))
def size(ranking: Ranking) -> list[float]:
    """How much the statement has of something."""
    statement, slots = ranking.statement, ranking.statement.slots
    counts = [len(slots), sum(not slot.matches for slot in slots), sum(bool(slot.number) for slot in slots)]
    counts += [sum(not cue.quoted for cue in statement.cues), len(statement.cued("not"))]
    return [statement.unspaced, len(statement.tokens), *counts, statement.table.size, len(ranking.ranked)]


@RIGHT.words
def wording(ranking: Ranking) -> list[str]:
    """The statement's words, and apart from them those that the best program does not explain, each with its result."""
    statement, true = ranking.statement, ranking.best.program.value
    loose = [*statement.unlinked, *(part.start for parts in ranking.best.unused for part in parts)]
    every = [f"{true} '{word}" for word in ranking.describer.bag]
    return every + [f"{true} {statement.tokens[n].key}" for n in loose]


@EVERYDAY.features(["probability", *RIGHT.explanations])
def as_for_right(ranking: Ranking) -> list[float]:
    """What `RIGHT` says, or one of its features."""
    described = RIGHT.describe(ranking)
    return [CHOOSER.scorer(RIGHT).probabilities(described)[1], *described.values]


@EVERYDAY.features((*_TAGS, "share", "at the end", "own clause", "echoed"))
def unknown_letters(ranking: Ranking) -> list[float]:
    """How many letters the table lacks, by part of speech and by where they stand. A clause has its news at its end."""
    statement, account, unknown = ranking.statement, ranking.best, ranking.best.unknown
    tokens = statement.tokens
    tested = [part.start for part in account.slots] + [cue.start for cue in account.cues]
    tested += [mention.start for mention in statement.mentions if mention.column in account.columns]
    commas = [0, *(n for n, token in enumerate(tokens) if token.after_comma), len(tokens)]
    clauses = [range(start, end) for start, end in pairwise(commas)]
    untested = [clause for clause in clauses if not any(start in clause for start in tested)]
    echoes = {key for text in cells(account.program).values() for key in keys(text)}
    echoes.update(keys(statement.table.caption), *(column.keys for column in account.columns))
    return [
        *(sum(tokens[n].tag == tag for n in unknown) for tag in _TAGS),
        len(unknown) / len(tokens),
        sum(n > max(tested, default=0) for n in unknown),
        sum(n in clause for n in unknown for clause in untested),
        sum(tokens[n].key not in echoes for n in unknown),
    ]


@EVERYDAY.features(("counted", "attribute", "narrowing", "degree", "topic", "hint", "verb"))
def unknown_roles(ranking: Ranking) -> list[float]:
    """How many tokens that the table lacks seem to be what is claimed, or are words of other tables."""
    statement, tokens, unknown = ranking.statement, ranking.statement.tokens, set(ranking.best.unknown)
    ends = [numeral.end + numeral.tail for slot in statement.slots if (numeral := slot.number) and slot.firm]
    degrees = statement.cued(*SUPERLATIVES, *SIGNS)
    roles = [
        {n for end in ends for n in (end, end + 1)},
        {n - 1 for n, token in enumerate(tokens) if token.key in listed("copula")},
        {mention.start - 1 for mention in statement.mentions if mention.fit != "hint"},
        {n for cue in degrees for n in (cue.start - 2, cue.start - 1, cue.end)},
    ]
    for group in ("topics", "hints", "verbs"):
        roles.append({n for start, end, _ in phrases(tokens, lexicon(group)) for n in range(start, end)})
    return [len(unknown & places) for places in roles]


@EVERYDAY.features(("one row", "pattern", "page class", "spaced tokens", "hinted only"))
def setting(ranking: Ranking) -> list[float]:
    """How much is known of the table, and how much of the statement is in another script or only hints at a column."""
    statement, table = ranking.statement, ranking.statement.table
    spaced = sum(token.key.isascii() and not token.numeric for token in statement.tokens)
    named = [statement.named[column] for column in ranking.best.columns if column in statement.named]
    hinted = sum(all(mention.fit == "hint" for mention in mentions) for mentions in named)
    return [table.is_one_thing, table.pattern is not None, bool(table.page.entity_class), spaced, hinted]


@EVERYDAY.words
def unknown_wording(ranking: Ranking) -> list[str]:
    """The words that the table lacks, and the cues that the best program passes over."""
    tokens = ranking.statement.tokens
    lacking = ["".join(tokens[n].key for n in word_at(tokens, place)) for place in ranking.best.unknown]
    return lacking + [f"cue {ranking.describer.phrase(cue)}" for cue in ranking.best.unused.cues]
