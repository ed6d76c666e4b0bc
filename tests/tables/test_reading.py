import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import reading, records, table

from kgaug.tables import Library, Table, read
from kgaug.tables.grid import grid_of
from kgaug.tables.library import Schema, grow

TOWNS = ("名称|面积|人口", "青石镇|12|3400", "白沙镇|31|5200")
CLEAN = [{"名称": "青石镇", "面积": "12", "人口": "3400"}, {"名称": "白沙镇", "面积": "31", "人口": "5200"}]


def rows(*lines):
    return "<table>" + "".join(f"<tr>{line}" for line in lines) + "</table>"


@pytest.mark.parametrize(
    ("kind", "html"),
    [
        ("relational", table(*TOWNS)),
        ("key-value", table("导演|林一舟", "编剧|周小禾", "摄影|陈远帆", "剪辑|许青", header=False)),
        ("enumeration", table("青石中学|白沙中学|东湖中学", "南岭中学|北川中学|西河中学", header=False)),
        ("matrix", table("年份|总量（亿元）|增速（%）", "2018年|126|7.8", "2017年|116|7.9", "2016年|102|9.1")),
        ("layout", table('<img src="a.jpg">|<img src="b.jpg">', header=False)),
        ("layout", '<table class="navbox wikitable"><tr><th>县<td>青石县<td>白沙县</table>'),
    ],
    ids=lambda value: value[:12],
)
def test_each_kind_is_recognised(kind, html):
    assert reading(html).kind == kind


@pytest.mark.parametrize(
    "html",
    [
        table(*TOWNS, header=False),
        table("青石县各镇||", "||", *TOWNS, header=False),
        table(*TOWNS[:2], TOWNS[0], TOWNS[2]),
        table(*TOWNS, "合计|43|8600"),
        table(*TOWNS).replace("</table>", "<tr><td colspan=3>资料来源：县志</table>"),
        table("序号|名称|图片|面积|人口", '1|青石镇|<img src="a">|12|3400', '2|白沙镇|<img src="b">|31|5200'),
        table("名称|面积|人口|名称|面积|人口", "青石镇|12|3400|白沙镇|31|5200"),
        table("名称|青石镇|白沙镇", "面积|12|31", "人口|3400|5200", header=False),
    ],
    ids=["td", "title", "repeated header", "total", "source note", "idle columns", "side by side", "transposed"],
)
def test_trimmings_and_layout_do_not_change_the_records(html):
    assert records(html, "relational") == CLEAN


def test_stacked_headers_join_and_keep_their_units():
    html = rows(
        "<th rowspan=2>名称<th colspan=2>人口",
        "<th>城镇（万人）<th>乡村（万人）",
        "<td>青石县<td>12<td>30",
        "<td>白沙县<td>9<td>8",
    )
    assert records(html, "relational")[0] == {"名称": "青石县", "人口城镇 (万人)": "12", "人口乡村 (万人)": "30"}


def test_a_table_without_a_header_keeps_its_first_row():
    assert records(table("青石塔|唐|1961年", "白沙桥|宋|1988年", header=False), "relational")[0] == [
        "青石塔",
        "唐",
        "1961年",
    ]


def test_section_rows_group_the_records_below_them():
    html = rows("<th>名称<th>面积", "<td colspan=2>镇", "<td>青石镇<td>12", "<td colspan=2>乡", "<td>白沙乡<td>31")
    assert [record.group.text for record in reading(html, "relational").frames[0].records] == ["镇", "乡"]


def test_a_four_column_key_value_table_gives_two_pairs_a_row():
    html = rows("<th>导演<td>林一舟<th>编剧<td>周小禾", "<th>摄影<td>陈远帆<th>剪辑<td>许青")
    assert records(html) == [["导演", "林一舟"], ["编剧", "周小禾"], ["摄影", "陈远帆"], ["剪辑", "许青"]]


def test_keys_and_values_may_share_a_cell():
    assert records(table("导演：林一舟|编剧：周小禾", header=False), "key-value") == [
        ["导演", "林一舟"],
        ["编剧", "周小禾"],
    ]


def test_a_column_of_labels_groups_an_enumeration():
    html = rows("<th rowspan=2>国道<td>青白线<td>青东线", "<td>青南线<td>", "<th>省道<td>白东线<td>白南线")
    found = reading(html, "enumeration").frames[0].records
    assert [(each.group.text, each.cells[0].text) for each in found][2:4] == [("国道", "青南线"), ("省道", "白东线")]


def test_fields_in_a_cell_become_columns():
    html = table("片名|制作团队", "青石桥|导演：林一舟<br>编剧：周小禾", "白沙河|导演：陈远帆<br>编剧：许青")
    assert records(html)[1] == {"片名": "白沙河", "导演": "陈远帆", "编剧": "许青"}


def test_a_name_that_opens_a_description_becomes_the_key():
    html = table(
        "青石塔：位于县城东门之外，始建于唐代，历代多次修缮。",
        "白沙桥：横跨白沙河两岸，始建于宋代，至今仍可通行。",
        header=False,
    )
    frame = reading(html, "relational").frames[0]
    assert [cell.text for cell in frame.column(frame.key)] == ["青石塔", "白沙桥"]


@pytest.mark.parametrize(
    ("lines", "key"),
    [
        (("国家|城市|结好时间", "日本|奈良|1974年", "日本|京都|1974年", "法国|波城|1986年"), "城市"),
        (("角色|演员", "船夫|林一舟", "掌柜|周小禾"), "演员"),
        (("时间|颁奖典礼|奖项", "2008年|青石电影节|最佳导演奖", "2009年|白沙电影节|最佳编剧奖"), "奖项"),
    ],
)
def test_the_key_is_what_the_rows_are_about(lines, key):
    frame = reading(table(*lines), "relational").frames[0]
    assert frame.headers[frame.key].name == key


def test_the_library_grows_round_by_round_on_the_tables_that_it_recognises():
    schemas = [
        Schema(("桥长", "跨径", "桥型"), ()),
        Schema(("名称", "地址", "桥长", "跨径"), ()),
        Schema(("甲", "乙"), ()),
    ]
    assert grow(Library(), schemas) == {"桥长", "跨径", "桥型"}


TEXTS = st.sampled_from(
    ["", "名称", "合计", "注：无", "2018年", "12", "林一舟、周小禾", "导演：许青", "1.", "-", "(", "单位"]
)


@given(
    st.lists(st.lists(TEXTS, max_size=6), max_size=6),
    st.sampled_from([None, "relational", "key-value", "enumeration", "matrix"]),
)
def test_any_grid_reads_as_frames_whose_records_fit_their_headers(texts, kind):
    found = read(Table(0, grid_of(texts), plain=True), Library(), kind)
    assert 0 < found.probability <= 1
    for frame in found.frames:
        assert {len(record.cells) for record in frame.records} == {len(frame.headers)}
        assert frame.key is None or frame.key < len(frame.headers)


def test_keys_under_an_empty_corner_make_a_matrix():
    found = reading(table("|最低配置|推荐配置", "内存|4G|8G", "显存|1G|4G"), "key-value")
    assert (found.kind, [header.name for header in found.frames[0].headers]) == ("matrix", ["", "最低配置", "推荐配置"])


def test_two_columns_are_no_key_value_table_if_the_second_is_headed_as_an_attribute():
    found = reading(table("专业名录|所属学院", "化学|化学系", "历史、哲学|人文学院", "音乐|艺术学院", "体育|教育学院"))
    assert found.kind == "relational"
