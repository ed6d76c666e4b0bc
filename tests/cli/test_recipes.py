"""The queries that the manual shows, run on the example."""

import re

import pytest
from support import EXAMPLES

MANUAL = (EXAMPLES.parent / "docs/data-model.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^(\w+ \w+ \w+)[^\n]*\n\n```sparql\n(.*?)```", MANUAL, re.DOTALL | re.MULTILINE))


def answers(example, sparql):
    return [tuple(term and term.value for term in row) for row in example.workspace.query(sparql)]


@pytest.mark.parametrize("opening", RECIPES)
def test_each_recipe_has_an_answer(example, opening):
    assert len(RECIPES) == MANUAL.count("```sparql")
    assert answers(example, RECIPES[opening])


def test_who_held_an_office_on_a_day(example):
    assert answers(example, RECIPES["Who held an"]) == [("鲍勃·拉尼尔", "1992-01-01", "1998-01-31")]


def test_the_works_of_a_class_are_the_kbs_and_the_new_ones(example):
    works = dict(answers(example, RECIPES["All works of"]))
    assert (works["红楼梦"], works["呐喊"], works["朝花夕拾"]) == (None, "1923", "1928")
    assert works.keys().isdisjoint({"鲁迅", "深圳"})


def test_the_example_answers_a_question_from_two_pages_and_a_time(example):
    rows = answers(example, (EXAMPLES / "mayor.rq").read_text("utf-8"))
    assert rows == [("休斯敦", "1986", "凯西·惠特迈尔", "1982-01-01", "1992-01-31")]
