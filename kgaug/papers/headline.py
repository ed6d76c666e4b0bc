"""What marks a score as one that the paper puts forward: its own model's, in a main comparison."""

import heapq
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from kgaug.models import Forest, load
from kgaug.papers import words
from kgaug.papers.layout import Entry
from kgaug.papers.prose import Prose, numbers_in
from kgaug.papers.reading import Reading, read_tables
from kgaug.papers.scores import higher_is_better

_NAME_FEATURES = (
    *("bold", "citation", "in title", "in abstract", "first mentions", "introduced", "first introduced", "first cited"),
    *("cue: own", "cue: baseline", "cue: bound", "cue: variant", "cue: addition"),
)
_TEST_CUES = ("metric", "cost", "average", "test", "validation", "training", "own")
_LEAST_HEADLINE = 0.03
_LEAST_SHARE = 0.1  # of the likeliest, where all scores of a paper are unlikely
_LEAST_RELEVANCE = 0.2  # of a table whose unlikely scores are still linked
_SURE_HEADLINE = 0.2
_MOST_HEADLINES = 300


class Scored(Struct, frozen=True):
    """A score, and the probability that the paper puts it forward."""

    reading: Reading
    entry: Entry
    features: dict[str, float]
    headline: float

    @property
    def line(self) -> tuple[int, int]:
        """Return the table, and the row or column that the model has in it."""
        return self.entry.table, self.reading.lines(self.entry)[0]

    @property
    def own(self) -> bool:
        """Tell whether the model is the paper's. A score that it likely puts forward outweighs a doubtful role."""
        return self.features["own"] + 3 * self.headline > self.features["cited"]


def likeliest(scores: Sequence[Scored]) -> list[Scored]:
    """Return the scores that are worth linking as the paper's results."""
    least = min(_LEAST_HEADLINE, _LEAST_SHARE * max((score.headline for score in scores), default=0))
    likely = (
        score
        for score in scores
        if score.headline >= (least if score.reading.relevance >= _LEAST_RELEVANCE else _LEAST_HEADLINE)
    )
    return heapq.nlargest(_MOST_HEADLINES, likely, key=lambda score: score.headline)


def in_tables_of_results(scores: Sequence[Scored]) -> list[Scored]:
    """Return the scores of leaderboards and ablations. A likely result outweighs a table's doubtful type."""
    tables = {score.entry.table for score in scores if score.reading.relevant or score.headline >= _SURE_HEADLINE}
    return [score for score in scores if score.entry.table in tables]


def read_scored(prose: Prose) -> list[Scored]:
    """Return every score in a paper's tables."""
    forest = load("papers_headline", Forest)
    return [Scored(*each, forest.predict(each[2])["yes"]) for each in describe_scores(prose)]


def describe_scores(prose: Prose) -> Iterator[tuple[Reading, Entry, dict[str, float]]]:
    readings = read_tables(prose)
    tables_with = Counter(n for each in readings for n in {entry.score.number for entry in each.layout.entries})
    model_tables = Counter(name for each in readings for name in set(map(each.model, each.layout.entries)))
    in_abstract = numbers_in(prose.paper.abstract)
    surest = max((reading.type["leaderboard"] for reading in readings), default=0)
    for order, reading in enumerate(readings):
        standings = _Standings(reading, prose)
        table = reading.sample.features | {
            "leaderboard": reading.type["leaderboard"],
            "irrelevant": reading.type["irrelevant"],
            "behind likeliest table": surest - reading.type["leaderboard"],
            "tables before": order,
            "tables": len(readings),
            "appendix": words.has("appendix", " ".join(reading.layout.table.headings)),
            "models in rows": reading.models_in_rows,
            "caption in abstract": _shared_names(reading.layout.table.caption, prose),
        }
        in_passages = numbers_in(prose.about(reading.layout.index))
        for entry in reading.layout.entries:
            number, telling = float(entry.score.number), entry.score.telling
            features = {
                "digits": entry.score.digits,
                "multiple": entry.score.value[-1].isalpha(),
                "decimals": entry.score.decimals,
                "magnitude": entry.score.magnitude,
                "signed": entry.score.value[0] in "+-–−",
                "bold score": entry.cell.bold,
                "parts": entry.score.parts,
                "score in abstract": telling and number in in_abstract,
                "score in passages": telling and number in in_passages,
                "score in text": telling * len(prose.numbers.get(number, ())),
                "tables with score": telling * tables_with[entry.score.number],
                "test in abstract": _shared_names(reading.test_text(entry), prose),
                "tables with model": model_tables[reading.model(entry)] / len(readings),
            }
            yield reading, entry, table | features | standings.of(entry)


