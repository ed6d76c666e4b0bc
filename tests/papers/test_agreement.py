import pytest

from kgaug.papers import Leaderboard, Taxonomy, parse_paper
from kgaug.papers.agreement import gaps, is_contradicted
from kgaug.papers.contexts import Scanner
from kgaug.papers.reporting import own_result
from kgaug.papers.scores import read_tables
from kgaug.papers.settings import SPLIT, settings_in

SCALES = "Results on Kelp at scales ×2, ×3 and ×4."


def link(dataset, caption, header="PSNR", label="", metric="PSNR", label_header="Backbone"):
    """Link the 32.15 of a small table to a leaderboard."""
    paper = parse_paper(rf"""\title{{Sorting}} \begin{{table}} \caption{{{caption}}} \begin{{tabular}}{{lll}}
        Method & {label_header} & {header} \\ \hline Reef \cite{{a}} & {label} & 31.25 \\ Ours & {label} & 32.15 \\
        \end{{tabular}} \end{{table}}""")
    (table,) = read_tables(paper)
    scanner = Scanner(table.prose, Taxonomy([Leaderboard("Sorting", dataset, metric)]))
    (only,) = scanner.links(table.scores[-1])
    return only


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("Set5 ×4", {"set": {"5"}, "x": {"4"}}),
        ("Set5 - 4x upscaling", {"set": {"5"}, "x": {"4"}}),
        ("scale factors 2, 3 and 4", {"x": {"2", "3", "4"}}),
        ("5-way, 1- or 5-shot", {"way": {"5"}, "shot": {"1", "5"}}),
        ("WMT 2014 En→De", {"wmt": {"14"}, "language pair": {"en de"}}),
        ("AP@0.5 on test-dev", {"ap": {"50"}, SPLIT: {"test"}}),
    ],
)
def test_a_text_gives_its_settings(text, settings):
    assert settings_in(text) == settings


@pytest.mark.parametrize(
    ("right", "wrong", "table"),
    [
        ("Kelp test-dev", "Kelp minival", {"caption": "Results on Kelp test-dev."}),
        ("Kelp val", "Kelp test-dev", {"caption": "Results on the dev set of Kelp."}),
        ("Kelp - 2x upscaling", "Kelp - 4x upscaling", {"caption": SCALES, "label": "×2"}),
        ("Kelp - 2x upscaling", "Kelp - 4x upscaling", {"caption": SCALES, "label": "2", "label_header": "Scale"}),
        ("Kelp 5-way (5-shot)", "Kelp 5-way (1-shot)", {"caption": "PSNR on Kelp.", "header": "5-way 5-shot"}),
        ("Kelp (0.03%)", "Kelp", {"caption": "PSNR.", "header": r"Kelp (0.03\%)"}),
        ("Kelp (0.03%)", "Kelp (0.05%)", {"caption": "PSNR.", "header": r"Kelp (0.03\%)"}),
        ("Kelp German-English", "Kelp English-German", {"caption": "PSNR on Kelp.", "header": "De→En"}),
        ("KP18", "KP18RR", {"caption": "Results on KP18."}),
        ("KP18RR", "KP18", {"caption": "Results on KP18RR."}),
    ],
)
def test_a_table_contradicts_a_close_leaderboard_and_bears_out_its_own(right, wrong, table):
    assert is_contradicted(link(wrong, **table))
    assert not is_contradicted(link(right, **table))
    assert not list(gaps(link(right, **table)))


@pytest.mark.parametrize(
    ("header", "right", "wrong"),
    [("H@10", "Hits@10", "Hits@3"), ("Hit@1", "HR@1", "HR@10"), ("R@5", "Recall@5", "Recall@1")],
)
def test_a_metric_at_another_cutoff_is_contradicted_however_it_is_shortened(header, right, wrong):
    assert is_contradicted(link("Kelp", "Results on Kelp.", header, metric=wrong))
    assert not is_contradicted(link("Kelp", "Results on Kelp.", header, metric=right))


@pytest.mark.parametrize(
    ("dataset", "table", "gap"),
    [
        ("Kelp - 4x upscaling", {"caption": SCALES}, "the table has several settings"),
        ("Kelp (0.03%)", {"caption": "Results on Kelp."}, "a number of the dataset is not given"),
        ("Kelp", {"caption": r"Results on Kelp (0.03\%)."}, "the caption has a further setting"),
        ("Kelp Pedestrians", {"caption": "Results on Kelp."}, "the paper lacks a word of the dataset"),
        ("Kelp", {"caption": "Top-1 error on Kelp.", "header": "", "metric": "Top-1 Accuracy"}, "the table words"),
        ("Sorting Kelp", {"caption": "PSNR of the kelp models."}, "the dataset's words stand only apart"),
        ("Kelp", {"caption": "Results on Kelp.", "header": "Mean"}, "the metric is not named"),
    ],
)
def test_what_a_paper_leaves_open_is_held_for_review(dataset, table, gap):
    doubtful = link(dataset, **table)
    assert any(said.startswith(gap) for said in gaps(doubtful))
    assert own_result(doubtful, 0.9, 0.9).confidence == 0.45
