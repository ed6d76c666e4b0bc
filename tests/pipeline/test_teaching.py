"""Corrections that teach the scorers when the corpus is learned again."""

import msgspec
from support import page, table

from kgaug.corpus import view
from kgaug.corpus.corrections import ColumnFix, Corrections
from kgaug.corpus.teaching import settled_cases
from kgaug.interpret import Knowledge, Pin, RegionPin
from kgaug.interpret.pins import Pins, UserPin
from kgaug.interpret.reviewed import ReviewedPin
from kgaug.interpret.roles import ROLE
from kgaug.tables.html import parse_html
from kgaug.workspace.pages import Pages
from kgaug.workspace.table_decisions import table_decision

KNOWLEDGE = Knowledge()
ROWS = "林一舟|丙等|1998年", "沈秋白|甲等|2003年", "顾长风|乙等|2005年"
SCHOOLS = {"青石中学": "年份", "白沙中学": "时间", "柳湾中学": "年度", "东坪中学": "日期"}
IGNORED = Pin(interpretations=(RegionPin(columns={1: "nothing"}),))
ARTICLE = parse_html(page("青石中学", "<h2>知名校友</h2>", table("姓名|品第|年份", *ROWS)))


def schools(project):
    """Write tables that share a column, and each have a signature of their own."""
    for name, header in SCHOOLS.items():
        project.page(name, "<h2>知名校友</h2>", table(f"姓名|品第|{header}", *ROWS))


def ignoring(project, name="东坪中学"):
    """Return the probability of that column's role, as a negative number unless the role is `nothing`."""
    (shown,) = project.workspace.tables(project.pages / f"{name}.html")
    meaning = shown.reading.interpretations[0]
    return meaning.probability(1) if meaning.columns[1] == "nothing" else -meaning.probability(1)


def correct(project, name):
    (shown,) = project.workspace.tables(project.pages / f"{name}.html")
    with project.workspace.folder.reading() as ledger:
        key = next(key for key, capture in Pages(ledger) if capture.title == name)
        decision = table_decision("keeper", key, Pages(ledger).article(key), 0, shown.reading, IGNORED)
    with project.workspace.folder.decisions() as decisions:
        decisions.add(decision)


def taught(corrections=Corrections(), pins=()):  # noqa: B008
    cases = settled_cases("page", ARTICLE, KNOWLEDGE, corrections, Pins(pins, "青石中学.html"))
    return [(case.decision, ROLE.labels[case.label] if case.decision == "role" else case.label) for case in cases]


def test_corrections_reach_tables_of_other_signatures_on_relearning_and_leave_when_undone(project):
    schools(project)
    project.augment()
    before = ignoring(project)
    for name in list(SCHOOLS)[:3]:
        correct(project, name)
    project.augment()
    assert ignoring(project) == before
    project.augment(relearn=True)
    after = ignoring(project)
    assert after > before + 0.1
    project.augment(relearn=True)
    assert ignoring(project) == after
    for _ in range(3):
        project.workspace.review("keeper").undo()
    project.augment()
    assert ignoring(project) == before


def test_a_users_interpretations_teach_from_the_first_run(project):
    schools(project)
    signatures = {shown.subject: shown.reading.signature for shown in project.workspace.tables(project.pages)}
    said = {"interpretations": [{"columns": {"1": "nothing"}}]}
    lines = [{"file": "青石中学.html"}, {"file": "白沙中学.html"}, {"signature": signatures["柳湾中学"]}]
    given = project.pins(*(line | said for line in lines))
    project.augment(interpretations=given)
    taught = ignoring(project)
    given.write_text("")
    project.augment(interpretations=given)
    assert taught > ignoring(project) + 0.1


def test_only_what_was_settled_is_taught():
    assert taught() == []
    assert taught(Corrections({0: [ReviewedPin(IGNORED)]})) == [("role", "nothing")]
    assert taught(Corrections(columns={0: [ColumnFix(("品第",), describes="row")]})) == [("role", "attribute")]
    worded = Pin(interpretations=(RegionPin(relation="知名校友"),))
    assert set(taught(Corrections({0: [ReviewedPin(worded)]}))) == {("wording", 1)}


def test_of_an_edited_printout_only_the_edits_are_taught():
    reading = view("page", ARTICLE, KNOWLEDGE).readings[0]
    printed = msgspec.to_builtins({"structure": reading.structure, "interpretations": reading.interpretations})
    printed["interpretations"][0]["columns"][1] = "nothing"
    assert taught(pins=[msgspec.convert(printed | {"file": "青石中学.html"}, UserPin)]) == [("role", "nothing")]


def test_an_answer_teaches_unless_it_is_doubtful_or_a_person_has_overruled_it():
    def answer(confidence):
        return ReviewedPin(msgspec.structs.replace(IGNORED, confidence=confidence), by_model=True)

    overruling = ReviewedPin(Pin(interpretations=(RegionPin(columns={1: "attribute"}),)))
    assert taught(Corrections({0: [answer(0.95)]})) == [("role", "nothing")]
    assert taught(Corrections({0: [answer(0.75)]})) == []
    assert taught(Corrections({0: [answer(0.95), overruling]})) == [("role", "attribute")]