def _shared_names(text: str, prose: Prose) -> int:
    """Count the capitalised words of a text, such as names of datasets, that the abstract has too."""
    names = {token for word in text.split() if word[0].isupper() for token in words.tokens(word)}
    return len(names & prose.abstract - words.EMPTY)


class _Standings:
    """How each score and each model of a table stands against the others."""

    def __init__(self, reading: Reading, prose: Prose) -> None:
        self._reading = reading
        self._models: dict[int, list[Entry]] = {}
        self._tests: dict[tuple[int, int], list[Entry]] = {}
        for entry in reading.layout.entries:
            model, test = self._reading.lines(entry)
            self._models.setdefault(model, []).append(entry)
            self._tests.setdefault(test, []).append(entry)
        self._last = max(self._models)
        self._quoted = {
            number: sum(entry.score.telling and float(entry.score.number) in prose.numbers for entry in line)
            for number, line in self._models.items()
        }
        self._own = {n: reading.most(reading.model_labels(line[0]), "own") for n, line in self._models.items()}
        self._places = {key: found for n, line in enumerate(self._tests.values()) for key, found in self._rank(n, line)}
        self._by_model = {number: self._model_features(number, line) for number, line in self._models.items()}
        for name in ("own", "model: wins", "model: mean place", "model: bold", "model: quoted"):
            most = max(features[name] for features in self._by_model.values())
            for features in self._by_model.values():
                features[f"{name}, behind the most"] = most - features[name]

    def of(self, entry: Entry) -> dict[str, float]:
        return self._places[id(entry)] | self._by_model[self._reading.lines(entry)[0]]

    def _rank(self, order: int, test: list[Entry]) -> Iterator[tuple[int, dict[str, float]]]:
        reading, text = self._reading, self._reading.test_text(test[0])
        sign = 1 if _rising(test, text, reading.layout.table.caption) else -1
        ordered = sorted(sign * entry.score.number for entry in test)
        own = sorted(sign * entry.score.number for entry in test if self._own[self._reading.lines(entry)[0]] > 0.4)
        labels = test[0].above if reading.models_in_rows else test[0].beside
        shared = {
            "rivals": len(test),
            "own rivals": len(own),
            "bold rivals": sum(entry.cell.bold for entry in test),
            "distinct rivals": len(set(ordered)) / len(test),
            "rising": sign,
            "test: own": reading.most(labels, "own"),
            "test: cited": reading.most(labels, "cited"),
            "tests after": len(self._tests) - 1 - order,
            "test: dataset": reading.most(labels, "dataset"),
            "test: metric": reading.most(labels, "metric"),
            **{f"test cue: {cue}": words.has(cue, text) for cue in _TEST_CUES},
        }
        for entry in test:
            number = sign * entry.score.number
            better = len(ordered) - bisect_right(ordered, number)
            place = {"better": better, "worse": bisect_left(ordered, number), "place": 1 - better / len(ordered)}
            yield id(entry), shared | place | {"better own": len(own) - bisect_right(own, number)}

    def _model_features(self, number: int, line: list[Entry]) -> dict[str, float]:
        reading, labels = self._reading, self._reading.model_labels(line[0])
        places, described = [self._places[id(entry)] for entry in line], reading.label_features
        rules = reading.layout.rules
        return {
            "own": self._own[number],
            "cited": reading.most(labels, "cited"),
            "next is own": self._own.get(number + 1, -1),
            "previous is own": self._own.get(number - 1, -1),
            "models after": self._last - number,
            "rules below": len(rules) - bisect_right(rules, line[0].cell.row),
            "ends block": line[0].cell.row + 1 in (*rules, reading.layout.height),
            "model: scores": len(line),
            "model: quoted": self._quoted[number],
            "model: wins": sum(place["better"] == 0 for place in places) / len(line),
            "model: own wins": sum(place["better own"] == 0 for place in places) / len(line),
            "model: mean place": sum(place["place"] for place in places) / len(line),
            "model: bold": sum(entry.cell.bold for entry in line) / len(line),
            **{f"name: {n}": max((described[label.origin][n] for label in labels), default=-1) for n in _NAME_FEATURES},
        }


def _rising(test: list[Entry], text: str, caption: str) -> bool:
    """Tell whether higher is better in a line of scores, by which end is bold or else by its labels."""
    numbers = [entry.score.number for entry in test]
    bold = {entry.score.number for entry in test if entry.cell.bold}
    if (max(numbers) in bold) != (min(numbers) in bold):
        return max(numbers) in bold
    named = words.pattern("metric").search(caption)
    return higher_is_better(named[0] if named and not words.has("metric", text) else text, text)
