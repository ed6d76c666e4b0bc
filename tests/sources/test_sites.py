import pytest
from support import records

from kgaug.tables.html import parse_html
from kgaug.tables.wikitext import to_html

BAIKE = "<title>青石桥（青石县古桥）_百度百科</title><h1>青石桥</h1>"


@pytest.mark.parametrize(
    "html",
    [
        '<dl><div><dt class="itemName_q1">占地面积</dt><dd class="itemValue_z9">12公顷</dd></div></dl>',
        '<dl><div><dt class="itemName_Xy7">占地面积</dt><dd class="itemValue_00a">12公顷</dd></div></dl>',
        '<div class="basic-info"><dl><dt class="basicInfo-item name">占地面积<dd class="basicInfo-item value">12公顷</dl></div>',
    ],
    ids=["new", "another suffix", "old"],
)
def test_a_baike_infobox_is_read_in_any_markup(html):
    assert records(html) == [["占地面积", "12公顷"]]
    assert parse_html(html).tables[0].index is None


def test_a_baike_page_has_a_sense_and_a_lemma_id():
    subject = parse_html(BAIKE, "https://baike.baidu.com/item/青石桥/4021?fr=search").subject
    assert (subject.name, subject.sense, subject.target.key) == ("青石桥", "青石县古桥", "baike.baidu.com/4021")


@pytest.mark.parametrize(
    "cast",
    [
        '<ul class="actorList"><li><dl><dt>林一舟&nbsp;饰&nbsp;船夫</dt></dl><li><dl><dt>周小禾 饰 掌柜</dt></dl></ul>',
        '<div><div class="actorItem_k3"><dl><dt>林一舟 饰 船夫</dt></dl></div><div class="actorItem_k3"><dl><dt>周小禾 饰 掌柜</dt></dl></div></div>',
    ],
    ids=["old", "new"],
)
def test_a_baike_cast_is_a_table_of_actors_and_parts(cast):
    assert records(BAIKE + cast) == [{"演员": "林一舟", "角色": "船夫"}, {"演员": "周小禾", "角色": "掌柜"}]


def test_a_baike_award_is_split_into_its_fields():
    gap = "&nbsp;" * 4
    item = f'<li><span class="column">2016-10{gap}第3届{gap}青石电影节{gap}最佳导演{gap}白沙河{gap}（提名）</span>'
    grid = parse_html(f'{BAIKE}<table class="horizontal-module"><tr><td><ul>{item}</ul></table>').tables[0].texts
    assert grid == [["时间", "奖项", "作品", "结果"], ["2016-10", "第3届青石电影节最佳导演", "白沙河", "提名"]]


def test_a_mediawiki_page_is_named_by_its_url_and_links_by_titles():
    html = '<table class="wikitable"><tr><td><a href="/wiki/Mercury_(planet)">Mercury</a><a href="/wiki/File:A.png">x</a></table>'
    article = parse_html(html, "https://en.m.wikipedia.org/wiki/Venus_(planet)")
    assert (article.subject.name, article.subject.sense) == ("Venus", "planet")
    assert [anchor.target.key for anchor in article.tables[0].grid[0][0].anchors] == [
        "en.wikipedia.org/title/Mercury (planet)"
    ]


def test_infobox_parameters_are_read_and_unknown_templates_are_not_guessed():
    wikitext = "{{Infobox bridge\n| image = a.jpg\n| opened = {{start date|1921|3|4}}\n| owner = [[Stone County]]\n| length = {{mystery|3}} m\n}}"
    assert records(to_html(wikitext)) == [["opened", "1921-3-4"], ["owner", "Stone County"]]


def test_any_other_site_gives_its_title_and_its_headings():
    article = parse_html("<title>青石桥_互动百科</title><h2>建筑</h2><h3>桥孔</h3><table><tr><td>三孔</table>")
    assert (article.subject.name, article.tables[0].headings) == ("青石桥", ("建筑", "桥孔"))
