import json

import pytest
from support import records

from kgaug.errors import InputError
from kgaug.sources.sites import read_site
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
    assert records(to_html(wikitext)) == [["opened", "4 March 1921"], ["owner", "Stone County"]]


def test_any_other_site_gives_its_title_and_its_headings():
    article = parse_html("<title>青石桥_互动百科</title><h2>建筑</h2><h3>桥孔</h3><table><tr><td>三孔</table>")
    assert (article.subject.name, article.tables[0].headings) == ("青石桥", ("建筑", "桥孔"))


def targets(html, url=""):
    table = parse_html(html, url).tables[0]
    return [anchor.target.key for row in table.grid for cell in row for anchor in cell.anchors]


def test_a_baike_link_with_the_id_zero_goes_by_its_title():
    links = (
        '<a href="/item/白沙/0?fromModule=x">白沙</a><a href="/item/东岭/0">东岭</a><a href="/item/西河/70">西河</a>'
    )
    assert targets(f"{BAIKE}<table><tr><td>{links}</table>") == [
        "baike.baidu.com/title/白沙",
        "baike.baidu.com/title/东岭",
        "baike.baidu.com/70",
    ]


def test_an_old_baike_page_has_its_id_in_the_link_to_its_history():
    assert (
        parse_html(BAIKE + '<a href="/historylist/青石桥/4021">历史版本</a>').subject.target.key
        == "baike.baidu.com/4021"
    )


@pytest.mark.parametrize("holder", ["", '<div class="basicInfo_q1 J-basic-info"><dl></dl></div>'])
def test_a_baike_infobox_is_read_from_the_data_of_its_script(holder):
    runs = [{"tag": "innerlink", "text": "白沙河", "lemmaId": 70}, {"tag": "ref", "index": 2, "data": {}}]
    card = {"left": [{"title": "跨越", "data": [{"text": runs}, {"text": [{"tag": "text", "text": "<东溪>"}]}]}]}
    html = f"{BAIKE}{holder}<script>window.PAGE_DATA= {json.dumps({'lemmaId': 4021, 'card': card})};</script>"
    article = parse_html(html)
    assert [(table.role, table.texts) for table in article.tables] == [("infobox", [["跨越", "白沙河\n<东溪>"]])]
    assert (article.subject.target.id, targets(html)) == ("4021", ["baike.baidu.com/70"])


def test_a_baike_infobox_is_read_on_a_phone():
    item = '<li class="basicInfo-hide"><div class="info-title">跨度</div><div class="info-content">12米</div></li>'
    assert records(f'{BAIKE}<div class="basicInfo"><ul>{item}</ul></div>') == [["跨度", "12米"]]


@pytest.mark.parametrize(("title", "prize"), [("青石电影节", "第3届青石电影节最佳导演"), ("其他奖项", "第3届最佳导演")])
def test_a_baike_award_takes_its_ceremony_from_the_title_above_it(title, prize):
    item = f'<li><span class="column">{("&nbsp;" * 3).join(["2016", "第3届", "最佳导演"])}</span>'
    html = f'{BAIKE}<table class="horizontal-module"><tr><td class="title-td">{title}<tr><td><ul>{item}</ul></table>'
    assert parse_html(html).tables[0].texts[1][1] == prize


def test_baike_lists_of_characters_and_of_kin_are_tables():
    part = '<div class="role-name"><i class="item-value">船夫</i></div><div class="role-actor">演员<i class="item-value">林一舟</i></div>'
    kin = '<li><a href="/item/周小禾/8"><img><div class="name">妻子<em>周小禾</em></div></a></li>'
    html = f'<ul><li class="roleIntroduction-item">{part}</li></ul><div class="star-info-block relations"><ul>{kin}</ul></div>'
    assert [table.texts for table in parse_html(BAIKE + html).tables] == [
        [["角色", "演员"], ["船夫", "林一舟"]],
        [["关系", "姓名"], ["妻子", "周小禾"]],
    ]


def test_hudong_has_an_infobox_clean_headings_and_furniture():
    def section(name):
        return f'<h2>{name}<span class="f18">/青石桥 </span><a class="bjbd" href="#">编辑</a></h2>'

    table = '<table><tr><td><a href="http://www.baike.com/wiki/白沙河&prd=x">白沙河</a></table>'
    article = parse_html(
        f'<title>青石桥[古桥]_互动百科</title><div id="datamodule">{table}</div>{section("桥孔")}{table}'
        f'<div class="nav-module"><h2>名桥</h2>{table}</div>{section("相关词条")}{table}'
    )
    assert [table.role for table in article.tables] == ["infobox", "", "furniture", "furniture"]
    assert article.tables[1].headings == ("桥孔",)
    assert article.tables[1].grid[0][0].anchors[0].target.key == "baike.com/title/白沙河"
    assert (article.subject.title, article.subject.target.key) == ("青石桥（古桥）", "baike.com/title/青石桥[古桥]")


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ('桥孔<a href="#">编辑</a>', "桥孔"),
        ('Arches [<a href="?s=1">edit</a>]', "Arches"),
        ('<a href="/e">编辑</a>', "编辑"),
    ],
)
def test_a_button_is_no_part_of_a_heading(heading, text):
    assert parse_html(f"<h2>{heading}</h2><table><tr><td>三</table>").tables[0].headings == (text,)


