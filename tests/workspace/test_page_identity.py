"""Files are renamed, moved, packed and pruned, and each page stays the page that it was."""

import json
import os
import shutil
import threading
from pathlib import Path

import pytest
from support import archive, infobox, listed_box, page, release, warc

import kgaug
from kgaug.workspace import rdf

URL = "https://baike.example.org/item/"
DESIGNER, LENGTH = ("青石桥", "设计者", "许青"), ("青石桥", "长度", "120米")
BOX = listed_box(长度="120米", 设计者="许青", 所在地="青石县")


def lengths(project):
    return {(subject, value) for subject, name, value in project.facts() if name == "长度"}


def files(project):
    return {source.file for fact in project.workspace.facts() for source in fact.sources}


def line(name, *towns):
    rows = [["名称", "邮政编码"], *([town, f"05710{number}"] for number, town in enumerate(towns))]
    return json.dumps({"id": name, "rows": rows}) + "\n"


def towns(project):
    return {subject for subject, _, _ in project.facts()}


def reviewed(project):
    """Read the folder `pages`, reject a fact, and return the ids of the accepted ones."""
    project.workspace.augment("pages", "kb.ttl")
    review = project.workspace.review()
    review.reject(project.facts()[DESIGNER].id)
    review.apply()
    return project.ids()


@pytest.mark.parametrize("url", ["", URL + "1"], ids=["no URL", "a URL"])
@pytest.mark.parametrize("folder", ["archive", "zoo"])
def test_a_renamed_folder_keeps_its_facts_iris_and_decisions(project, url, folder):
    project.page("青石桥", BOX, url=url)
    before = reviewed(project)
    project.pages.rename(folder)
    run = project.workspace.augment(folder)
    assert (run.pages, run.pages_missing, run.added, run.removed) == (1, 0, 0, 0)
    assert project.workspace.augment().problems == []
    assert project.workspace.forget(missing=True).removed == 0
    assert (project.ids(), files(project)) == (before, {f"{folder}/青石桥.html"})


@pytest.mark.parametrize("url", ["", URL + "1"], ids=["no URL", "a URL"])
def test_a_page_that_is_moved_and_edited_at_once_is_still_one_page(project, url):
    old = project.page("青石桥", BOX, url=url)
    reviewed(project)
    times = old.stat().st_atime_ns, old.stat().st_mtime_ns
    project.pages = project.pages.rename("archive")
    os.utime(project.page("青石桥", BOX.replace("120", "150"), url=url), ns=times)
    assert project.workspace.augment("archive").pages == 1
    assert lengths(project) == {("青石桥", "150米")}
    assert DESIGNER not in project.facts()


def test_a_page_that_is_packed_into_an_archive_stays_the_same_page(project):
    loose = project.page("青石桥", BOX)
    before = reviewed(project)
    (project.pages / "all.zip").write_bytes(archive({"a.html": loose.read_text("utf-8")}))
    loose.unlink()
    assert project.workspace.augment().pages == 1
    assert (project.ids(), files(project)) == (before, {"pages/all.zip/a.html"})


def test_two_files_that_swap_names_keep_their_pages(project):
    first, second = project.page("青石桥", BOX, file="a.html"), project.page("白沙桥", BOX, file="b.html")
    before = reviewed(project)
    spare = first.rename("spare")
    second.rename(first)
    spare.rename(second)
    assert (project.workspace.augment().kept, project.ids()) == (0, before)


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree], ids=["moved", "copied"])
def test_a_project_is_the_same_in_another_place(project, tmp_path_factory, monkeypatch, move):
    project.page("青石桥", BOX)
    before = reviewed(project)
    monkeypatch.chdir(move(project.folder, tmp_path_factory.mktemp("elsewhere") / "project"))
    project.workspace, project.pages = kgaug.Workspace(workers=1), Path("pages")
    for arguments in (("pages", "kb.ttl"), ()):
        run = project.workspace.augment(*arguments)
        assert (run.pages, run.problems, project.ids()) == (1, [], before)
    project.page("青石桥", BOX.replace("120", "150"))
    project.workspace.augment()
    assert (lengths(project), files(project)) == ({("青石桥", "150米")}, {"pages/青石桥.html"})


