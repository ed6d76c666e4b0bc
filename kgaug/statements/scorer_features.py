"""The two decisions that weigh the ranker's choice, with their features.

`RIGHT` is learned from TabFact, where the table settles every statement. `EVERYDAY` takes its place for a script
without spaces. It is learned from everyday statements, and so tells which words that a table lacks do no harm.
"""

import math
from itertools import groupby, pairwise, starmap
from typing import Literal

from kgaug.models.chooser import YES_NO, Chooser, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.statements.linked import SIGNS, SUPERLATIVES
from kgaug.statements.objections import OBJECTIONS, RISKS
from kgaug.statements.programs import cells, miss, rows_but_for, spoilers
from kgaug.statements.ranker_features import FEATURES, shape_of, surprise
from kgaug.statements.ranking import Ranking
from kgaug.statements.tokens import keys, word_at
from kgaug.statements.typed_columns import Kind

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
_KINDS: tuple[Kind, ...] = ("text", "number", "mixed", "year", "date", "term", "score", "order")
_CUE_FAMILIES = {"signs": (*SIGNS, "than"), "superlatives": SUPERLATIVES, "bounds": ("at_least", "at_most", "excess")}
_CUE_FAMILIES |= {kind: (kind,) for kind in ("only", "all", "same", "sum", "unverifiable")}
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


@RIGHT.features([f"{side} {part}" for side in _SIDES for part in ("bits", "operations", "shape", "cost")])
def programs(ranking: Ranking) -> list[float]:
    """How unlikely either program's filters are to meet by chance, and how long and costly the program is."""
    values: list[float] = []
    for account in (ranking.best, ranking.rival or ranking.best):
        program, names = account.program, shape_of(account.program).split()
        place = next((n for n, name in enumerate(_SHAPES) if name in names), -1)
        values += [surprise(program, ranking.statement.table), program.size, place, program.cost]
    return values


@RIGHT.features(list(_CUE_FAMILIES))
def passed_over(ranking: Ranking) -> list[float]:
    """How many cues of a family the best program does not follow."""
    free = [cue.kind for cue in ranking.best.unused.cues if not cue.quoted]
    return [sum(kind in family for kind in free) for family in _CUE_FAMILIES.values()]


@RIGHT.features([f"{use} {kind}" for use in ("measures", "filters") for kind in _KINDS])
def column_kinds(ranking: Ranking) -> list[float]:
    """How many columns of a kind the best program measures or filters."""
    measured = [column.kind for column in ranking.best.measured.values()]
    filtered = [test.column.kind for test in ranking.best.conditions]
    return [kinds.count(kind) for kinds in (measured, filtered) for kind in _KINDS]


@RIGHT.features(("all", "best fit", "worst fit", "remoteness", "weight", "numerals", "miss", "rows"))
def spoiled(ranking: Ranking) -> list[float]:
    """What the conditions are like on which a look-up fails."""
    pairs = [(spoiler, lookup) for lookup in ranking.best.lookups for spoiler in spoilers(lookup)]
    failed = [spoiler for spoiler, _ in pairs]
    fits = [_FITS.index(test.how) for test in failed] or [-1]
    remoteness = [ranking.statement.remoteness(test.column, test.slot.start, test.slot.end) for test in failed]
    weight = min((test.slot.weight for test in failed), default=-1)
    numerals = sum(test.slot.numeral is not None for test in failed)
    nearest = min(filter(None, starmap(miss, pairs)), default=0)
    rows = min((len(rows_but_for(*pair)) for pair in pairs), default=-1)
    return [len(failed), min(fits), max(fits), min(remoteness, default=-1), weight, numerals, nearest, rows]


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


@EVERYDAY.features(list(RIGHT.explanations))
def as_for_right(ranking: Ranking) -> list[float]:
    """One of the features of `RIGHT`."""
    return RIGHT.describe(ranking).values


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


@EVERYDAY.features(("one row", "pattern", "page class", "columns", "spaced tokens", "hinted only"))
def setting(ranking: Ranking) -> list[float]:
    """How much is known of the table, and how much of the statement is in another script or only hints at a column."""
    statement, table = ranking.statement, ranking.statement.table
    spaced = sum(token.key.isascii() and not token.numeric for token in statement.tokens)
    named = [statement.named[column] for column in ranking.best.columns if column in statement.named]
    hinted = sum(all(mention.fit == "hint" for mention in mentions) for mentions in named)
    has_a_class = table.page.entity_class not in (None, "", "Thing")
    return [table.is_one_thing, table.pattern is not None, has_a_class, len(table.columns), spaced, hinted]


@EVERYDAY.features(("tokens", "lead"))
def coverage(ranking: Ranking) -> list[float]:
    """How much of the statement the table accounts for, and how much more than the next best table."""
    return [ranking.statement.coverage, ranking.statement.lead]


@EVERYDAY.features(
    ("longest", "letters", "beside a value", "beside a part", "between values", "whole values", "untested")
)
def unknown_runs(ranking: Ranking) -> list[float]:
    """How the letters that the table lacks stand to the values."""
    statement, account, unknown = ranking.statement, ranking.best, set(ranking.best.unknown)
    runs = [
        len(list(run)) for is_unknown, run in groupby(range(len(statement.tokens)), unknown.__contains__) if is_unknown
    ]
    edges = {n: slot for slot in account.slots for n in (slot.start - 1, slot.end)}
    starts = [slot.start for slot in account.slots] or [0]
    return [
        max(runs, default=0),
        sum(statement.tokens[n].key.isascii() for n in unknown),
        len(unknown & edges.keys()),
        sum(edges[n].fit == "part" for n in unknown & edges.keys()),
        sum(min(starts) < n < max(starts) for n in unknown),
        sum(test.how in ("full", "item", "value") and not test.slot.also for test in account.conditions),
        sum(
            n in statement.filler and statement.tokens[n].tag != "function"
            for n in range(max(starts), len(statement.tokens))
        ),
    ]


@EVERYDAY.words
def unknown_wording(ranking: Ranking) -> list[str]:
    """The words that the table lacks, and the cues that the best program passes over."""
    tokens = ranking.statement.tokens
    lacking = ["".join(tokens[n].key for n in word_at(tokens, place)) for place in ranking.best.unknown]
    lacking += [tokens[place].key for place in ranking.best.unknown]
    return lacking + [f"cue {ranking.describer.phrase(cue)}" for cue in ranking.best.unused.cues]
