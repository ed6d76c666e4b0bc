import gzip

import pytest

from kgaug.errors import InputError
from kgaug.papers import Leaderboard, Taxonomy, leaderboards_of, read_leaderboards
from kgaug.papers.names import Name, SearchedText

LINE = '{"task": "Sorting", "dataset": "Kelp", "metric": "Drift", "higher_is_better": false, "note": 1}'
BOARD = Leaderboard("Sorting", "Kelp", "Drift", False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_may_have_blank_lines_and_further_fields(tmp_path, encoding):
    (path := tmp_path / "boards.jsonl").write_bytes(f"{LINE}\r\n\r\n".encode(encoding))
    assert read_leaderboards(path) == [BOARD]


def test_a_file_may_be_compressed(tmp_path):
    (path := tmp_path / "boards.jsonl.gz").write_bytes(gzip.compress(LINE.encode()))
    assert read_leaderboards(path) == [BOARD]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no leaderboards"),
        (f'{LINE}\n{{"task": "Sorting"}}', "line 2: .*dataset"),
        ("task,dataset,metric", "line 1"),
        (LINE.replace("Kelp", " "), "line 1: a name is empty"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "boards.jsonl").write_text(text)
    with pytest.raises(InputError, match=rf"boards\.jsonl.*{cause}"):
        read_leaderboards(path)


def test_the_kb_gives_names_as_literals_or_labels(project):
    kb = project.kb("""@prefix k: <urn:kgaug:vocabulary:> .
        :a a k:Leaderboard ; k:task "Sorting" ; k:dataset :d ; k:metric "Drift" ; k:higherIsBetter false .
        :b a k:Leaderboard ; k:task "Sorting" ; k:dataset :d ; k:metric "F1" .
        :d rdfs:label "Kelp" .""").loaded()
    assert leaderboards_of(kb) == [BOARD, Leaderboard("Sorting", "Kelp", "F1")]


def test_a_leaderboard_of_the_kb_needs_all_three_names(project):
    kb = project.kb('@prefix k: <urn:kgaug:vocabulary:> . :a a k:Leaderboard ; k:task "Sorting" .').loaded()
    with pytest.raises(InputError, match="has no dataset"):
        leaderboards_of(kb)


def test_a_repeated_leaderboard_counts_once_and_keeps_its_direction():
    bare = Leaderboard(*BOARD.names)
    assert Taxonomy([bare, BOARD, bare]).leaderboards == Taxonomy([BOARD, bare]).leaderboards == (BOARD,)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Kelp-200", "KELP200"),
        ("Harbour Radio Corpus", "HRC"),
        ("Harbour Radio (HR)", "HR"),
        ("Harbour Radio (HR)", "harbour radio"),
        ("Tides 2014 validation", "Tides'14 dev"),
    ],
)
def test_other_spellings_and_initials_point_to_a_name(name, label):
    dataset = Name("dataset", name)
    assert dataset.share(SearchedText(label, dataset.phrases).find(dataset)) == 1
