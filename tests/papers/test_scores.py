from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgaug.papers import Paper, ReportedResult
from kgaug.papers.filtering import best_results
from kgaug.papers.layout import Layout, text_for
from kgaug.papers.numerals import comparable, higher_is_better, read_numerals
from kgaug.papers.prose import Prose
from kgaug.tables import Table
from kgaug.tables.grid import grid_of


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("91.4 ± 0.2", ["91.4"]),
        ("91.4% (+1.2)", ["91.4%"]),
        ("†.914*", [".914"]),
        ("91.4^2 [cite]", ["91.4"]),
        ("−3.5", ["−3.5"]),
        ("12,345.6", ["12,345.6"]),
        ("24M", ["24M"]),
        ("91,4", ["91,4"]),
        ("32.1 / 0.89", ["32.1", "0.89"]),
        *((text, []) for text in ("", "–", "ResNet-50", "3 layers", "10^3", "10-20", "1e-3", "1⁄2", "224×224")),
    ],
)
def test_a_cell_gives_its_scores_as_written(text, values):
    assert [score.value for score in read_numerals(text)] == values


@pytest.mark.parametrize(
    ("text", "number"),
    [(".914", "0.914"), ("91,4", "91.4"), ("09.10", "9.10"), ("−.5", "-0.5"), ("1,205", "1205"), ("100.05", "100.05")],
)
def test_a_figure_has_its_number_however_a_paper_spells_it(text, number):
    assert [str(numeral.number) for numeral in read_numerals(text)] == [number]


@pytest.mark.parametrize(
    ("text", "metric", "labels", "in_fractions", "number"),
    [
        ("0.914", "Accuracy", "", True, "91.4"),
        ("0.052", "Test error", "", True, "5.2"),
        ("0.9", "Accuracy", "", False, "0.9"),
        ("0.23", "Error rate", "Error (%)", True, "0.23"),
        ("0.9", "RMSE", "", True, "0.9"),
        ("1.5B", "Params", "", False, "1500000000"),
    ],
)
def test_only_a_rate_written_as_fractions_becomes_a_percentage(text, metric, labels, in_fractions, number):
    assert comparable(read_numerals(text)[0], metric, labels, in_fractions) == Decimal(number)


@pytest.mark.parametrize(
    ("metric", "labels", "higher"),
    [
        ("BLEU", "", True),
        ("Word Error Rate", "", False),
        ("FID-10k", "", False),
        ("Drift", "Drift ↓", False),
        ("Loss", "↑", True),
    ],
)
def test_direction_comes_from_an_arrow_or_else_the_name(metric, labels, higher):
    assert higher_is_better(metric, labels) is higher


def labelled(*rows):
    table = Table(0, grid_of([row.split("|") for row in rows]), plain=True)
    entries = Layout(Prose(Paper("", "", (), (table,), ((),))), 0).entries
    return {entry.numeral.value: text_for(entry.numeral, entry.above + entry.beside) for entry in entries}


def test_a_score_has_the_labels_of_its_column_row_and_block():
    assert labelled("Model|Kelp|Kelp", "|P|R", "Small||", "A|1.5|2.5") == {
        "1.5": "Kelp P Small A",
        "2.5": "Kelp R Small A",
    }


def test_the_parts_of_a_cell_take_the_parts_of_its_header():
    assert labelled("Model|PSNR/SSIM", "A|32.1/0.89") == {"32.1": "PSNR A", "0.89": "SSIM A"}


def test_a_second_header_replaces_the_first():
    assert labelled("Model|Kelp", "A|1.5", "Model|Shells", "A|2.5") == {"1.5": "Kelp A", "2.5": "Shells A"}


@pytest.mark.parametrize("gap", ["-", "n/a"])
def test_a_model_without_scores_labels_nothing(gap):
    assert labelled("Model|Kelp", "A|1.5", f"B|{gap}", "C|2.5") == {"1.5": "Kelp A", "2.5": "Kelp C"}


def test_a_setting_is_a_label_and_not_a_score():
    assert labelled("Model|Scale|PSNR", "A|4|32.1") == {"32.1": "PSNR A Scale 4"}


def result(number, confidence, higher=True, own=True, dataset="Kelp"):
    return ReportedResult(
        "Sorting", dataset, "Score", str(number), Decimal(number), higher, "A", own, True, confidence, 0, 0, 0, {}, ()
    )


def test_a_better_value_wins_only_if_it_is_nearly_as_sure():
    results = [result(99, 0.4), result(95, 0.85), result(90, 0.9)]
    assert best_results(results) == [results[1]]


def test_a_very_unsure_result_is_not_given():
    assert best_results([result(99, 0.02)]) == []


def test_a_score_stands_on_a_second_leaderboard_only_if_that_is_about_as_likely():
    results = [result(90, 0.9), result(90, 0.8, dataset="Kelp test"), result(90, 0.3, dataset="Shells")]
    assert best_results(results) == results[:2]


@given(st.lists(st.tuples(st.integers(0, 99), st.booleans(), st.sampled_from("AB"))), st.booleans())
def test_each_leaderboard_gets_the_best_value_of_the_papers_own_models(rows, higher):
    found = best_results([result(n, 0.9, higher, own, name) for n, own, name in rows])
    own = {name: [n for n, own, each in rows if own and each == name] for name in "AB"}
    best = [(name, (max if higher else min)(numbers)) for name, numbers in own.items() if numbers]
    assert sorted((each.dataset, each.number) for each in found) == best
