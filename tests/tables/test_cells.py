import pytest
from support import grid, table

from kgaug.extract.literals import datum
from kgaug.sources.sites import Markup
from kgaug.tables import Cell
from kgaug.tables.html import parse_html
from kgaug.tables.items import items
from kgaug.tables.units import StatedUnits
from kgaug.values import read_header


def text(html, after=""):
    return grid(f"<table><tr><td>{html}</table>{after}")[0][0]


def literals(header, cell):
    header = read_header(header)
    return [datum(item, header).lexical for item in items(Cell(0, 0, cell), header)]


@pytest.mark.parametrize(
    "html",
    [
        "<strike>12</strike>16",
        "<del>12</del> 16",
        "16<s>12</s>",
        '<span style="text-decoration: line-through">12</span>16',
    ],
)
def test_struck_text_is_left_out(html):
    assert text(html) == "16"


def test_a_struck_row_keeps_its_place_but_says_nothing():
    assert grid('<table><tr style="text-decoration:line-through"><td>甲<td>1<tr><td>乙<td>2</table>') == [
        ["", ""],
        ["乙", "2"],
    ]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("1820<sup>a</sup>", "1820"),
        ("1820<sup>2</sup>", "1820"),
        ("9.5<sup>1,2</sup>", "9.5"),
        ("46<sup>注1</sup>", "46"),
        ('46<a href="#n"><sup>3</sup></a>', "46"),
        ("镜湖<sup>2</sup>", "镜湖"),
        ("Alderby<sup>4</sup>", "Alderby"),
        ("5平方公里<sup>2</sup>", "5平方公里"),
        ("5 km<sup>1</sup>", "5 km"),
        ("5 km<sup>2</sup>", "5 km²"),
        ("5 km\n <sup>2</sup>", "5 km ²"),
        ("3×10<sup>8</sup>", "3×10⁸"),
        ("2<sup>32</sup>", "2³²"),
        ("10<sup>2.5</sup>", "10^2.5"),
        ("Ca<sup>2+</sup>", "Ca²⁺"),
        ("<sup>14</sup>C", "¹⁴C"),
        ("21<sup>st</sup>", "21st"),
        ("36<sup>m</sup>", "36ᵐ"),
        ("101<sub>2</sub>", "101₂"),
        ("H<sub>2</sub>O", "H2O"),
    ],
)
def test_a_footnote_mark_goes_and_a_power_stays(html, shown):
    assert text(html) == shown


def test_a_mark_that_the_page_explains_is_no_power():
    assert text("18<sup>2</sup>", "<p><sup>1</sup> 丰水期。<sup>2</sup> 含湿地。</p>") == "18"


@pytest.mark.parametrize("mark", ["〃", "″", '"', "同上", "同前", "（同上）", "Ditto", "do."])
def test_a_ditto_mark_repeats_the_cell_above(mark):
    assert [row[1] for row in grid(table("名称|地点", "甲|东岭", f"乙|{mark}", f"丙|{mark}"))[1:]] == ["东岭"] * 3


def test_a_ditto_mark_repeats_no_header():
    assert grid(table("名称|地点|旧址", "甲|〃|西河", "乙|东岭|同左"))[1:] == [
        ["甲", "", "西河"],
        ["乙", "东岭", "东岭"],
    ]


def test_words_that_only_stand_for_a_link_are_no_value():
    assert text('<a href="https://example.org/1">詳情</a>') == text('<a href="/d.csv">data</a>') == ""
    assert text('Elm (<a href="/d.csv">data</a>)') == "Elm (data)"
    assert text('<a href="https://example.org/">Official website</a>') == "https://example.org/"
    assert grid('<table class="wikitable"><tr><td><a href="/wiki/Link_(knight)">Link</a></table>') == [["Link"]]


@pytest.mark.parametrize(
    ("header", "cell", "literal"),
    [
        ("人口增长率", "▼2.1%", "-2.1%"),
        ("同比", "2.1%↓", "-2.1%"),
        ("同比（%）", "下降2.1", "-2.1%"),
        ("Change", "↓ 3", "-3"),
        ("涨跌", "▲0.8%", "0.8%"),
        ("跌幅", "▼2.1%", "2.1%"),
        ("营业额", "▼ 9.2亿美元（2018年）", "9.2亿美元"),
        ("净利润", "▼1.2亿元", "▼1.2亿元"),
        ("Net income", "△1,234", "△1,234"),
        ("失业率", "▼2.1%", "▼2.1%"),
        ("GDP growth", "▼ 2.1% (2019)", "▼ 2.1%"),
        ("成员", "▲林一舟", "林一舟"),
    ],
)
def test_an_arrow_is_the_sign_of_a_change_and_the_trend_of_a_level(header, cell, literal):
    assert literals(header, cell) == [literal]


