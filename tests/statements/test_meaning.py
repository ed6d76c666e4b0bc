"""What a table's interpretation adds: its subject, terms, nominations, units and verbs."""

import json

import pytest
from support import infobox, page, table

from kgaug import Verifier

PAGES = {
    "林青禾": [
        infobox(中文名="林青禾", 国籍="中国", 职业="演员", 出生日期="1974年10月18日"),
        "<h2>获奖记录</h2>",
        table(
            "时间|奖项|作品|结果",
            "2006|第25届白鹭电影节最佳女主角奖|《如果风》|获奖",
            "2009|第28届白鹭电影节最佳女主角奖|《画楼》|提名",
            "2010|第12届青川影展最佳女配角奖|《风筝误》|获奖",
            "2012|第14届青川影展最佳女主角奖|《听雪》|提名",
        ),
        "<h2>参演电影</h2>",
        table(
            "上映时间|片名|饰演角色|导演",
            "2005|《如果风》|孙纳|陈远山",
            "2008|《画楼》|小唯|陈家和",
            "2009|《风筝误》|顾晓梦|高群",
            "2011|《听雪》|张学宁|麦子辉",
        ),
    ],
    "青石市": [
        "<h2>历任市长</h2>",
        table(
            "姓名|任期",
            "李子文|1995年5月—2000年6月",
            "于友军|2000年6月—2010年6月",
            "许立勤|2010年6月—2017年4月",
            "陈如柏|2017年8月—至今",
        ),
    ],
    "柳湾县": [
        "<h2>历任县长</h2>",
        table(
            "姓名|上任时间|离任时间",
            "王大川|1998年3月|2003年2月",
            "刘明远|2003年2月|2011年1月",
            "赵国平|2011年1月|2016年5月",
        ),
        "<h2>历年人口</h2>",
        table("年份|常住人口|城镇人口", "2000|31.5|9.2", "2010|35.2|14.8", "2020|33.9|—", caption="单位：万人"),
    ],
    "松岭破碎机": [
        "<h2>产品型号</h2>",
        table("型号|处理能力（t/h）|重量（t）", "SL-1007|70|9.5", "SL-1210|120|14", "SL-1315|250|26"),
    ],
    "石桥X8": [infobox(颜色="黑色", 重量="128克", 自动对焦="支持", 闪光灯="不支持")],
    "听雪": [infobox(导演="林一舟、高群", 编剧="陈家和", 片长="98分钟")],
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for title, body in PAGES.items():
        (folder / f"{title}.html").write_text(page(title, *body), "utf-8")
    return Verifier(folder)


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("林青禾凭《画楼》获得第28届白鹭电影节最佳女主角奖", "refuted"),
        ("林青禾凭《如果风》获得第25届白鹭电影节最佳女主角奖", "supported"),
        ("林青禾凭《画楼》获得第28届白鹭电影节最佳女主角奖提名", "supported"),
        ("林青禾凭《画楼》入围第28届白鹭电影节最佳女主角奖，但没有获奖", "supported"),
        ("林青禾凭《画楼》抱走了第28届白鹭电影节最佳女主角奖", "refuted"),
        ("林青禾凭《画楼》顺走了第28届白鹭电影节最佳女主角奖", "unknown"),
    ],
)
def test_a_nomination_is_no_win(pages, statement, verdict):
    assert pages.check(statement).verdict == verdict


def test_the_proof_of_a_lost_award_shows_the_result(pages):
    assert "提名" in pages.check("林青禾凭《画楼》获得第28届白鹭电影节最佳女主角奖").values


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("2012年青石市长是许立勤", "supported"),
        ("2019年青石市长是许立勤", "refuted"),
        ("许立勤2010年上任", "supported"),
        ("许立勤2012年上任", "refuted"),
        ("许立勤2017年卸任", "supported"),
        ("青石市现任市长是陈如柏", "supported"),
        ("青石市现任市长是许立勤", "refuted"),
        ("2012年青石市的书记是许立勤", "unknown"),
        ("2005年柳湾县的县长是刘明远", "supported"),
        ("2005年柳湾县的县长是王大川", "refuted"),
        ("刘明远2005年上任", "refuted"),
    ],
)
def test_a_term_holds_the_years_inside_it(pages, statement, verdict):
    assert pages.check(statement).verdict == verdict


@pytest.mark.parametrize(
    "statement",
    [
        "SL-1210是这个系列里卖得最好的型号",
        "SL-1210是最好的型号",
        "SL-1210的噪音比SL-1007大",
        "SL-1315的售价是26万元",
        "林青禾拍《画楼》的时候受了伤",
        "林青禾导演了《画楼》",
        "林青禾2008年拍《画楼》是因为欠了人情",
        "林青禾在《画楼》里演的小唯最传神",
        "2020年柳湾县的城镇人口是20万",
        "2015年柳湾县的常住人口是40万",
        "2010年柳湾县的农村人口是14.8万",
        "许立勤是李子文的继任者",
        "石桥X9重128克",
    ],
)
def test_what_the_table_cannot_settle_is_unknown(pages, statement):
    assert pages.check(statement).verdict == "unknown"


