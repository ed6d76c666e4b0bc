"""Makes true and false statements from TabFact's training tables, with the sentences of `statement_drills.toml`.

TabFact has no Chinese word order, and its denials, majorities and ratios are few and mostly false. These fill the gaps.
Their labels are worked out here, without the search that they train.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from kgaug.statements.tokens import keys, lexicon

_SENTENCES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_NAME = re.compile(r"[a-z]{2,}(?: [a-z]+){0,2}")
_NUMBER = re.compile(r"\d+(?:\.\d{1,2})?")
_TRIES = 40
_OF_YEARS = ("earlier", "earliest", "latest", "year", "count_before", "field_year")
_OF_RANKS = ("ranks_higher", "ranks_lower", "ranks_highest")
_OF_ONE_ROW = ("field", "field_value", "fields", "field_year")


class DrillRow(NamedTuple):
    name: str
    group: str
    number: float


class Draw:
    """Values for a sentence's blanks, drawn at random."""

    def __init__(self, rows: list[DrillRow], random: Random) -> None:
        self.rows, self.numbers = rows, sorted((row.number for row in rows), reverse=True)
        self.sizes = Counter(row.group for row in rows)
        self.a, self.b = random.sample(rows, 2)
        self.group, self.group2 = random.sample(list(self.sizes), 2)
        self.members = [row for row in rows if row.group == self.group]
        self.value = random.choice(self.numbers)
        self.bound = round(random.choice(self.numbers) * random.uniform(0.97, 1.03)) + random.choice((-1, 1))
        self.low, self.high = sorted(round(number) for number in random.sample(self.numbers, 2))
        self.count = random.choice((random.randint(1, min(len(rows), 6)), len(rows) + random.randint(-1, 1)))
        self.place = random.randint(2, 3)
        self.slip = random.choice((0, 0, 0, -1, 1, 2))  # by which a worked-out number is wrong

    def blanks(self) -> dict[str, object]:
        a, b, error = self.a.number, self.b.number, self.slip * max(1, round(self.value / 10))
        numbers = {
            "value": self.value,
            "gap": a - b + error,
            "pair": a + b + error,
            "total": sum(self.numbers) + error,
            "mean": fmean(self.numbers) + error,
            "ratio": round(a / (b or 1) + self.slip, 1),
        }
        written = {name: f"{round(number, 2):.12g}" for name, number in numbers.items()}
        return vars(self) | written | {"a": self.a.name, "b": self.b.name, "suffix": ("nd", "rd")[self.place - 2]}

    def over(self) -> int:
        return sum(number > self.bound for number in self.numbers)


# For each kind of sentence: how the right program's shape starts, and whether a draw makes it true.
# None is for a draw that would make it unclear.
_KINDS: dict[str, tuple[str, Callable[[Draw], bool | None]]] = {
    "member": ("exists", lambda d: d.a.group == d.group),
    "not_member": ("none", lambda d: d.a.group != d.group),
    "either": ("exists", lambda d: d.a.group in (d.group, d.group2)),
    "both": ("exists", lambda d: d.a.group == d.b.group == d.group),
    "neither": ("none", lambda d: d.group not in (d.a.group, d.b.group)),
    "same": ("values", lambda d: d.a.group == d.b.group),
    "different": ("values", lambda d: d.a.group != d.b.group),
    "value": ("exists", lambda d: d.a.number == d.value),
    "over": ("exists", lambda d: d.a.number > d.bound),
    "under": ("", lambda d: d.a.number < d.bound),
    "more": ("hop ordered", lambda d: _unless_equal(d, d.a.number > d.b.number)),
    "less": ("hop ordered", lambda d: _unless_equal(d, d.a.number < d.b.number)),
    "gap": ("di", lambda d: not d.slip if d.a.number > d.b.number else None),
    "times": ("ratio", lambda d: d.a.number > d.place * d.b.number if d.b.number else None),
    "exact_times": ("ratio", lambda d: not d.slip if d.a.number > d.b.number > 0 else None),
    "highest": ("is extreme", lambda d: d.a.number == d.numbers[0]),
    "not_highest": ("is_not", lambda d: d.a.number < d.numbers[0]),
    "lowest": ("is extreme", lambda d: d.a.number == d.numbers[-1]),
    "highest_in_group": ("is extreme", lambda d: _leads(d) if d.a in d.members and len(d.members) > 1 else None),
    "nth": ("is extreme", lambda d: d.a.number == d.numbers[d.place - 1] if len({*d.numbers[:3]}) == 3 else None),
    "ranks_higher": ("hop ordered", lambda d: _unless_equal(d, d.a.number < d.b.number)),
    "ranks_lower": ("hop ordered", lambda d: _unless_equal(d, d.a.number > d.b.number)),
    "ranks_highest": ("is extreme", lambda d: d.a.number == d.numbers[-1]),
    "earlier": ("hop ordered", lambda d: _unless_equal(d, d.a.number < d.b.number)),
    "earliest": ("is extreme", lambda d: d.a.number == d.numbers[-1]),
    "latest": ("is extreme", lambda d: d.a.number == d.numbers[0]),
    "year": ("exists", lambda d: d.a.number == d.value),
    "count_before": ("count equal", lambda d: len(d.rows) - d.over() == d.count),
    "size": ("", lambda d: len(d.rows) == d.count),
    "count": ("count equal", lambda d: len(d.members) == d.count),
    "count_over": ("count equal", lambda d: d.over() == d.count),
    "count_between": ("", lambda d: sum(d.low <= number <= d.high for number in d.numbers) == d.count),
    "count_under": ("count equal", lambda d: len(d.rows) - d.over() == d.count),
    "count_at_least": ("count bound", lambda d: len(d.members) >= d.count),
    "commonest": ("is commonest", lambda d: len(d.members) == max(d.sizes.values())),
    "commoner": ("count ordered", lambda d: len(d.members) > d.sizes[d.group2]),
    "only": ("only", lambda d: d.members == [d.a] if d.a in d.members else None),
    "all_over": ("all", lambda d: d.over() == len(d.rows)),
    "none_under": ("none", lambda d: d.over() == len(d.rows)),
    "none_in_group": ("none", lambda d: all(row.number < d.bound for row in d.members)),
    "most_over": ("most", lambda d: d.over() * 2 > len(d.rows)),
    "most_in_group": ("", lambda d: len(d.members) * 2 > len(d.rows)),
    "half": ("half", lambda d: len(d.members) * 2 == len(d.rows)),
    "total": ("sum", lambda d: not d.slip),
    "pair_total": ("sum", lambda d: not d.slip),
    "mean": ("average", lambda d: not d.slip),
    "field": ("exists", lambda d: d.a.group == d.group),
    "field_value": ("exists", lambda d: d.a.number == d.value),
    "fields": ("exists", lambda d: d.a.number == d.value if d.a.group == d.group else None),
    "field_year": ("exists", lambda d: d.a.number == d.value),
}