@pytest.mark.parametrize(
    ("header", "cell", "literal"),
    [
        ("出生年份（公元前）", "770", "-0769"),
        ("年份（前）", "770", "-0769"),
        ("Founded (BC)", "753", "-0752"),
        ("在位（西元前）", "770-720", "公元前770年-公元前720年"),
        ("出生", "770年（公元前）", "-0769"),
        ("出生年份（公元前）", "前770年", "-0769"),
        ("日期（民國）", "102/08/01", "2013-08-01"),
        ("立案年份（民國）", "57", "1968"),
        ("立案年份（民國）", "1968年", "1968"),
        ("出生日期（農曆）", "1901年3月12日", "农历1901年3月12日"),
        ("阴历生日", "1901-03-12", "阴历1901-03-12"),
        ("出生", "1901年3月12日（旧历）", "旧历1901年3月12日"),
        ("Born", "5 November 1871 (O.S.)", "5 November 1871 O.S."),
        ("Year (AH)", "1204", "1204 AH"),
        ("出生", "1901年3月12日（农历正月廿二）", "1901-03-12"),
        ("民国时期人口", "57", "57"),
        ("Population of BC", "770", "770"),
    ],
)
def test_a_date_is_in_the_era_or_calendar_that_its_header_or_note_names(header, cell, literal):
    assert literals(header, cell) == [literal]


@pytest.mark.parametrize(
    ("header", "cell", "literal"),
    [
        ("人口（万人）", "2", "20000"),
        ("人口（万人）", "115万", "1150000"),
        ("人口（万人）", "5以上", "5万人以上"),
        ("Population ('000)", "52", "52000"),
        ("Population", "4.5m", "4500000"),
        ("转会费（万欧元）", "150万", "150万欧元"),
        ("Budget (US$ million)", "4.5", "4.5 million US$"),
        ("Budget (US$ million)", "$4.5", "$4.5 million US$"),
        ("海拔（米）", "1800-1900", "1800-1900米"),
        ("尺寸(mm)", "40×60", "40×60 mm"),
        ("时间（分钟）", "1200", "1200分钟"),
        ("海拔 米", "1820¹", "1820米"),
        ("产值（10亿美元）", "1.2[3]", "1.2十亿美元"),
        ("海拔（米）", "1820①", "1820米"),
    ],
)
def test_a_literal_means_the_same_without_its_header(header, cell, literal):
    assert literals(header, cell) == [literal]


ROWS = ("乡镇|人口|面积|排名|成立年份", "东岭|2|31|1|1958")


def units(html):
    read = parse_html(html).tables[0]
    return [StatedUnits(read).apply(read_header(name)).unit for name in ROWS[0].split("|")[1:]]


@pytest.mark.parametrize(
    "html",
    [
        "<p>单位：万人</p>" + table(*ROWS),
        "<p>下表列出各乡镇，單位為萬人。</p>" + table(*ROWS),
        "<h2>各乡镇人口（万人）</h2>" + table(*ROWS),
        table(*ROWS, caption="各乡镇（单位：万人）"),
        table("单位：万人||||", *ROWS),
        table(*ROWS, "注：人口以万人计。||||"),
        table(*ROWS) + "<p>注：单位为万人。</p>",
    ],
    ids=["line", "sentence", "heading", "caption", "title row", "note row", "note"],
)
def test_a_stated_unit_goes_to_the_columns_that_it_fits(html):
    assert units(html) == ["万人", "", "", ""]


@pytest.mark.parametrize("statement", ["单位：万人、公顷", "单位：人口为万人，面积为公顷"])
def test_several_stated_units_each_find_their_column(statement):
    assert units(table(*ROWS, caption=statement)) == ["万人", "公顷", "", ""]


@pytest.mark.parametrize("lead", ["主办单位：青石县政府", "该县人口众多（万人）且在增长。", "Plan (m)"])
def test_other_text_states_no_unit(lead):
    assert units(f"<p>{lead}</p>" + table(*ROWS)) == ["", "", "", ""]


@pytest.mark.parametrize("caption", ["Sales (in millions of US dollars)", "All figures are in $ million."])
def test_a_scale_is_stated_in_english(caption):
    stated = StatedUnits(parse_html(table("Firm|2019|Rank", "Elm|4|1", caption=caption)).tables[0])
    assert stated.apply(read_header("2019")).unit.startswith("million ")
    assert not stated.apply(read_header("Rank")).unit


def test_a_row_or_a_column_of_units_serves_the_cells_in_line_with_it():
    by_row = parse_html(table("乡镇|人口|面积", "|（万人）|km²", "东岭|2|31")).tables[0]
    by_column = parse_html(table("项目|单位|数值", "长度|米|2", "重量|吨|31")).tables[0]
    assert [StatedUnits(by_row).apply(read_header("x"), cell).unit for cell in by_row.grid[2]] == ["", "万人", "km²"]
    assert [StatedUnits(by_column).apply(read_header("x"), row[2]).unit for row in by_column.grid[1:]] == ["米", "吨"]


def test_a_calendar_stated_for_the_table_goes_to_its_dates():
    stated = StatedUnits(parse_html("<p>以下日期均为农历。</p>" + table(*ROWS)).tables[0])
    assert [stated.apply(read_header(name)).note for name in ("出生日期", "人口")] == ["农历", ""]


def test_a_selector_sees_what_stands_around_a_table_or_a_paragraph():
    html = "<main><del><p>Old note</p></del><table><tr><td>12<i>edit</i></td></tr></table></main>"
    [table] = parse_html(html, sites=[Markup(noise="main i")]).tables
    assert table.texts == [["12"]]
    [struck] = parse_html("<s><p>Old note</p><table><tr><td>12</td></tr></table></s>").tables
    assert (table.lead, struck.lead) == ("", "")


@pytest.mark.parametrize(("header", "written"), [("Year (BC)", "221 BC"), ("年份（公元前）", "公元前221年")])
def test_a_negative_year_is_written_in_its_headers_language(header, written):
    assert [item.text for item in items(Cell(0, 0, "-221"), read_header(header))] == [written]
