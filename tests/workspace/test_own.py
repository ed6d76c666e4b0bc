"""No output overwrites an input or comes back as one, and none gives away a secret."""

import io
import json
import shutil
from pathlib import Path

import pytest
from pyoxigraph import RdfFormat, parse
from support import infobox, page, table, warc

import kgaug
from kgaug.cli.console import output
from kgaug.errors import UsageError

BOX = infobox(长度="120米", 设计者="许青")


def write(project, name, text="x"):
    with output(Path(name), project.workspace) as out:
        out.write(text.encode())


def test_no_input_and_no_part_of_the_workspace_can_be_written_over(project):
    project.page("青石桥", BOX)
    Path("map.tsv").write_text("subject_label\tobject_id\n长度\thttp://example.org/length\n", "utf-8")
    project.augment(mappings="map.tsv")
    project.page("白沙桥", BOX)  # not yet read
    Path("kgaug.toml").touch()
    Path("link.nt").symlink_to("kb.ttl")
    inputs = ("kb.ttl", "link.nt", "map.tsv", "kgaug.toml", "pages/青石桥.html", "pages/../pages/白沙桥.html")
    for name in (*inputs, "kgaug-workspace/ledger.sqlite", "kgaug-workspace/snapshots/new.nt"):
        with pytest.raises(UsageError, match=r"is an input|part of the workspace"):
            write(project, name)
    write(project, "kgaug-workspace/report.html")


@pytest.mark.parametrize(
    "command",
    [("export", "--out", "kb.ttl"), ("augment", "--report", "pages/青石桥.html")],
)
def test_a_command_refuses_to_write_over_what_an_earlier_run_read(project, command):
    project.extracted("青石桥", BOX)
    before = Path(command[-1]).read_bytes()
    assert project.run(*command).returncode == 2
    assert (Path(command[-1]).read_bytes(), len(project.workspace.runs())) == (before, 1)


def test_outputs_in_an_input_folder_are_not_read_and_can_be_written_again(project):
    project.page("青石县", "<h2>友好城市</h2>", table("城市|国家", "休斯敦|美国", "筑波|日本"))
    project.extracted("青石桥", BOX)
    before = project.ids()
    for _ in range(2):
        write(project, "pages/report.html", project.workspace.report())
        write(project, "pages/answer.csv", "名称,长度\n白沙桥,99米\n东湖桥,98米\n")
        for form, name in (("csv", "a.csv"), ("jsonl", "a.jsonl"), ("cndbpedia", "a.tsv"), ("sssom", "map.tsv")):
            (project.pages / name).write_text(project.exported(form), "utf-8", newline="")
        shutil.make_archive("pages/sent", "zip", "pages", "a.csv")
        run = project.augment()
        assert (run.pages, run.problems, project.ids()) == (2, [], before)
    assert "kgaug wrote this" in project.workspace.augment("pages/a.csv").problems[0].reason


def test_the_output_of_another_workspace_is_not_read_either(project, example):
    (project.pages / "report.html").write_text(example.workspace.report("zh"), "utf-8")
    for form in ("csv", "jsonl"):
        with (project.pages / f"facts.{form}").open("wb") as out:
            example.workspace.export(out, form)
    shutil.copytree(example.workspace.folder.path, project.pages / "other")
    run = project.augment()
    assert (run.pages, run.problems) == (0, [])


def test_facts_that_are_appended_to_a_dump_can_still_be_retracted(project):
    project.kb_file = project.pages / "dump.tsv"  # nor is a KB read as a page
    project.kb_file.write_text("青石县\t别名\t石城\n白沙县\t别名\t沙城\n", "utf-8")
    project.page("青石县", infobox(县长="许青", 面积="12平方公里"))
    before = project.extracted("青石桥", BOX)
    with project.kb_file.open("a", encoding="utf-8") as dump:
        dump.write(project.exported("cndbpedia"))
    assert (project.augment().pages, project.facts("all")) == (2, before)
    project.extracted("青石桥", BOX.replace("120", "150"))
    assert not project.workspace.query('ASK { ?s ?p "120米" }')


