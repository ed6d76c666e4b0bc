import shutil

import pytest
from support import EXAMPLES, infobox

import kgaug
from kgaug.errors import UsageError
from kgaug.workspace.outputs import require_free

TAXONOMY = EXAMPLES / "paper/leaderboards.jsonl"


@pytest.fixture
def paper(project):
    return shutil.copytree(EXAMPLES / "paper/tidenet", project.folder / "tidenet")


def test_results_need_no_kb_and_one_query_gives_a_leaderboard(project, paper):
    printed = project.lines("results", paper, "--taxonomy", TAXONOMY, "--all", "--threshold", "0", "--json")
    assert {result["own"] for result in printed} == {True, False}
    rows = [
        tuple(term.value for term in row)
        for row in project.workspace.query((EXAMPLES / "paper/leaderboard.rq").read_text())
    ]
    assert sorted((*row[:4], float(row[4])) for row in rows) == sorted(
        (result["task"], result["dataset"], result["metric"], result["model"], result["number"]) for result in printed
    )
    first = next(result for result in printed if (result["task"], result["dataset"], result["metric"]) == rows[0][:3])
    scores = [float(row[4]) for row in rows if row[:3] == rows[0][:3]]
    assert scores == sorted(scores, reverse=first["higher_is_better"])
    assert first["value"] in project.run("explain", first["id"]).stdout


def test_a_refresh_follows_a_changed_paper_and_keeps_a_rejection(project, paper):
    _, (changed, refused, *_) = project.workspace.results(paper, TAXONOMY, threshold=0)
    project.workspace.review().reject(refused.id)
    source = paper / "experiments.tex"
    source.write_text(source.read_text().replace(changed.value, changed.value + "1"))
    assert project.workspace.augment().pages_read == 1
    statuses = {fact.object_label: fact.status for fact in project.facts("all").values()}
    assert [statuses[value] for value in (changed.value, changed.value + "1", refused.value)] == [
        "retracted",
        "accepted",
        "rejected",
    ]


def test_pages_and_a_kb_can_join_a_workspace_of_papers(project, paper):
    _, results = project.workspace.results(paper, TAXONOMY, threshold=0)
    facts = project.extracted("青石桥", infobox(长度="120米", 宽度="8米"))
    assert {fact.id for fact in facts.values() if fact.status == "accepted"} > {result.id for result in results}


def test_a_broken_paper_is_named_and_the_batch_goes_on(project, paper):
    (project.folder / "loop.tex").write_text(r"\documentclass{article}\def\a{\a\a}\begin{document}\a\end{document}")
    done = project.run("results", "loop.tex", paper, "--taxonomy", TAXONOMY)
    assert done.returncode == 3
    assert "Skipped loop.tex" in done.stderr
    assert "TideNet" in done.stdout


def test_a_moved_project_reads_and_guards_its_own_paper_and_taxonomy(project, paper, tmp_path_factory):
    taxonomy = shutil.copy(TAXONOMY, project.folder / "boards.jsonl")
    _, results = project.workspace.results(paper, taxonomy, threshold=0)
    moved = shutil.move(project.folder, tmp_path_factory.mktemp("elsewhere") / "project")
    workspace = kgaug.Workspace(moved / "kgaug-workspace", workers=1)
    assert workspace.augment().skipped == 0
    assert {fact.id for fact in workspace.facts()} == {result.id for result in results}
    for source in ("boards.jsonl", "tidenet/experiments.tex"):
        with pytest.raises(UsageError, match="is an input"):
            require_free(workspace.folder, moved / source)


def test_a_paper_that_entered_none_of_the_leaderboards_is_said_to(project, paper):
    (project.folder / "others.jsonl").write_text("".join(TAXONOMY.read_text().splitlines(keepends=True)[4:]))
    (project.folder / "cut.tex").write_text(r"\begin{document}")
    done = project.run("results", "tidenet", "cut.tex", "--taxonomy", "others.jsonl", "--json")
    assert done.stdout == ""
    assert [line for line in done.stderr.splitlines() if "none of" in line] == [
        "tidenet: on none of these leaderboards"
    ]