@pytest.mark.parametrize(
    "href",
    [
        "/Ida_Penn_(pilot)",
        "/w/Ida_Penn_(pilot)",
        "/index.php/Ida_Penn_(pilot)",
        "/index.php?title=Ida_Penn_(pilot)&action=edit&redlink=1",
        "./Ida_Penn_(pilot)?action=edit&redlink=1",
    ],
)
def test_a_wiki_link_has_its_target_under_any_path(href):
    html = f'<table class="wikitable"><tr><td><a href="{href}" title="Ida Penn (pilot)">Penn</a></table>'
    assert targets(html, "https://wiki.example.org/wiki/Pilots") == ["wiki.example.org/title/Ida Penn (pilot)"]


@pytest.mark.parametrize(
    ("url", "body"),
    [
        ("/wiki/Talk:Elm", ""),
        ("/wiki/User_talk:Ida", ""),
        ("/wiki/用户:小禾", ""),
        ("/wiki/Diskussion:Elm", "ns-1"),
        ("/index.php?title=Elm&action=history", ""),
        ("/index.php?title=Elm&diff=7", ""),
        ("/wiki/Elm", "ns-0 action-info"),
    ],
)
def test_a_wiki_page_that_is_no_article_has_no_subject_and_no_tables(url, body):
    html = f'<body class="{body}"><table class="wikitable"><tr><th>Rating<td>low</table>'
    article = parse_html(html, "https://wiki.example.org" + url)
    assert (article.subject.name, article.subject.target, article.tables) == ("", None, ())


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ({"twoway": [{"l": "zh-tw", "t": "雪梨"}, {"l": "zh-cn", "t": "悉尼"}]}, "悉尼港"),
        ({"disabled": {"t": "<b>于</b>"}}, "于港"),
        ({"add": True, "twoway": [{"l": "zh-cn", "t": "悉尼"}], "show": True}, "悉尼港"),
        ({"title": True, "twoway": [{"l": "zh-cn", "t": "悉尼"}]}, "港"),
        ([], "港"),
    ],
)
def test_parsoid_variants_show_one_text(rule, text):
    span = f"<span typeof='mw:LanguageVariant' data-mw-variant='{json.dumps(rule)}'></span>"
    assert parse_html(f"<table><tr><td>{span}港</table>").tables[0].texts == [[text]]


SITE = """
hosts = "pedia.example.org"
title = ".name"
articles = '/entry/(?P<id>\\d+)'
content = "#text"
infobox = ".card"
key = ".k"
value = ".v"
noise = ".tip"

[[modules]]
box = ".crew"
row = "li"
columns = { Name = "a", Post = "i" }
"""


def test_a_site_file_says_what_a_new_site_s_markup_means(tmp_path):
    (tmp_path / "site.toml").write_text(SITE)
    html = (
        '<h1>Pedia</h1><p class="name">Elm Bridge</p><table><tr><td>Log in</table>'
        '<div class="card"><p class="k">Length</p><p class="v">12 m<b class="tip">fix this</b></p></div>'
        '<div id="text"><ul class="crew"><li><a href="/entry/8">Ida Penn</a><i>keeper</i></ul></div>'
    )
    sites = [read_site(tmp_path / "site.toml")]
    article = parse_html(html, "https://m.pedia.example.org/entry/7", sites)
    assert (article.subject.name, article.subject.target.key) == ("Elm Bridge", "pedia.example.org/7")
    assert [(table.role, table.texts) for table in article.tables] == [
        ("furniture", [["Log in"]]),
        ("infobox", [["Length", "12 m"]]),
        ("", [["Name", "Post"], ["Ida Penn", "keeper"]]),
    ]
    assert article.tables[2].grid[1][0].anchors[0].target.key == "pedia.example.org/8"
    assert len(parse_html(html, "https://other.example.org/entry/7", sites).tables) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('titel = "h1"', "unknown field `titel`"),
        ('noise = "a[["', "not a CSS selector"),
        ("noise = 3", "noise"),
        ("articles = '/entry/(.*)'", "needs a group"),
        ("articles = '('", "bad regular expression"),
        ("title = ", "not a site file"),
    ],
)
def test_a_bad_site_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "site.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_site(tmp_path / "site.toml")


def test_namesakes_on_a_site_that_only_borrows_the_class_infobox_are_different_pages():
    html = '<title>张伟</title><table class="infobox"><tr><th>籍贯<td>青石</table>'
    keys = [parse_html(html, f"https://example.org/item/{number}").subject.target.key for number in (1, 2)]
    assert keys == ["example.org/item/1", "example.org/item/2"]