def test_provenance_that_comes_back_in_the_kb_is_no_part_of_it(project):
    project.extracted("青石桥", BOX)
    exported = project.exported(provenance=True)
    project.extracted("青石桥", "<p>", table("甲|乙"), BOX.replace("120", "150"))
    project.kb(':青石县 rdfs:label "青石县" .\n' + exported).augment()
    assert project.workspace.loaded_kb().census.triples == 1


def test_secrets_in_urls_reach_no_output_and_not_the_ledger(project):
    secret = "https://ann:hunter2@example.org/item?id={}&token=s3cr3t"
    project.page("青石桥", BOX, url=secret.format(1))
    crawled = page("白沙桥", infobox(设计者='<a href="/item?id=9&token=s3cr3t">许青</a>'))
    (project.pages / "a.warc").write_bytes(warc(1, (secret.format(2), crawled), (secret.format(3), "")))
    rows = [["名称", "长度"], ["东湖桥", "98米"], ["南岭桥", "97米"]]
    (project.pages / "a.jsonl").write_text(json.dumps({"id": 1, "url": secret.format(4), "rows": rows}))
    project.augment(threshold=0)
    written = project.exported("nq", provenance=True) + project.exported("jsonl") + project.workspace.report()
    assert all(f"https://example.org/item?id={number}" in written for number in (1, 2, 4))
    written += project.workspace.folder.ledger_file.read_bytes().decode(errors="replace")
    assert "hunter2" not in written
    assert "s3cr3t" not in written


def test_a_file_keeps_its_relative_name_wherever_a_later_run_is_started(project, monkeypatch):
    project.page("青石桥", BOX)
    project.workspace.augment("pages", "kb.ttl")
    monkeypatch.chdir("/")
    project.page("青石桥", BOX.replace("120", "150"))
    project.page("白沙桥", BOX)
    project.workspace.augment()
    project.augment()
    files = project.select("SELECT ?file { GRAPH ?g { ?page kgaug:file ?file } } ORDER BY ?file")
    assert files == [("pages/白沙桥.html",), ("pages/青石桥.html",)]


@pytest.mark.parametrize("form", ["nt", "ttl"])
def test_the_whole_export_spells_the_kbs_literals_as_the_kb_does(project, form):
    literals = '"0571"^^xsd:int, "571"^^xsd:integer, "1.50"^^xsd:decimal, "1"^^xsd:boolean, "PT90M"^^xsd:duration, "^^"'
    project.kb(f':青石县 rdfs:label "青石县" ; :代码 {literals}, {literals} .').extracted("青石桥", BOX)
    written = list(parse(project.exported(form, whole=True), RdfFormat.from_extension(form)))
    assert set(parse(path=project.kb_file)) < set(written)
    assert sum(quad.predicate.value.endswith("代码") for quad in written) == 6


@pytest.mark.parametrize("form", ["nt", "cndbpedia"])
def test_an_export_says_how_many_facts_its_format_has_no_place_for(example, tmp_path, form):
    said, workspace = [], kgaug.Workspace(example.workspace.folder.path)
    workspace.progress.say = said.append
    statuses = ("accepted", "held")
    with (tmp_path / "out").open("wb") as out:
        workspace.export(out, form, *statuses)
        workspace.export(out, "nt", *statuses, provenance=True)
    (message,) = said
    assert int(message.split()[0]) == sum(not fact.holds_alone for fact in workspace.facts(*statuses))


def test_an_update_names_its_graph(project):
    project.extracted("青石桥", BOX)
    project.workspace.export_changes(out := io.BytesIO(), 0)
    assert out.getvalue().startswith(b"INSERT DATA { GRAPH <urn:kgaug:graph:facts> {")
