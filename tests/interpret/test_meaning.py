"""What the shipped scorers make of tables of the kinds that real pages have."""

import pytest
from support import infobox, table

from kgaug import KgaugError
from kgaug.corpus import view
from kgaug.interpret import Knowledge
from kgaug.interpret.key import KEY
from kgaug.interpret.patterns import built_in_patterns
from kgaug.models.chooser import Chooser
from kgaug.models.decisions import ScoredDecision
from kgaug.tables.html import parse_html

ACTOR = infobox(国籍="中国", 职业="演员", 出生日期="1980年")
KNOWLEDGE = Knowledge()


def meaning(title, *body):
    """Return the last table's frame and its interpretation, without a KB."""
    reading = view("page", parse_html(f"<title>{title}</title>{''.join(body)}"), KNOWLEDGE).readings[-1]
    return reading.frames[0], reading.interpretations[0]


def roles(title, *body):
    frame, interpretation = meaning(title, *body)
    return {
        header.name: interpretation.columns.get(place, "key")
        for header, place in zip(frame.headers, frame.places, strict=True)
    }


def test_a_career_is_about_its_clubs_and_each_season_qualifies_one():
    career = table("赛季|俱乐部|号码|出场", "2012/13|青石联|9|30", "2011/12|青石联|17|12", "2010/11|白沙城|9|21")
    assert roles("林一舟", ACTOR, "<h2>职业生涯</h2>", career) == {
        "赛季": "qualifier",
        "俱乐部": "key",
        "号码": "qualifier",
        "出场": "qualifier",
    }


def test_a_films_director_is_its_own_and_the_part_is_the_actors():
    films = table("上映时间|片名|饰演|导演", "2008年|青石桥|船夫|周小禾", "2011年|白沙河|掌柜|陈远帆")
    by_header = roles("林一舟", ACTOR, "<h2>参演电影</h2>", films)
    assert by_header == {"上映时间": "attribute", "片名": "key", "饰演": "qualifier", "导演": "attribute"}


@pytest.mark.parametrize(
    ("heading", "rows", "key", "pattern"),
    [
        (
            "影视形象",
            ("年份|饰演者|出自影视版本", "1983|周小禾|电视剧《青石记》", "1995|陈远帆|电影《青石记》"),
            "饰演者",
            "portrayal",
        ),
        (
            "获奖记录",
            ("时间|颁奖典礼|奖项", "2008年|青石电影节|最佳导演奖", "2009年|白沙电影节|最佳编剧奖"),
            "奖项",
            "awards",
        ),
        ("导演作品", ("年份|片名", "2008年|《青石桥》", "2011年|《白沙河》"), "片名", "directed"),
    ],
)
def test_the_key_and_the_pattern_are_found(heading, rows, key, pattern):
    frame, interpretation = meaning("林一舟", ACTOR, f"<h2>{heading}</h2>", table(*rows))
    assert (frame.headers[frame.key].name, interpretation.pattern) == (key, pattern)


def test_products_in_columns_are_the_records():
    html = table("型号|青石A1|青石B2|青石C3", "重量|2千克|3千克|5千克", "功率|40瓦|60瓦|90瓦", "售价|99元|199元|299元")
    assert roles("青石电器", "<h2>产品</h2>", html) == {
        "型号": "key",
        "重量": "attribute",
        "功率": "attribute",
        "售价": "attribute",
    }


def test_a_box_about_a_book_is_not_about_its_author():
    box = table("书名|青石旧事", "作者|林一舟", "出版社|白沙出版社", "页数|300页", header=False)
    interpretation = meaning("林一舟", ACTOR, "<h2>出版图书</h2>", box)[1]
    assert (interpretation.about, interpretation.subject) == ("named", "青石旧事")


def test_every_feature_has_an_explanation():
    assert all(len(text) > 12 for text in KEY.explanations.values())


def test_a_model_is_refused_if_the_features_have_changed():
    changed = ScoredDecision("key", KEY.labels)

    @changed.feature
    def size(case):
        """Its size."""
        return len(case)

    with pytest.raises(KgaugError, match="trained on other features"):
        Chooser().weigh(changed, "a case")


def test_each_pattern_has_a_name_in_each_language():
    for pattern in built_in_patterns().values():
        assert {name.isascii() for name in pattern.properties if name[0] != "^"} == {True, False}
