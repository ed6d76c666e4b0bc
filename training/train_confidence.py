"""Fit the weight of each decision in a fact's confidence.

A few facts are drawn from each labelled Baike table, as read by scorers that have not seen it, and looked up in
`labels/verdicts.tsv`. Those that have no verdict yet are left out, and written to the scratch folder.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from kgaug.extract import Candidate
from kgaug.fuse.evidence import EVIDENCE, Confidence
from kgaug.identity import digest
from kgaug.tables import Table
from training import datasets, learning, table_folds, table_labels, verdicts
from training.table_labels import LabelledPage
from training.verdicts import Said

_SETS = ("baike-sample", "baidu-baike-pages")
# Too few of the facts drawn have a doubtful value or name to fit those, and a verdict says nothing of links. Their
# own models learned from samples in which hard cases were drawn more often, and so doubt too much. A language model's
# answer has a confidence of its own.
_NOT_FITTED = {"value": 0.45, "name": 0.3, "link": 0.3, "answer": 1.0}
_FITTED = [name for name in EVIDENCE if name not in _NOT_FITTED]
_LEAST_PROBABILITY = 0.01
_FACTS_OF_A_TABLE = 4


class Judged(NamedTuple):
    candidate: Candidate
    is_right: bool
    weight: float  # a table counts once, however many facts it gives, and one of a common signature less


Drawn = list[tuple[Table, list[tuple[Said, Candidate]]]]


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    pages = [page for page in table_labels.real_pages(args, _SETS) if page.pins]
    kb = datasets.knowledge_base(args, *datasets.ZH_KBS)
    drawn = draw(table_folds.out_of_fold(pages, kb, table_folds.Folds.load(args)))
    known = verdicts.known()
    unjudged = [(table, [said for said, _ in facts if said.key not in known]) for table, facts in drawn]
    verdicts.write_unjudged(args.scratch / "unjudged-confidence.txt", unjudged)
    judged = list(with_verdicts(drawn, known))
    model = replace(fit(judged), trained_on=digest(*sorted(known.items())), script="training.train_confidence")
    learning.save("confidence", model)
    print(f"{model}\nfrom {len(judged)} facts; {sum(len(facts) for _, facts in unjudged)} more have no verdict")


def draw(pages: Iterable[table_folds.LabelledClaims]) -> Drawn:
    """Draw by the facts' hashes, so that most stay in the sample when the scorers change."""
    drawn = []
    for page, claims in pages:
        by_table = defaultdict(list)
        for claim in claims:
            candidate = claim.candidate
            if candidate.place.position in page.pins:
                by_table[candidate.place.position].append((_said(page, candidate), candidate))
        for position, facts in by_table.items():
            facts.sort(key=lambda fact: fact[0].key)
            drawn.append((page.article.tables[position], facts[:_FACTS_OF_A_TABLE]))
    return drawn


def with_verdicts(drawn: Drawn, known: dict[str, bool]) -> Iterator[Judged]:
    signatures = Counter(facts[0][1].place.signature for _, facts in drawn)
    for _, facts in drawn:
        for said, candidate in facts:
            if said.key in known:
                weight = 1 / len(facts) / math.sqrt(signatures[candidate.place.signature])
                yield Judged(candidate, known[said.key], weight)


def fit(judged: list[Judged]) -> Confidence:
    evidence = [each.candidate.evidence for each in judged]
    logs = np.log([[max(each.get(name, 1.0), _LEAST_PROBABILITY) for name in _FITTED] for each in evidence])
    fixed = np.array([Confidence(1.0, _NOT_FITTED).of(each) for each in evidence]).clip(_LEAST_PROBABILITY)
    right, weights = np.array([float(each.is_right) for each in judged]), np.array([each.weight for each in judged])

    def loss(parameters: np.ndarray) -> float:
        confidence = parameters[0] * fixed * np.exp(logs @ parameters[1:])
        return -float(np.average(right * np.log(confidence) + (1 - right) * np.log(1 - confidence), weights=weights))

    bounds = [(0.5, 0.99)] + [(0.1, 1.0)] * len(_FITTED)  # no decision counts for more than its own probability
    ceiling, *fitted = minimize(loss, [0.95] + [0.5] * len(_FITTED), bounds=bounds).x.round(2).tolist()
    return Confidence(ceiling, dict(zip(_FITTED, fitted, strict=True)) | _NOT_FITTED)


def _said(page: LabelledPage, each: Candidate) -> Said:
    place = page.name, each.place.position, each.place.row, each.place.column
    return Said(*place, each.written_subject, each.predicate.label, each.object_label, each.qualifiers, each.asserted)


if __name__ == "__main__":
    main()
