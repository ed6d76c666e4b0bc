"""Decisions on how a table is read."""

from support import table

from kgaug.interpret import Pin, RegionPin
from kgaug.structure import Structure
from kgaug.workspace.pages import Pages
from kgaug.workspace.table_decisions import table_decision

HEAD = "城市|国家|结好年份"
NO_COUNTRY = Pin(interpretations=(RegionPin(columns={1: "nothing"}),))
COUNTRY = Pin(interpretations=(RegionPin(columns={1: "attribute"}),))


def twinned(project, title, *rows, head=HEAD):
    project.page(title, "<h2>友好城市</h2>", table(head, *rows))


def pin(project, title, said, **options):
    (shown,) = project.workspace.tables(project.pages / f"{title}.html")
    with project.workspace.folder.reading() as ledger:
        key = next(key for key, capture in Pages(ledger) if capture.title == title)
        decision = table_decision("keeper", key, Pages(ledger).article(key), 0, shown.reading, said, **options)
    with project.workspace.folder.decisions() as decisions:
        decisions.add(decision)
    project.workspace.review().apply()


def with_country(project):
    return {subject for subject, name, _ in project.facts("accepted", "held") if name == "国家"}


def test_a_pin_follows_its_column_and_reaches_its_signature_only_if_asked(project):
    twinned(project, "深圳", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")
    twinned(project, "青石", "波城|法国|2001年", "奈良|日本|2004年")
    project.augment()
    pin(project, "深圳", NO_COUNTRY)
    assert with_country(project) == {"波城", "奈良"}
    pin(project, "深圳", NO_COUNTRY, everywhere=True)
    assert not with_country(project)
    twinned(project, "深圳", "1|休斯敦|美国|1986年", "2|纽伦堡|德国|1997年", head="序号|" + HEAD)
    twinned(project, "白沙", "里昂|法国|2002年", "京都|日本|2003年")
    project.augment()
    assert with_country(project) == set()
    assert ("深圳", "友好城市", "休斯敦") in project.facts()
    review = project.workspace.review("keeper")
    review.undo()
    review.apply()
    assert with_country(project) == {"波城", "奈良", "里昂", "京都"}


def test_a_person_and_a_users_file_outrank_a_model(project):
    twinned(project, "深圳", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")
    twinned(project, "青石", "波城|法国|2001年", "奈良|日本|2004年")
    twinned(project, "白沙", "里昂|法国|2002年", "京都|日本|2003年")
    given = project.pins({"file": "白沙.html", "records": True})
    project.augment(interpretations=given)
    pin(project, "深圳", COUNTRY)
    pin(project, "深圳", Pin(Structure("none")), everywhere=True, by_model=True)
    assert with_country(project) == {"休斯敦", "纽伦堡", "里昂", "京都"}
