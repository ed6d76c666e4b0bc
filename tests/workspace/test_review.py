import io

import pytest
from support import EX, infobox, table

from kgaug.errors import UsageError
from kgaug.fuse.calibration import calibrate

ROWS = ("城市|国家|结好年份", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")
HOUSTON, COUNTRY = ("深圳", "友好城市", "休斯敦"), ("休斯敦", "国家", "美国")


@pytest.fixture
def review(project):
    project.kb(':休斯敦_市 rdfs:label "休斯敦" . :休斯敦_县 rdfs:label "休斯敦" .')
    project.extracted("深圳", "<h2>友好城市</h2>", table(*ROWS))
    return project.workspace.review("keeper")


def refresh(project):
    """Move the table, add a row above, and load another release of the KB."""
    project.page("深圳", infobox(别名="鹏城"), "<h2>友好城市</h2>", table(ROWS[0], "筑波|日本|2004年", *ROWS[1:]))
    project.kb(':休斯敦_市 rdfs:label "休斯敦" . :休斯敦_县 rdfs:label "休斯敦" . :深圳 rdfs:label "深圳" .').augment()


def test_a_rejected_fact_does_not_come_back_and_can_be_restored(project, review):
    (made,) = review.reject(project.facts()[HOUSTON].id)
    assert (made.author, made.time[-1], review.pending) == ("keeper", "Z", True)
    assert (review.apply().removed, review.pending) == (1, False)
    refresh(project)
    assert HOUSTON not in project.facts()
    review.undo()
    review.apply()
    assert HOUSTON in project.facts()


def test_one_action_judges_a_column_and_one_undoes_it(project, review):
    review.reject(project.facts()[COUNTRY].id, column=True)
    assert review.apply().removed == 2
    review.undo()
    assert (review.decisions(), review.apply().added) == ([], 2)


def test_a_decision_made_during_a_refresh_is_kept(project, review):
    with project.workspace.job("augment") as job:
        job.pages.touch_all()
        review.reject(project.facts()[HOUSTON].id)
        assert review.apply() is None
    assert project.augment().removed == 1


def test_a_columns_property_is_corrected_for_later_rows_too_and_exports_as_sssom(project, review):
    review.correct_column(project.facts()[COUNTRY].id, property=EX + "locatedIn")
    refresh(project)
    countries = project.select("SELECT ?country { ?city :locatedIn [ rdfs:label ?country ] } ORDER BY ?country")
    assert countries == [("德国",), ("日本",), ("美国",)]
    project.workspace.export(out := io.BytesIO(), "sssom")
    assert "国家\trdfs literal\tskos:exactMatch\tkb1:locatedIn\tsemapv:ManualMappingCuration" in out.getvalue().decode()


def test_a_column_can_be_said_to_describe_the_pair_or_the_row(project, review):
    review.correct_column(project.facts()[COUNTRY].id, describes="pair")
    review.correct_column(project.facts()[HOUSTON].id, describes="row", header="结好年份")
    review.apply()
    facts = project.facts()
    assert COUNTRY not in facts
    assert facts[HOUSTON].qualifiers == {"国家": "美国"}
    assert ("休斯敦", "结好年份", "1986年") in facts


def test_a_link_can_be_pointed_at_another_entity(project, review):
    with pytest.raises(UsageError, match="no such entity"):
        review.relink(project.facts()[HOUSTON].id, "休斯敦", EX + "nobody")
    review.relink(project.facts()[HOUSTON].id, "休斯敦", EX + "休斯敦_市")
    refresh(project)
    assert project.facts()[HOUSTON].object.iri == project.facts()[COUNTRY].subject.iri == EX + "休斯敦_市"


def test_verdicts_recalibrate_the_confidences(project, review):
    project.extracted(
        "青石桥", infobox(设计者="、".join(f"工匠{name}" for name in "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉"))
    )
    before = project.facts()[HOUSTON].confidence
    review.reject(*(fact.id for key, fact in project.facts("all").items() if key[0] == "青石桥"))
    review.recalibrate()
    assert project.facts("all")[HOUSTON].confidence < before - 0.2


def test_verdicts_that_bear_the_model_out_leave_it_as_it_is():
    line = calibrate([(0.9, n % 10 > 0) for n in range(200)] + [(0.5, n % 2 > 0) for n in range(200)])
    assert line.apply(0.9) == pytest.approx(0.9, abs=0.01)