def test_a_workspace_that_moves_alone_still_finds_its_pages(project, tmp_path_factory):
    project.extracted("青石桥", BOX)
    moved = shutil.move(project.workspace.folder.path, tmp_path_factory.mktemp("elsewhere") / "deep")
    project.workspace = kgaug.Workspace(moved, workers=1)
    project.page("青石桥", BOX.replace("120", "150"))
    assert (project.workspace.augment().problems, lengths(project)) == ([], {("青石桥", "150米")})


def test_a_link_that_is_pointed_at_a_new_release_leads_to_the_same_pages(project):
    project.page("青石桥", BOX)
    project.pages.rename("first")
    project.pages.symlink_to("first")
    reviewed(project)
    project.pages.unlink()
    project.pages.symlink_to(shutil.copytree("first", "second"))
    project.page("青石桥", BOX.replace("120", "150"))
    assert project.workspace.augment().pages == 1
    assert lengths(project) == {("青石桥", "150米")}
    assert DESIGNER not in project.facts()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_a_pipe_is_read_only_once(project):
    os.mkfifo("pipe.html")
    threading.Thread(target=Path("pipe.html").write_text, args=[page("青石桥", BOX), "utf-8"], daemon=True).start()
    project.workspace.augment("pipe.html", "kb.ttl")
    assert LENGTH in project.facts()


def test_a_kb_is_known_by_its_content(project):
    project.extracted("青石桥", BOX)
    loaded = project.workspace.loaded_kb().folder
    project.kb_file = project.kb_file.rename("renamed.ttl")
    project.kb_file.touch()
    project.augment()
    assert project.workspace.loaded_kb().folder == loaded
    Path("other.nt").write_text('<urn:a> <urn:b> "c" .')
    with pytest.raises(kgaug.KgaugError, match="holds facts for"):
        project.workspace.augment(kb="other.nt")


@pytest.mark.parametrize("name", ["馆长", "负责人"])
def test_facts_follow_their_page_when_the_synonyms_change(project, name):
    before = project.extracted("青石博物馆", infobox(**{name: "林一舟"}, 面积="12公顷"))
    with release("馆长|负责人|一把手"):
        project.augment()
        assert {key[2] for key in project.facts()} == {key[2] for key in before}
        project.page("青石博物馆", infobox(**{name: "周小禾"}, 面积="12公顷"))
        run = project.augment()
    assert (run.added, run.removed) == (1, 1)
    project.augment()
    assert {key[2] for key in project.facts()} == {"周小禾", "12公顷"}


def test_a_release_that_spells_facts_otherwise_leaves_no_old_triples(project, monkeypatch):
    def with_a_note(writer, fact, statement=rdf.TripleWriter.statement):
        return [*statement(writer, fact), f'<urn:kgaug:fact:{fact.id}> <urn:note> "old"']

    with monkeypatch.context() as earlier, release("甲|乙"):
        earlier.setattr(rdf.TripleWriter, "statement", with_a_note)
        project.extracted("青石桥", BOX)
        assert project.select("SELECT * { GRAPH ?g { ?s <urn:note> ?o } }")
    project.augment()
    assert not project.select("SELECT * { GRAPH ?g { ?s <urn:note> ?o } }")


def test_a_line_that_is_deleted_is_retracted(project):
    file = project.pages / "a.jsonl"
    file.write_text(line("t1", "青石镇", "白沙镇") + line("t2", "东湖镇", "南岭镇"))
    project.augment(threshold=0)
    file.write_text(line("t2", "东湖镇", "南岭镇"))
    assert (project.augment().needs_attention, towns(project)) == (False, {"东湖镇", "南岭镇"})


