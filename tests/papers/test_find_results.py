import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES

from kgaug.errors import KgaugError, UsageError
from kgaug.models.chooser import Chooser
from kgaug.models.decisions import ScoredDecision
from kgaug.papers import Leaderboard, Taxonomy, find_results, load_paper, parse_paper, read_leaderboards
from kgaug.papers.contest import likeliest_value
from kgaug.papers.contexts import Scanner
from kgaug.papers.prose import MASK, Prose
from kgaug.papers.scores import read_tables

LATEX = load_paper(EXAMPLES / "paper/tidenet")
PAPER = parse_paper(LATEX)
BOARDS = read_leaderboards(EXAMPLES / "paper/leaderboards.jsonl")
TAXONOMY = Taxonomy(BOARDS)
ECE = "Expected Calibration Error"
BEST = {
    ("Seashells", "Accuracy"): "91.4",
    ("Seashells", ECE): "3.27",
    ("Kelp-200", "Accuracy"): "78.6",
    ("Kelp-200", ECE): "5.81",
}


def values(results):
    return {(each.dataset, each.metric): each.value for each in results}


def test_tables_get_their_types_and_labels_their_roles():
    readings = read_tables(PAPER)
    assert [max(each.type, key=each.type.get) for each in readings] == ["irrelevant", "leaderboard", "ablation"]
    roles = {label.text: readings[1].role(label) for label in readings[1].layout.labels}
    wanted = {"Seashells": "dataset", "Accuracy (%)": "metric", "ReefNet [cite]": "cited", "TideNet-L (ours)": "own"}
    assert wanted.items() <= roles.items()


def test_the_passages_of_a_label_are_seen_without_its_name():
    found = Prose(PAPER).masked_words("ReefNet")
    assert {f"as {MASK}", "cite"} <= set(found)
    assert not any("reefnet" in word for word in found)


@pytest.mark.parametrize("method", ["default", "axcell"])
def test_each_leaderboard_gets_the_best_score_of_the_papers_model(method):
    results = find_results(PAPER, TAXONOMY, method=method)
    assert (values(results), len(results)) == (BEST, 4)
    assert {(each.task, each.model, each.own, each.linked) for each in results} == {
        ("Image Classification", "TideNet-L", True, True)
    }
    assert [each.higher_is_better for each in results] == [True, False, True, False]


def test_a_value_that_stands_in_two_cells_has_the_chances_of_both():
    table = read_tables(parse_paper(LATEX.replace("89.5", "86.2")))[1]
    scanner = Scanner(table.prose, TAXONOMY)
    once, twice, again = (
        scanner.links(score)[0] for value in ("91.4", "86.2") for score in table.scores if score.numeral.value == value
    )
    link, chance = likeliest_value({once: 4 / 5, twice: 2 / 3, again: 3 / 4})  # odds of 4, 2 and 3, against 1 for none
    assert (link, chance) == (again, pytest.approx(0.5))


def test_a_result_names_its_cell_and_its_evidence():
    first = find_results(PAPER, TAXONOMY)[0]
    assert PAPER.tables[first.table].texts[first.row][first.column] == "91.4±0.1"
    assert first.confidence == pytest.approx(math.prod(first.evidence.values()), abs=0.002)
    assert {"the abstract gives the value", "the dataset is named in the table's labels"} <= set(first.reasons)


def test_a_better_score_of_a_cited_model_is_not_the_papers():
    assert values(find_results(parse_paper(LATEX.replace("89.5", "95.5")), TAXONOMY)) == BEST


def test_everything_keeps_cited_models_and_makes_fractions_comparable():
    results = find_results(PAPER, TAXONOMY, everything=True)
    found = {
        (each.model, each.own, float(each.number))
        for each in results
        if (each.dataset, each.metric) == ("Seashells", "Accuracy")
    }
    assert {("ReefNet", False, 86.2), ("TideNet-L", True, 91.4), ("w/o gate", True, 87.4)} <= found
    assert all(each in results for each in find_results(PAPER, TAXONOMY))
    assert len({(each.table, each.row, each.column) for each in results}) == len(results)
    assert 0 not in {each.table for each in results}


