"""`docs/extending.md` does what it says."""

import re
import shlex
import shutil
from contextlib import chdir

import pytest
from support import EXAMPLES, infobox, run_command, table

import kgaug

EXAMPLE = EXAMPLES / "extending"
GUIDE = (EXAMPLES.parent / "docs/extending.md").read_text("utf-8")
SHOWN_FILES = re.findall(r"\(\.\./examples/extending/(\S+)\)\n\n```toml\n(.*?)```", GUIDE, re.DOTALL)
FACT_TABLES = re.findall(r"\| subject \| property \| value \| datatype \|\n.*\n((?:\|.*\n)+)", GUIDE)
SHOWN_FACTS = [tuple(map(str.strip, row.split("|")[1:-1])) for rows in FACT_TABLES for row in rows.splitlines()]


def spelled(fact):
    value = getattr(fact.object, "lexical", fact.object_label)
    return fact.subject.label, fact.predicate.label, value, getattr(fact.object, "datatype", "")


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    """Run the guide's commands in a copy of its folder."""
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("guide") / "extending")
    with chdir(folder), pytest.MonkeyPatch.context() as shell:
        for line in re.search(r"```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines():
            program, *arguments = shlex.split(line)
            if program == "export":
                shell.setenv(*arguments[0].split("="))
            else:
                done = run_command(*arguments)
                assert done.returncode == 0, done.stderr
    return {spelled(fact): fact for fact in kgaug.Workspace(folder / "kgaug-workspace").facts("accepted", "held")}


def test_the_guide_shows_each_of_its_files_as_it_is():
    files = {file.relative_to(EXAMPLE).as_posix(): file.read_text("utf-8") for file in EXAMPLE.rglob("*.toml")}
    assert dict(SHOWN_FILES) == files


def test_the_guides_commands_give_the_facts_that_it_shows(facts):
    assert len(FACT_TABLES) == 3
    assert set(SHOWN_FACTS) - facts.keys() == set()


def test_the_profile_names_entities_places_new_ones_and_holds_what_it_denies(facts):
    support = facts["Quayside Bank", "supports", "Harbour Rovers", ""]
    assert support.object.iri == "https://kb.example.org/rovers"
    assert support.predicate.iri == "https://kb.example.org/supports"
    assert support.subject.iri.startswith("https://kb.example.org/new/")
    assert facts["Harbour Rovers", "Motto", "Hold fast", ""].status == "held"


def test_the_languages_placeholder_gives_no_fact(facts):
    assert "Höhe" not in {name for _, name, _, _ in facts}


def test_chinese_and_english_pages_give_the_same_facts_with_and_without_another_language(project, monkeypatch):
    colliding = {"Revenue": "2 Billion", "Share": "1.250", "Visitors": "1,250", "Datum": "1985", "Opened": "01.02.1964"}
    rows = ["Land|Art|Ort", "Elm Park|heute|Mai 1987", "Ash Park|seit 1990|3 Meter"]
    project.page("Harbour Trust", infobox(**colliding), table(*rows, caption="Parks"))
    project.page("青石县", infobox(面积="1.250平方公里", 人口="12,480", 成立时间="1921年3月4日", Datum="1985"))
    shutil.copy(EXAMPLE / "pages/Lindenau.html", project.pages)

    def by_language(workspace):
        german, others = {}, {}
        for record in project.lines("export", "--workspace", workspace, "--format", "jsonl", "--status", "all"):
            (german if "Lindenau" in str(record["sources"]) else others)[record["id"]] = record
        return german, others

    monkeypatch.delenv("KGAUG_LANGUAGES", raising=False)
    assert project.run("augment", "pages", "--kb", "kb.ttl", "--workspace", "without").returncode == 0
    german_without, others_without = by_language("without")
    monkeypatch.setenv("KGAUG_LANGUAGES", str(EXAMPLE / "languages"))
    # In a process of its own, so that no cache remembers how a text was read without it.
    assert (
        project.run_process("augment", "pages", "--kb", "kb.ttl", "--workspace", "with", "--workers", 1).returncode == 0
    )
    german_with, others_with = by_language("with")
    assert german_with != german_without
    assert len(others_with) >= len(colliding) + 4
    assert others_with == others_without


def test_a_figure_in_the_notation_of_a_language_that_was_not_added_is_held(project, monkeypatch):
    monkeypatch.delenv("KGAUG_LANGUAGES", raising=False)
    shutil.copy(EXAMPLE / "pages/Lindenau.html", project.pages)
    project.augment()
    by_property = {fact.predicate.label: fact for fact in project.facts("all").values()}
    assert by_property["Einwohner"].status == "held"
    assert "writes figures" in str(by_property["Einwohner"].why)
    assert "writes figures" not in str(by_property["Postleitzahl"].why)


def test_a_run_that_lacks_the_language_of_a_remembered_site_file_is_refused(project, monkeypatch):
    (project.folder / "site.toml").write_text('language = "de"')
    project.page("Lindenau", infobox(Einwohner="12.480"))
    monkeypatch.setenv("KGAUG_LANGUAGES", str(EXAMPLE / "languages"))
    project.augment(sites="site.toml")
    monkeypatch.delenv("KGAUG_LANGUAGES")
    with pytest.raises(kgaug.KgaugError, match="KGAUG_LANGUAGES"):
        project.augment()
    assert [fact.object.lexical for fact in project.facts("all").values()] == ["12480"]