def test_lines_that_are_numbered_anew_stay_the_same_pages(project):
    def refresh(*counties):
        lines = (line(number, f"{county}东镇", f"{county}西镇") for number, county in enumerate(counties))
        (project.pages / "a.jsonl").write_text("".join(lines))
        return project.augment(threshold=0)

    refresh("青石", "白沙", "南岭", "北川")
    others = {fact.id for fact in project.workspace.facts() if not fact.subject.label.startswith("青石")}
    run = refresh("白沙", "南岭", "北川")
    assert (run.kept, run.pages_read) == (0, 0)
    assert project.ids() == others != set()


def test_a_member_that_is_deleted_is_retracted(project):
    members = {"a.html": page("青石桥", BOX), "b.html": page("白沙桥", BOX)}
    for _ in range(2):
        (project.pages / "a.zip").write_bytes(archive(members))
        project.augment()
        members.pop("b.html", None)
    assert lengths(project) == {("青石桥", "120米")}


@pytest.mark.parametrize("urls", [(URL + "1", URL + "2"), ("", URL + "1"), (URL + "1", "")], ids=str)
def test_a_page_whose_url_changes_leaves_no_ghost_and_keeps_its_decisions(project, urls):
    project.page("青石桥", BOX, url=urls[0])
    reviewed(project)
    project.page("青石桥", BOX.replace("120", "150"), url=urls[1])
    assert project.augment().pages == 1
    assert lengths(project) == {("青石桥", "150米")}
    assert DESIGNER not in project.facts()


def test_a_crawled_page_whose_canonical_url_changes_leaves_no_ghost(project):
    for day, length in ((1, "120"), (2, "150")):
        html = page("青石桥", BOX.replace("120", length), url=f"{URL}v{day}")
        (project.pages / f"{day}.warc").write_bytes(warc(day, (URL + "1", html)))
        project.augment()
    assert lengths(project) == {("青石桥", "150米")}


@pytest.mark.parametrize("url", ["https://example.org/", URL + "default"])
def test_pages_that_all_declare_one_url_stay_apart_and_that_is_said(project, url):
    said = []
    project.workspace.progress.say = said.append
    for name in ("甲桥", "乙桥", "丙桥"):
        project.page(name, BOX, url=url)
        project.augment()
    assert len({fact.subject.iri for fact in project.workspace.facts()}) == len(lengths(project)) == 3
    assert f"3 pages with different titles give {url}" in said[-1]


def test_two_tables_with_one_id_are_both_read(project):
    file = project.pages / "a.jsonl"
    file.write_text(line("t1", "青石镇", "白沙镇") + line("t1", "东湖镇", "南岭镇"))
    project.augment(threshold=0)
    assert len(towns(project)) == 4
    second = {fact.id for key, fact in project.facts().items() if key[0] in ("东湖镇", "南岭镇")}
    file.write_text(line("t1", "东湖镇", "南岭镇"))
    assert (project.augment().kept, project.ids()) == (0, second)


@pytest.mark.parametrize("nightly", [True, False], ids=["night by night", "at once"])
def test_a_revisit_brings_back_the_capture_that_it_refers_to(project, nightly):
    first, second = page("青石桥", BOX), page("青石桥", BOX.replace("120", "150"))
    for day, answer in enumerate((first, second, ("revisit", first))):
        (project.pages / f"{day}.warc").write_bytes(warc(day, (URL + "1", answer)))
        if nightly or day == 2:
            project.augment()
    assert lengths(project) == {("青石桥", "120米")}


def test_a_files_subject_is_remembered_inside_a_folder_and_when_it_moves(project):
    sheet = project.pages / "a.csv"
    sheet.write_text("友好城市,结好年份\n白沙市,1986年\n东湖市,1992年\n", "utf-8")
    project.workspace.augment(sheet, project.kb_file, subject="青石县", threshold=0)
    with sheet.open("a", encoding="utf-8") as file:
        file.write("南岭市,2001年\n")
    assert (project.augment().problems, project.workspace.augment().problems) == ([], [])
    assert project.workspace.augment(project.pages.rename("archive")).problems == []
    assert project.workspace.augment().problems == []
    assert {key[2] for key in project.facts() if key[0] == "青石县"} == {"白沙市", "东湖市", "南岭市"}


# Forgetting