def test_the_taxonomys_direction_outweighs_the_name():
    flipped = Taxonomy(Leaderboard(*board.names, True) for board in BOARDS)
    assert {each.higher_is_better for each in find_results(PAPER, flipped)} == {True}


def test_models_may_stand_in_columns():
    start, end = LATEX.index(r"\begin{tabular}{lcccc}"), LATEX.index(r"\end{tabular}}")
    turned = r"""\begin{tabular}{llccc} Dataset & Metric & ReefNet \cite{a} & DriftFormer \cite{b} & \model{} (ours) \\ \hline
        \multirow{2}{*}{Seashells} & Accuracy & 86.2 & 89.5 & \best{91.4} \\ & ECE & 6.41 & 4.78 & \best{3.27} \\
        \multirow{2}{*}{Kelp-200} & Accuracy & 71.9 & 76.1 & \best{78.6} \\ & ECE & 9.83 & 7.95 & \best{5.81} \\"""
    results = find_results(parse_paper(LATEX[:start] + turned + LATEX[end:]), TAXONOMY)
    assert (values(results), {each.model for each in results}) == (BEST, {"TideNet"})


def test_without_a_taxonomy_the_names_are_the_papers_and_too_unsure_to_accept():
    results = find_results(PAPER, None)
    assert max(each.confidence for each in results) < 0.5
    assert {(each.task, each.linked) for each in results} == {("image classification", False)}
    assert values(results).items() >= {("Seashells", "Accuracy (%)"): "91.4", ("Kelp-200", "ECE"): "5.81"}.items()


@pytest.mark.parametrize("taxonomy", [TAXONOMY, None])
@pytest.mark.parametrize("end", [r"\section{Experiments}", r"\subsection{Comparison"])
def test_a_paper_without_results_gives_none(taxonomy, end):
    assert find_results(parse_paper(LATEX[: LATEX.index(end)] + r"\end{document}"), taxonomy, everything=True) == []


@pytest.mark.parametrize(
    "boards",
    [
        [],
        [Leaderboard("Image Classification", "Driftwood", "Accuracy")],
        [Leaderboard("Image Classification", "Kelp-5000", "Top-5 Error"), Leaderboard("?", "%", "-")],
        [Leaderboard("Object Detection", "Seashells", "mAP")],
        [Leaderboard("Image Classification", "Kelp-100", "Accuracy")],
        [Leaderboard("Image Classification", "Seashells validation", "Accuracy")],
        [Leaderboard("Image Classification", "Seashells", "FID")],
    ],
)
def test_nothing_is_forced_onto_leaderboards_that_the_paper_is_not_on(boards):
    assert find_results(PAPER, Taxonomy(boards), everything=True) == []


def test_a_dataset_is_not_taken_for_one_whose_name_it_continues():
    boards = [Leaderboard("Image Classification", "Kelp-200", "Accuracy")]
    assert find_results(parse_paper(LATEX.replace("Kelp-200", "Kelp-200RR")), Taxonomy(boards)) == []


@pytest.mark.parametrize("board", BOARDS[:4])
def test_a_taxonomy_of_one_leaderboard_gets_its_result(board):
    (result,) = find_results(PAPER, Taxonomy([board]))
    assert result.value == BEST[board.dataset, board.metric]


def test_a_model_that_was_trained_on_other_features_is_refused():
    with pytest.raises(KgaugError, match="other features"):
        Chooser(job="papers").weigh(ScoredDecision("fit", ("no", "yes")), None)


@settings(max_examples=10)
@given(st.permutations(BOARDS))
def test_the_order_of_the_taxonomy_does_not_matter(boards):
    assert find_results(PAPER, Taxonomy(boards)) == find_results(PAPER, TAXONOMY)


def test_an_unknown_method_is_refused():
    with pytest.raises(UsageError, match="default or axcell"):
        find_results(PAPER, TAXONOMY, method="best")
