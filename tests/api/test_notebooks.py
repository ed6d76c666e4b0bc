"""DataFrames go in, records come out, and a run that gives nothing says why."""

import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from support import infobox

import kgaug
from kgaug.api.arguments import inputs_of
from kgaug.errors import UsageError

RIVERS = {"名称": ["青石河", "白沙河", "鹭汀河", "东岭河"], "长度（千米）": [120, 86, 45, 63.5]}
KB = "".join(f':{name} rdfs:label "{name}" . ' for name in RIVERS["名称"])


@pytest.fixture
def pandas():
    return pytest.importorskip("pandas")


def rows_of(table):
    (given,) = inputs_of(table, "")
    return json.loads(Path(given.path).read_bytes())["rows"]


def augmented(project, inputs):
    return kgaug.augment(inputs, project.kb_file, workspace=project.workspace.folder.path, threshold=0.0, workers=1)


def test_a_dataframe_goes_in_and_its_facts_come_out_as_one(project, pandas):
    result = augmented(project.kb(KB), pandas.DataFrame(RIVERS))
    frame = pandas.DataFrame(result.facts()).set_index("subject_label")
    assert frame.loc["东岭河", ["predicate_label", "amount", "unit", "row"]].tolist() == ["长度", 63500, "m", 4]
    assert pandas.DataFrame(result.records()).equals(pandas.DataFrame(result.facts()))
    assert not Path(frame["file"].iloc[0]).is_absolute()
    assert result.facts()[0] == result.workspace.explain(result.facts()[0].id).fact


def test_a_named_table_replaces_its_last_version_and_the_workspace_keeps_it(project):
    rows = [list(RIVERS), *zip(*RIVERS.values(), strict=True)]
    augmented(project.kb(KB), {"rivers": rows})
    run = augmented(project, {"rivers": [*rows[:-1], ("东岭河", 70)]}).run
    assert (run.pages, run.added, run.removed) == (1, 1, 1)
    later = json.loads(project.run_process("augment", "--json", "--workers", 1).stdout)
    assert (later["facts"]["accepted"], later["pages_missing"]) == (4, 0)


def test_cells_are_written_as_a_person_would(pandas):
    frame = pandas.DataFrame(
        {
            "year": [1986, None],
            "share": [0.1 + 0.2, 1e-7],
            "weight": pandas.array([18.2, None], dtype="float32"),
            "day": pandas.to_datetime(["1921-03-04", None]),
            "count": pandas.array([2**60 + 1, None], dtype="Int64"),
            "names": [["a", "b"], "nan"],
        },
        index=pandas.Index(["x", "y"], name="key"),
    )
    assert rows_of(frame) == [
        ["key", "year", "share", "weight", "day", "count", "names"],
        ["x", "1986", "0.3", "18.2", "1921-03-04", str(2**60 + 1), "a\nb"],
        ["y", "", "0.0000001", "", "", "", "nan"],
    ]


def test_numbers_of_rows_and_columns_are_no_data_and_each_level_is_a_header(pandas):
    assert rows_of(pandas.DataFrame([["a", 1], ["b", 2]]).iloc[1:]) == [["b", "2"]]
    columns = pandas.MultiIndex.from_tuples([("人口", 2010), ("人口", 2020)])
    assert rows_of(pandas.DataFrame([[1, 2]], columns=columns)) == [["人口", "人口"], ["2010", "2020"], ["1", "2"]]


def test_records_and_rows_need_no_library():
    assert rows_of([{"a": 1}, {"b": date(1921, 3, 4)}]) == [["a", "b"], ["1", ""], ["", "1921-03-04"]]
    check = "import sys, kgaug; kgaug.augment; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("given", [7, [1, 2], {"名称": ["青石河"]}, None])
def test_what_is_no_input_is_refused_with_advice(given):
    with pytest.raises(UsageError, match="DataFrames"):
        inputs_of(given, "")


def test_a_run_that_gives_nothing_says_why_for_each_table(project, caplog):
    project.kb(':a rdfs:label "青石桥" ; :长度 "120米" .').page("青石桥", infobox(长度="120米"))
    project.page("白沙塔", "<p>只有文字。</p>")
    run = augmented(project, project.pages).run
    reasons = {(Path(barren.page).stem, barren.table): barren.reason for barren in run.barren}
    assert reasons == {("青石桥", 0): "1 known (the KB already says it)", ("白沙塔", None): "it has no table"}
    assert "青石桥.html, table 0: 1 known" in caplog.text
    assert not run.misses_kb


def test_a_run_that_meets_no_name_of_the_kb_warns(project, caplog):
    project.page("白沙塔", infobox(高度="41米"))
    run = augmented(project, project.pages).run
    assert (run.misses_kb, run.barren) == (True, [])
    assert "No name of the KB was recognised" in caplog.text


def test_a_folder_of_unknown_files_is_counted_and_fails(project):
    for name in ("a.pdf", "b.docx"):
        (project.pages / name).write_bytes(b"%PDF")
    done = project.run("augment", "pages", "--kb", "kb.ttl", "--workers", 1)
    assert done.returncode == 1
    assert "2 files of other types passed over" in done.stdout
    assert "No page was read" in done.stderr


def test_a_fact_that_is_read_twice_is_equal_to_itself(example):
    (first, other, *_), (again, *_) = example.facts(), example.facts()
    assert (first == again, first != again, first == other, first != other) == (True, False, False, True)