@pytest.mark.parametrize("forgotten", [URL + "1", "pages", "pages/青石桥.html"])
def test_naming_a_file_brings_it_back_however_it_was_forgotten(project, forgotten):
    file = project.page("青石桥", BOX, url=URL + "1")
    before = reviewed(project)
    project.workspace.forget(forgotten)
    project.workspace.augment()
    assert project.ids() == set()
    project.workspace.augment(file)
    project.workspace.augment()
    assert project.ids() == before


def test_a_forgotten_url_stays_out_of_later_crawls_until_it_is_named(project):
    crawl = project.pages / "all.warc"
    for day in (1, 2):
        crawl.write_bytes(warc(day, (URL + "1", page("青石桥", BOX)), (URL + "2", page("白沙桥", BOX))))
        project.workspace.augment(crawl, project.kb_file)
        if day == 1:
            project.workspace.forget(URL + "1")
    assert lengths(project) == {("白沙桥", "120米")}
    project.workspace.augment(URL + "1")
    assert LENGTH in project.facts()


@pytest.mark.parametrize("part", ["pages/a.zip/b.html", "pages/a.zip/c.jsonl#t1"])
def test_one_part_of_a_file_can_be_forgotten_and_brought_back(project, part):
    members = {"a.html": page("青石桥", BOX), "b.html": page("白沙桥", BOX), "c.jsonl": line("t1", "青石镇", "白沙镇")}
    (project.pages / "a.zip").write_bytes(archive(members))
    project.augment(threshold=0)
    before = project.ids()
    assert (project.workspace.forget(part).pages, project.augment().pages) == (2, 2)
    project.workspace.augment("pages/a.zip")
    assert project.ids() == before


def test_a_forgotten_file_stays_forgotten_when_its_folder_is_renamed(project):
    project.page("白沙桥", BOX)
    project.extracted("青石桥", BOX)
    project.workspace.forget("pages/青石桥.html")
    project.workspace.augment(project.pages.rename("archive"))
    assert lengths(project) == {("白沙桥", "120米")}


def test_forgetting_the_newest_capture_puts_the_one_before_in_force(project):
    for day, length in ((1, "120"), (2, "150")):
        html = page("青石桥", BOX.replace("120", length))
        (project.pages / f"{day}.warc").write_bytes(warc(day, (URL + "1", html)))
    project.augment()
    project.workspace.forget("pages/2.warc")
    assert lengths(project) == {("青石桥", "120米")}


@pytest.mark.parametrize("undone", ["an edit", "forgetting"])
def test_forgetting_takes_what_an_undone_run_had_kept(project, undone):
    project.extracted("青石桥", BOX)
    if undone == "an edit":
        project.extracted("青石桥", BOX.replace("120", "150"))
    else:
        project.workspace.forget("pages/青石桥.html")
    project.workspace.undo(2)
    assert LENGTH in project.facts()
    project.workspace.forget("pages/青石桥.html")
    assert project.ids() == set()


def test_what_an_undone_run_added_stays_out_when_the_kb_gains_its_subject(project):
    project.extracted("白沙桥", BOX)
    project.extracted("青石桥", BOX)
    project.workspace.undo(2)
    project.kb(':青石县 rdfs:label "青石县" . :b rdfs:label "青石桥" .').augment()
    assert lengths(project) == {("白沙桥", "120米")}


def test_a_redirect_is_exported_and_ends_when_the_minted_entity_is_back(project):
    query = "SELECT ?old { GRAPH ?g { ?old dcterms:isReplacedBy ?new } }"
    minted = project.extracted("青石桥", BOX)[LENGTH].subject.iri
    project.kb(':青石县 rdfs:label "青石县" . :b rdfs:label "青石桥" .').augment()
    assert f"<{minted}> <http://purl.org/dc/terms/isReplacedBy>" in project.exported(provenance=True)
    project.kb(':青石县 rdfs:label "青石县" .').augment()
    assert (project.facts()[LENGTH].subject.iri, project.select(query)) == (minted, [])
    assert "isReplacedBy" not in project.exported(provenance=True)
