"""A decision keeps to its exact value, and to nothing else in the row."""

import shutil

import pytest
from msgspec.structs import replace
from support import EX, infobox, release, table

from kgaug.corpus import Node
from kgaug.pipeline import blocks

HEAD = "城市|国家|结好年份"
ROWS = ("休斯敦|美国|1986年", "纽伦堡|德国|1997年", "筑波|日本|2004年")


def cities(project, *rows, heading="友好城市", head=HEAD):
    project.page("深圳", f"<h2>{heading}</h2>", table(head, *rows))
    project.augment(threshold=0)


def twinnings(project, *statuses):
    """Return the facts that join the page to a row, by the row's number."""
    facts = project.workspace.facts(*statuses)
    return {fact.sources[0].row: fact for fact in facts if "深圳" in (fact.subject.label, fact.object_label)}


def decide(project, action, fact):
    review = project.workspace.review()
    getattr(review, action)(fact.id)
    review.apply()


@pytest.mark.parametrize(
    ("action", "judged", "corrected"),
    [("reject", "7866", "78.66"), ("accept", "7.5", "-75"), ("accept", "7.5", "7.53")],
)
def test_a_verdict_does_not_move_to_another_number(project, action, judged, corrected):
    project.page("青石桥", infobox(高度=judged, 设计者="许青"))
    project.augment(threshold=0 if action == "reject" else 1)
    decide(project, action, project.facts("all")["青石桥", "高度", judged])
    facts = project.extracted("青石桥", infobox(高度=corrected, 设计者="许青"))
    assert facts["青石桥", "高度", corrected].status == ("accepted" if action == "reject" else "held")


def test_a_rejection_outlasts_edits_to_the_rest_of_its_row_and_its_table(project):
    cities(project, *ROWS)
    decide(project, "reject", twinnings(project)[1])
    cities(project, "休斯敦|美国|1987年", *ROWS[1:])
    assert set(twinnings(project, "rejected")) == {1}
    rows = (f"{row}|无" for row in (*ROWS[1:], "休斯敦|美利坚|1988年"))
    cities(project, *rows, heading="姐妹城市", head=HEAD + "|备注")
    assert (set(twinnings(project, "rejected")), set(twinnings(project))) == ({3}, {1, 2})


def test_a_cell_that_holds_the_headers_word_is_not_taken_for_the_header(project):
    def write(remark):
        rows = (f"青石公园|{remark}|12", "白沙公园|开放|31", "东湖公园|开放|45")
        project.page("深圳", "<h2>公园</h2>", table("名称|状态|面积（公顷）", *rows))
        project.augment(threshold=0)
        return next(fact for fact in project.workspace.facts("accepted", "rejected") if fact.sources[0].text == "12")

    decide(project, "reject", write("面积待核"))
    assert write("开放").status == "rejected"


def test_a_rejection_keeps_to_one_of_two_rows_that_say_the_same(project):
    head = "城市|结好年份"
    first, second, other = "休斯敦|1986年", "休斯敦|2001年", ("纽伦堡|1997年", "筑波|2004年", "釜山|2007年")
    cities(project, first, second, *other, head=head)
    decide(project, "reject", twinnings(project)[1])
    for rows, rejected in (
        ((first, second, *other), {1}),
        ((*other, second, first), {5}),
        (("休斯敦|1987年", second, *other), {1}),
        ((second, *other), set()),
    ):
        cities(project, *rows, head=head)
        assert set(twinnings(project, "rejected")) == rejected


def test_a_rejection_keeps_to_its_key_where_another_has_the_same_value(project):
    facts = project.extracted("青石桥", infobox(设计者="许青", 建造者="许青"))
    decide(project, "reject", facts["青石桥", "设计者", "许青"])
    project.extracted("青石桥", infobox(长度="120米", 建造者="许青", 设计者="许青"))
    assert [fact.sources[0].row for fact in project.workspace.facts("rejected")] == [2]


def test_a_verdict_holds_when_a_release_turns_its_fact_round(project, monkeypatch):
    def turned(*given, extract=blocks.extract):
        for said in extract(*given):
            if isinstance(said.object, Node):
                ends = {"subject": said.object, "object": said.subject}
                names = {"written_subject": said.object_label, "object_label": said.written_subject}
                yield replace(said, **ends, **names, predicate=Node(EX + "p", "反向"), qualifiers={"时间": "某年"})

    cities(project, *ROWS)
    decide(project, "reject", twinnings(project)[2])
    monkeypatch.setattr(blocks, "extract", turned)
    with release("甲|乙"):
        project.augment()
    assert [(row, fact.predicate.label) for row, fact in twinnings(project, "rejected").items()] == [(2, "反向")]


def test_a_corrected_column_keeps_to_its_table_through_new_columns_and_headings(project):
    def write(heading, head, *rows):
        other = table(HEAD, "釜山|韩国|2007年", "里昂|法国|2008年")
        project.page("深圳", "<h2>交流城市</h2>", other, f"<h2>{heading}</h2>", table(head, *rows))
        project.augment(threshold=0)
        return {fact.object_label for fact in project.workspace.facts() if fact.predicate.iri == EX + "in"}

    write("友好城市", HEAD, *ROWS)
    fact = next(fact for fact in project.workspace.facts() if fact.object_label == "美国")
    project.workspace.review().correct_column(fact.id, property=EX + "in")
    assert write("友好城市", HEAD + "|备注", *(f"{row}|无" for row in ROWS)) == {"美国", "德国", "日本"}
    assert write("姐妹城市", HEAD, *ROWS) == {"美国", "德国", "日本"}


@pytest.mark.parametrize("fate", ["removed", "put back"])
def test_no_decision_is_lost_with_the_log(project, fate):
    log = project.workspace.folder.path / "decisions.sqlite"
    cities(project, *ROWS)
    shutil.copy(log, "older")
    decide(project, "reject", twinnings(project)[1])
    if fate == "removed":
        log.unlink()
    else:
        shutil.copy("older", log)
    decide(project, "reject", twinnings(project)[2])
    project.augment(relearn=True)
    assert (set(twinnings(project)), len(project.workspace.review().decisions())) == ({3}, 2)
