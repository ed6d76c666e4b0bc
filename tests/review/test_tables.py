"""Review by table."""

from contextlib import suppress
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import table

from kgaug.errors import UsageError
from kgaug.interpret.model import ColumnRole
from kgaug.review import effects

HEAD = "城市|国家|结好年份"
SHOPS = ("负责人|门店|开业时间", "林一舟|东湖店|2019年", "周小禾|南岭店|2021年")


def twinned(project, title, *rows):
    project.page(title, "<h2>友好城市</h2>", table(HEAD, *rows))


@pytest.fixture
def cities(project):
    twinned(project, "深圳", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")
    twinned(project, "青石", "波城|法国|2001年", "奈良|日本|2004年")
    project.page("白沙商行", "<h2>其他</h2>", table(*SHOPS))
    project.augment()
    return project


def test_confirming_a_kind_raises_confidences_changes_no_fact_and_takes_it_off_the_queue(cities, review):
    queue = cities.workspace.review().queue()
    assert [kind.doubt for kind in queue] == sorted((kind.doubt for kind in queue), reverse=True)
    assert queue[0].signature in review("queue")
    before = {fact.id: fact.confidence for fact in cities.facts("all").values()}
    for kind in queue:
        assert "is confirmed" in review("table", kind.signature, "--confirm", "--everywhere")
    after = {fact.id: fact.confidence for fact in cities.facts("all").values()}
    assert after.keys() == before.keys()
    assert all(after[fact] >= before[fact] for fact in before)
    assert after != before
    assert "No table is in doubt" in review("queue")


def test_the_subject_key_relation_and_roles_are_set_and_the_preview_is_what_happens(cities, review):
    changes = {"subject": "白沙集团", "key": "门店", "relation": "直营店", "roles": {0: "attribute", 2: "nothing"}}
    rehearsal = cities.workspace.review(dry_run=True)
    effect = rehearsal.effect(rehearsal.correct_table("白沙商行.html#0", **changes, confirm=True))
    keeper = cities.workspace.review()
    keeper.correct_table("白沙商行.html#0", **changes, confirm=True)
    run = keeper.apply()
    assert (effect.added, effect.removed, effect.pages) == (run.added, run.removed, 1)
    facts = {(fact.subject.label, fact.predicate.label, fact.object_label) for fact in keeper.table("白沙商行#0").facts}
    assert facts == {
        ("白沙集团", "直营店", "东湖店"),
        ("白沙集团", "直营店", "南岭店"),
        ("东湖店", "负责人", "林一舟"),
        ("南岭店", "负责人", "周小禾"),
    }
    assert "The key is 门店" in review("show", "白沙商行#0")


def test_a_table_that_held_nothing_can_be_read_again_and_faulty_changes_are_refused(cities, review, monkeypatch):
    monkeypatch.setattr(effects, "MOST_PAGES", 1)
    told = review("table", "深圳#0", "--nothing", "--everywhere", "--dry-run")
    assert "8 facts on 2 pages" in told
    assert "scaled up" in told
    review("table", "深圳#0", "--nothing", "--everywhere")
    review("table", "青石#0", "--read-as", "records")
    assert {subject for subject, name, _ in cities.facts() if name == "友好城市"} == {"青石"}
    for arguments, cause in (
        (["青石#0"], "say what to change"),
        (["青石#0", "--key", "人口"], "they are #0 城市, #1 国家"),
        (["青石#0", "--key", "0", "--role", "城市=nothing"], "another role"),
        (["青石#0", "--pattern", "owns"], "no pattern owns"),
        (["青石#4", "--confirm"], "no table 4"),
        (["深圳#0", "--key", "0"], "holding nothing"),
        (["pages#0", "--confirm"], "several pages"),
    ):
        with pytest.raises(UsageError, match=cause):
            review("table", *arguments)


def test_a_correction_keeps_to_one_of_two_tables_under_one_heading(project, review):
    first, second = (
        table(HEAD, *rows)
        for rows in (("波城|法国|2001年", "奈良|日本|2004年"), ("釜山|韩国|2007年", "米兰|意大利|2008年"))
    )
    project.extracted("深圳", "<h2>友好城市</h2>", first, second)
    review("table", "深圳#1", "--nothing")
    for tables in ((second, first), (first,)):
        project.extracted("深圳", "<h2>友好城市</h2>", *tables)
        assert {value for _, name, value in project.facts() if name == "友好城市"} == {"波城", "奈良"}


CHANGES = {
    "read_as": st.sampled_from(["records", "pairs", "list"]),
    "subject": st.sampled_from(["page", "none", "白沙集团"]),
    "key": st.sampled_from([0, 1, "none"]),
    "row_class": st.sampled_from(["Person", "Text"]),
    "pattern": st.sampled_from(["acted_in", "leaders"]),
    "relation": st.sampled_from(["成员", "none"]),
    "roles": st.dictionaries(st.integers(0, 2), st.sampled_from(get_args(ColumnRole)), max_size=2),
    "confirm": st.booleans(),
}


@given(st.integers(0, 3), st.fixed_dictionaries({}, optional=CHANGES))
@settings(max_examples=25)
def test_any_changes_to_a_table_are_previewed_or_refused_with_a_cause(example, position, changes):
    rehearsal = example.workspace.review(dry_run=True)
    with suppress(UsageError):
        effect = rehearsal.effect(rehearsal.correct_table(f"深圳.html#{position}", **changes))
        assert effect.pages == bool(effect.facts)