@pytest.mark.parametrize(
    ("sentence", "true", "false"),
    [
        ("林青禾{}年拍了《画楼》", "2008", "2011"),
        ("林青禾在《听雪》里演{}", "张学宁", "小唯"),
        ("林青禾{}年拿了第12届青川影展最佳女配角奖", "2010", "2006"),
        ("{}在2003年当过青石市长", "于友军", "李子文"),
        ("2010年柳湾县的常住人口是{}人", "35.2万", "31.5万"),
        ("从2000年到2010年，柳湾县的常住人口{}了", "增加", "减少"),
        ("2020年柳湾县的常住人口比上一届{}", "少", "多"),
        ("林青禾先拍的《{}》，后来才拍《画楼》", "如果风", "听雪"),
        ("林青禾是{}人", "中国", "日本"),
        ("{}是最重的型号", "SL-1315", "SL-1210"),
        ("石桥X8支持{}", "自动对焦", "闪光灯"),
        ("石桥X8重{}克", "128", "182"),
        ("石桥X8的颜色是{}", "黑色", "白色"),
        ("《听雪》的编剧是{}", "陈家和", "林一舟"),
        ("林青禾先拍的《{}》，后拍的《画楼》", "如果风", "听雪"),
    ],
)
def test_everyday_words_tell_a_statement_from_its_false_twin(pages, sentence, true, false):
    assert [pages.check(sentence.format(each)).verdict for each in (true, false)] == ["supported", "refuted"]


def test_the_longest_term_is_not_the_latest(pages):
    assert [pages.check(f"{name}的任期最长").probability > 0.5 for name in ("于友军", "许立勤")] == [True, False]


def test_a_word_for_a_number_is_not_refuted(check):
    assert check("王大川的身高是中等偏上", "姓名,身高", "王大川,185", "刘明远,172", "赵国平,168").verdict == "unknown"


def test_a_trend_follows_the_years_and_not_the_rows(check):
    rows = ("年份,产量,库存", "2012,30,5", "2011,20,9", "2010,10,7")
    assert check("产量一年比一年多", *rows).verdict == "supported"
    assert check("库存一年比一年多", *rows).probability < 0.5
    assert check("产量逐年下降", *rows).verdict == "refuted"


def test_a_season_lasts_from_one_year_into_the_next(check):
    rows = ("赛季,俱乐部,进球", "2000/01,白鹭队,12", "1999/00,白鹭队,7", "1998/99,松岭队,9")
    assert check("2000/01赛季的进球比上赛季多", *rows).verdict == "supported"
    assert check("1999/00赛季的进球比上赛季多", *rows).verdict == "refuted"


@pytest.mark.parametrize(
    ("sentence", "true", "false"),
    [
        ("王大川的身高是{}", "一米八五", "一米七五"),
        ("刘明远的年薪是{}", "十二万八", "十二万三"),
        ("赵国平的出勤率是{}", "七成", "六成"),
        ("王大川的用时是{}个多小时", "两", "三"),
    ],
)
def test_numbers_are_read_as_people_say_them(check, sentence, true, false):
    rows = (
        "姓名,身高,年薪,出勤率,用时",
        "王大川,185厘米,9.5万,90%,140分钟",
        "刘明远,172厘米,12.8万,85%,95分钟",
        "赵国平,168厘米,20万,70%,50分钟",
    )
    assert [check(sentence.format(word), *rows).probability > 0.5 for word in (true, false)] == [True, False]


def test_a_date_that_may_have_the_day_or_the_month_first_is_not_guessed(check):
    rows = ("Ship,Launched", "Heron,2024-02-01", "Petrel,2024-01-02", "Tern,2023-05-20")
    for ship in ("Heron", "Petrel"):
        assert check(f"{ship} was launched on 01/02/2024.", *rows).verdict == "unknown"
    assert check("Tern was launched on 20/05/2023.", *rows).verdict == "supported"
    rows = ("Ship,Launched", "Heron,01/02/2024", "Petrel,02/01/2024", "Tern,20/05/2023")
    assert check("Heron was launched on 01/02/2024.", *rows).verdict == "supported"
    assert check("Heron was launched on 1 February 2024.", *rows).verdict == "unknown"
    assert check("Heron was launched before Petrel.", *rows).verdict == "unknown"


def test_a_title_and_a_note_of_a_spreadsheet_are_no_rows(check):
    rows = (
        "青石市各区,,",
        "市辖区,类型,人口",
        "青川区,城区,115万",
        "白鹭区,城区,89万",
        "松岭区,郊区,222万",
        "资料来源：青石市统计局,,",
    )
    assert [check(f"一共有{count}个市辖区", *rows).verdict for count in (3, 4)] == ["supported", "refuted"]


def test_a_users_pattern_lends_its_words(project):
    file = project.page("青石集团", table("球队|年份", "白鹭队|2010", "松岭队|2015", "柳湾队|2018"))
    (project.folder / "p.toml").write_text(
        '[sponsors]\nrow = ["Organization"]\ntitles = ["赞助"]\nproperties = ["合作方"]', "utf-8"
    )
    pin = {
        "file": str(file),
        "structure": {"shape": "rows", "headers": [0]},
        "interpretations": [{"key": 0, "pattern": "sponsors"}],
    }
    (project.folder / "i.json").write_text(json.dumps(pin), "utf-8")
    statement = "白鹭队2010年得到了青石集团的赞助"
    assert Verifier(file).check(statement).verdict == "unknown"
    assert Verifier(file, patterns="p.toml", interpretations="i.json").check(statement).verdict == "supported"
