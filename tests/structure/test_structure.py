import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import reading, records, table

from kgaug.interpret import Knowledge, Pin, read
from kgaug.structure import Structure
from kgaug.tables import Library, Table
from kgaug.tables.grid import grid_of
from kgaug.tables.library import Schema, grow

TOWNS = ("名称|面积|人口", "青石镇|12|3400", "白沙镇|31|5200")
CLEAN = [{"名称": "青石镇", "面积": "12", "人口": "3400"}, {"名称": "白沙镇", "面积": "31", "人口": "5200"}]


def rows(*lines):
    return "<table>" + "".join(f"<tr>{line}" for line in lines) + "</table>"


def pinned(shape, **parts):
    return Pin(Structure(shape, **parts))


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
        table("名称|面积|人口|名称|面积|人口", "青石镇|12|3400|白沙镇|31|5200"),
        table("名称|青石镇|白沙镇", "面积|12|31", "人口|3400|5200", header=False),
    ],
    ids=["td", "title", "repeated header", "total", "source note", "side by side", "transposed"],
)
def test_trimmings_and_layout_do_not_change_the_records(html):
    assert records(html) == CLEAN


def test_stacked_headers_join_and_keep_their_units():
    html = rows(
        "<th rowspan=2>名称<th colspan=2>人口",
        "<th>城镇（万人）<th>乡村（万人）",
        "<td>青石县<td>12<td>30",
        "<td>白沙县<td>9<td>8",
    )
    assert records(html)[0] == {"名称": "青石县", "人口城镇 (万人)": "12", "人口乡村 (万人)": "30"}


def test_a_table_without_a_header_keeps_its_first_row():
    html = table("青石塔|唐|1961年", "白沙桥|宋|1988年", "东湖寺|明|1996年", header=False)
    assert records(html)[0] == ["青石塔", "唐", "1961年"]


def test_section_rows_group_the_records_below_them():
    html = rows("<th>名称<th>面积", "<td colspan=2>镇", "<td>青石镇<td>12", "<td colspan=2>乡", "<td>白沙乡<td>31")
    assert [record.group.text for record in reading(html).frames[0].records] == ["镇", "乡"]


def test_a_row_may_hold_several_pairs():
    html = rows("<th>导演<td>林一舟<th>编剧<td>周小禾", "<th>摄影<td>陈远帆<th>剪辑<td>许青")
    assert records(html) == [["导演", "林一舟"], ["编剧", "周小禾"], ["摄影", "陈远帆"], ["剪辑", "许青"]]


def test_a_unit_between_key_and_value_joins_the_key():
    html = table("翼展|米|31", "空重|千克|9800", "航程|千米|2100", "升限|米|9000", header=False)
    assert records(html)[:2] == [["翼展（米）", "31"], ["空重（千克）", "9800"]]


def test_keys_and_values_may_share_a_cell():
    html = table("导演：林一舟|编剧：周小禾", "摄影：陈远帆|剪辑：<br>许青", header=False)
    assert records(html) == [["导演", "林一舟"], ["编剧", "周小禾"], ["摄影", "陈远帆"], ["剪辑", "许青"]]


def test_each_section_of_a_specification_is_a_region():
    html = rows(
        "<th colspan=2>机身", "<td>长度<td>4米", "<th colspan=2>发动机", "<td>排量<td>2升", "<td>功率<td>90千瓦"
    )
    frames = reading(html, pinned("pairs", groups=(0, 2), cells="KV")).frames
    assert [(frame.records[0].group.text, len(frame.records)) for frame in frames] == [("机身", 1), ("发动机", 2)]


def test_a_column_of_labels_parts_a_list():
    html = rows("<th rowspan=2>国道<td>青白线<td>青东线", "<td>青南线<td>", "<th>省道<td>白东线<td>白南线")
    sizes = {frame.records[0].group.text: len(frame.records) for frame in reading(html).frames}
    assert sizes == {"国道": 3, "省道": 2}


def test_two_lists_side_by_side_are_two_regions():
    html = table("河流|长度|山峰|海拔", "青溪|31|白顶|900", "沙河|18||")
    first, second = reading(html, pinned("rows", headers=(0,), cuts=(2,))).frames
    assert ([len(first.records), len(second.records)], second.places, second.start) == ([2, 1], (2, 3), (0, 2))


def test_each_decision_has_a_probability():
    structure = reading(table(*TOWNS, header=False)).structure
    assert 0.5 < structure.probability < 1
    assert 0.5 < structure.certainty(0, 0) <= 1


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
ROWS = st.lists(st.integers(0, 7), max_size=2).map(tuple)
STRUCTURES = st.builds(
    Structure,
    st.sampled_from(["none", "rows", "columns", "pairs", "list"]),
    titles=ROWS,
    headers=ROWS,
    groups=ROWS,
    notes=ROWS,
    cuts=ROWS,
    stub=st.integers(0, 7),
    cells=st.text("KVUGFQX", max_size=7),
    cells_by_row=st.just({}),
    probability=st.just(1.0),
    certainties=st.just({}),
)
KNOWLEDGE = Knowledge()


@given(st.lists(st.lists(TEXTS, max_size=6), max_size=6), st.none() | STRUCTURES)
def test_any_grid_under_any_structure_gives_regions_whose_records_fit_their_headers(texts, structure):
    table_reading = read(Table(0, grid_of(texts), plain=True), KNOWLEDGE, Pin(structure))
    assert 0 < table_reading.probability <= 1
    for frame, meaning in zip(table_reading.frames, table_reading.interpretations, strict=True):
        assert {len(record.cells) for record in frame.records} == {len(frame.headers)}
        assert frame.key is None or frame.key < len(frame.headers)
        assert all(0 <= probability <= 1 for probability in meaning.probabilities.values())