class Drill(NamedTuple):
    table: dict[str, Any]  # some columns of the one that it is made from
    text: str
    true: bool
    shape: str


def drills(table: dict[str, Any], language: str, count: int) -> Iterator[Drill]:
    """Yield up to `count` statements, from a table that has a column of names, one of groups and one of numbers."""
    random = Random(table["table_id"] + language)
    columns = list(zip(*table["rows"], strict=True))
    texts = [n for n, cells in enumerate(columns) if all(map(_NAME.fullmatch, cells)) and "total" not in cells]
    names = [n for n in texts if len(set(columns[n])) == len(columns[n]) > 3]
    groups = [n for n in texts if 1 < len(set(columns[n])) < len(columns[n])]
    numbers = [n for n, cells in enumerate(columns) if all(map(_NUMBER.fullmatch, cells)) and len(set(cells)) > 2]
    for _ in range(count if names and groups and numbers else 0):
        chosen = [random.choice(places) for places in (names, groups, numbers)]
        if drill := _drill(table, chosen, language, random):
            yield drill


def _drill(table: dict[str, Any], chosen: list[int], language: str, random: Random) -> Drill | None:
    rows = [DrillRow(row[chosen[0]], row[chosen[1]], float(row[chosen[2]])) for row in table["rows"]]
    kinds = _kinds_for(table["header"][chosen[2]], rows)
    if not (fitting := [(kind, text) for kind in kinds for text in _SENTENCES[kind].get(language, ())]):
        return None
    kind, sentence = random.choice(fitting)
    shape, holds = _KINDS[kind]
    # Both a true and a false one must exist, or the wording alone would tell the label.
    draws = (Draw(rows, random) for _ in range(_TRIES))
    by_truth = {holds(draw): draw for draw in draws if draw.bound > 0 and draw.bound not in draw.numbers}
    if not by_truth.keys() >= {True, False}:
        return None
    true = random.random() < 0.5
    draw = by_truth[true]
    headers = dict(zip(("key", "kind", "column"), (table["header"][n] for n in chosen), strict=True))
    text = sentence.format(**draw.blanks(), **headers, things=random.choice(_SENTENCES["things"][language]))
    if table["caption"] and kind not in _OF_ONE_ROW and random.random() < 0.25:
        text = random.choice(_SENTENCES["settings"][language]).format(text, caption=table["caption"])
    # A sentence that names no column is only clear if there is no other that it could mean.
    kept = range(len(table["header"])) if "{column}" in sentence or "{kind}" in sentence else sorted(chosen)
    body = table["rows"]
    if kind in _OF_ONE_ROW:  # as an infobox, whose subject is its caption and may be a field
        body, table = [body[rows.index(draw.a)]], table | {"caption": draw.a.name}
        kept = [n for n in kept if n != chosen[0] or random.random() < 0.5]
    header, *body = ([row[n] for n in kept] for row in (table["header"], *body))
    return Drill(table | {"header": header, "rows": body}, text, true, shape)


def _kinds_for(header: str, rows: list[DrillRow]) -> Sequence[str]:
    if all(1700 < row.number < 2100 for row in rows):
        return _OF_YEARS
    if any("rank" in lexicon("topics").get((key,), ()) for key in keys(header)):
        return (*_OF_RANKS, "member", "not_member", "count")
    return [kind for kind in _KINDS if kind not in (*_OF_YEARS, *_OF_RANKS)]


def _unless_equal(draw: Draw, true: bool) -> bool | None:
    return None if draw.a.number == draw.b.number else true


def _leads(draw: Draw) -> bool:
    return draw.a.number == max(row.number for row in draw.members)
