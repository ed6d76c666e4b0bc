import io
import os
from pathlib import Path

import pytest
from support import EX, infobox, page

from kgaug.errors import UsageError

OLD, NEW = ("青石博物馆", "馆长", "林一舟"), ("青石博物馆", "馆长", "周小禾")
URL = "https://baike.example.org/item/"


def museum(project, director, **options):
    return project.page("青石博物馆", infobox(馆长=director, 面积="12公顷"), **options)


def graphs(project):
    """Return the published triples, but for those about runs and redirects."""
    rows = project.workspace.query("SELECT ?s ?p ?o ?g { GRAPH ?g { ?s ?p ?o } FILTER (?p != dcterms:isReplacedBy) }")
    return {text for row in rows if "urn:kgaug:run:" not in (text := " ".join(map(str, row)))}


def exported_changes(project, since, form):
    out = io.BytesIO()
    project.workspace.export_changes(out, since, form)
    return out.getvalue().decode()


def test_running_twice_adds_nothing_and_reads_nothing(project):
    museum(project, "林一舟")
    project.augment()
    before = graphs(project)
    again = project.workspace.augment()
    assert (again.pages_read, again.added, again.removed, graphs(project)) == (0, 0, 0, before)


def test_a_changed_value_replaces_the_old_one_which_stays_in_the_history(project):
    for director in ("林一舟", "周小禾"):
        museum(project, director)
        project.augment()
    assert project.select("SELECT ?name { ?museum <urn:kgaug:property:馆长>/rdfs:label ?name }") == [("周小禾",)]
    assert project.facts("retracted")[OLD].sources[0].text == "林一舟"


def test_a_fact_that_another_page_supports_stays(project):
    project.kb(':m rdfs:label "青石博物馆" .')
    museum(project, "林一舟", file="other.html")
    for director in ("林一舟", "周小禾"):
        museum(project, director)
        project.augment()
    assert [Path(source.file).name for source in project.facts()[OLD].sources] == ["other.html"]


def test_the_newest_capture_of_a_page_wins_whatever_its_file(project):
    for file, director, time in (("a.html", "周小禾", 2000), ("b.html", "林一舟", 1000)):
        os.utime(museum(project, director, file=file, url=URL + "1"), (time, time))
        assert project.augment().pages == 1
        assert NEW in project.facts()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.unlink(), "pages_missing"),
        (lambda path: path.write_bytes(b""), "skipped"),
        (lambda path: path.write_bytes(path.read_bytes()[:-60]), "kept"),
        (lambda path: path.write_text(page("安全验证", "<p>请输入验证码"), "utf-8"), "kept"),
        (lambda path: path.write_text(page("出错了", infobox(状态="404", 时间="今天")), "utf-8"), "kept"),
    ],
    ids=["missing", "empty", "cut short", "verification", "error page"],
)
def test_a_spoilt_page_retracts_nothing_and_the_summary_says_so(project, spoil, said):
    path = museum(project, "林一舟")
    project.augment()
    before = graphs(project)
    spoil(path)
    for _ in range(2):
        assert getattr(project.workspace.augment(), said) == 1
        assert graphs(project) == before


def test_a_redesign_that_empties_pages_is_held_back_until_it_is_believed(project):
    def write(**fields):
        for name in ("甲桥", "乙桥", "丙桥"):
            project.page(name, infobox(**fields))

    write(长度="120米", 宽度="8米", 设计者="许青")
    project.augment()
    write(长度="120米")
    held = project.augment()
    assert (held.kept, held.removed, held.needs_attention) == (3, 0, True)
    assert project.augment(accept_losses=True).removed == 6


def test_a_source_is_removed_only_when_told_and_stays_removed(project):
    path = museum(project, "林一舟")
    project.page("青石桥", infobox(长度="120米"))
    project.augment()
    assert project.workspace.forget(path).removed == 2
    assert project.workspace.augment().facts == {"accepted": 1, "retracted": 2}
    assert project.workspace.augment(path).added == 2
    path.unlink()
    assert project.workspace.forget(missing=True).removed == 2


def test_a_dry_run_records_nothing(project):
    museum(project, "林一舟")
    project.augment()
    museum(project, "周小禾")
    assert project.augment(dry_run=True).added == 1
    assert OLD in project.facts()
    assert len(project.workspace.runs()) == 1
    assert project.augment().added == 1


def test_an_entity_that_the_kb_gains_replaces_the_minted_one_and_leaves_a_redirect(project):
    museum(project, "林一舟")
    project.augment()
    minted = project.facts()[OLD].subject.iri
    project.kb(':m rdfs:label "青石博物馆" .').augment()
    assert project.facts()[OLD].subject.iri == EX + "m"
    assert project.select("SELECT ?old ?new { GRAPH ?g { ?old dcterms:isReplacedBy ?new } }") == [(minted, EX + "m")]


def test_facts_that_come_back_in_the_kb_are_still_ours(project):
    museum(project, "林一舟")
    project.augment()
    project.kb(':青石县 rdfs:label "青石县" .\n' + project.exported()).augment()
    assert OLD in project.facts()
    museum(project, "周小禾")
    project.augment()
    assert project.select("SELECT ?name { ?museum <urn:kgaug:property:馆长>/rdfs:label ?name }") == [("周小禾",)]


def test_an_undone_run_is_not_applied_again_until_the_page_changes(project):
    for director in ("林一舟", "周小禾"):
        museum(project, director)
        project.augment()
    project.workspace.undo(2)
    project.augment(relearn=True)
    assert OLD in project.facts()
    assert NEW not in project.facts()
    assert project.workspace.runs()[1].undone
    with pytest.raises(UsageError, match="undone already"):
        project.workspace.undo(2)
    museum(project, "陈远帆")
    project.augment()
    assert [key[2] for key in project.facts() if key[1] == "馆长"] == ["陈远帆"]


def test_changes_come_as_an_rdf_patch(project):
    for length in ("120米", "150米"):
        project.extracted("青石桥", infobox(长度=length))
    lines = exported_changes(project, since=1, form="patch").splitlines()
    assert [(line[:2], line.split()[-2]) for line in lines] == [
        ("TX", "TX"),
        ("D ", '"120米"'),
        ("A ", '"150米"'),
        ("TC", "TC"),
    ]


def test_disk_use_does_not_follow_the_number_of_nights(project):
    for night in range(5):
        museum(project, f"馆长{night}号")
        project.augment(relearn=True)
    folder = project.workspace.folder.path
    assert [len(list((folder / kind).iterdir())) for kind in ("snapshots", "corpus", "kb")] == [2, 1, 1]
