import subprocess
import sys

import pytest
from support import EXAMPLES, KGAUG, infobox, table

EXAMPLE = ("augment", EXAMPLES / "pages", "--kb", EXAMPLES / "cndbpedia.nt")


def test_the_main_job_from_pages_to_query_and_export(project):
    done = project.run_process(*EXAMPLE, "--out", "new.nt")
    assert done.returncode == 0
    assert "accepted" in done.stdout
    assert "kgaug query" in done.stderr
    assert "休斯敦,1986年" in project.run_process("query", EXAMPLES / "sister-cities.rq", "--format", "csv").stdout
    assert project.run_process("export", "--format", "nt").stdout == (project.folder / "new.nt").read_text("utf-8")
    fact = next(
        fact for fact in project.lines("export", "--format", "jsonl") if fact["qualifiers"] == {"结好年份": "1986年"}
    )
    assert (fact["subject_label"], fact["predicate_label"], fact["object_label"], fact["asserted"]) == (
        "深圳",
        "友好城市",
        "休斯敦",
        True,
    )
    assert fact["sources"] == [
        {
            "file": str(EXAMPLES / "pages/深圳.html"),
            "url": "https://baike.example.org/item/深圳",
            "table": 1,
            "row": 1,
            "column": 0,
            "text": "休斯敦",
        }
    ]
    assert "nothing changed" in project.run_process("augment").stdout


def test_tables_shows_a_reading_and_needs_no_workspace(project):
    project.page(
        "深圳", '<dl class="info"><dt>别名<dd>鹏城\x1b[31m</dl>', table("城市|国家", "休斯敦|美国", "筑波|日本")
    )
    box, cities = project.lines("tables", "pages", "--json")
    assert (box["table"], box["kind"]) == (None, "key-value")
    assert (cities["file"], cities["table"], cities["kind"], cities["grid"][1]) == (
        "pages/深圳.html",
        0,
        "relational",
        ["休斯敦", "美国"],
    )
    shown = project.run("tables", "pages").stdout
    assert "城市 [key]" in shown
    assert "\x1b" not in shown
    assert not (project.folder / "kgaug-workspace").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (("augment", "nowhere", "--kb", "kb.ttl"), 1, "nowhere: no such file"),
        (("augment", "pages", "--kb", "nowhere.nt"), 1, "nowhere.nt: no such file"),
        (("augment", "pages", "--kb", "kb.ttl", "-w", "pages"), 1, "not a workspace"),
        (("augment", "pages", "--kb", "kb.ttl", "--out", "kb.ttl"), 2, "never changes"),
        (("augment", "pages", "-w", "new"), 2, "give --kb"),
        (("query", "SELECT ?x WHERE { ?x"), 1, "line 1, column"),
        (("query", "ASK {}", "-w", "new"), 1, "no workspace"),
        (("export", "--format", "pdf"), 2, "not a format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_one_line(project, arguments, status, cause):
    project.extracted("青石桥", infobox(长度="120米"))
    done = project.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert cause in done.stderr


def test_many_skipped_inputs_ask_for_attention(project):
    project.page("青石桥", infobox(长度="120米"))
    (project.pages / "empty.html").touch()
    done = project.run("augment", "pages", "--kb", "kb.ttl")
    assert done.returncode == 3
    assert "pages/empty.html: the file is empty" in done.stderr


def test_a_reader_that_stops_early_causes_no_error(example):
    command = [*KGAUG, "export", "--provenance", "-w", example.workspace.folder.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_imports_no_heavy_library():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kgaug", "--help"], capture_output=True, text=True
    )
    assert "augment" in imports.stdout
    for library in ("pyoxigraph", "rdflib", "tantivy", "selectolax", "opencc", "lxml", "msgspec", "loky"):
        assert library not in imports.stderr


def test_a_graph_that_xml_cannot_hold_is_not_printed_as_xml(example, project):
    arguments = ["--format", "xml", "-w", example.workspace.folder.path]
    refused = project.run("query", "CONSTRUCT { <urn:桥> <urn:长度(米)> 120 } {}", *arguments)
    assert refused.returncode == 1
    assert refused.stdout == ""
    assert "XML cannot hold" in refused.stderr
