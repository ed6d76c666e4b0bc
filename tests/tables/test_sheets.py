import datetime
import io

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from kgaug.errors import InputError
from kgaug.tables.sheets import parse_delimited
from kgaug.tables.workbooks import parse_xls, parse_xlsx

DAY = datetime.datetime(2010, 11, 5)
FORMATS = [
    (12, r"0\%", "12%"),
    (0.125, "0.0%", "12.5%"),
    (2 / 3, "0.00", "0.67"),
    (571, "0000", "0571"),
    (42, '0"万人"', "42万人"),
    (4215000000, "#,##0,,", "4,215"),
    (425000, '0!.0,"万"', "42.5万"),
    (1234.5, "[$€-407]#,##0.00", "€1,234.50"),
    (-1234, "#,##0;(#,##0)", "-1,234"),
    (-5, "0;[Red]0", "-5"),
    (-0.021, "▲0.0%;▼0.0%", "-2.1%"),
    (0.5, "#.##", "0.5"),
    (13800138000123, "General", "13800138000123"),
    (7, ";;;", ""),
    ("东岭", '@"乡"', "东岭乡"),
    (DAY, "m/d/yy", "2010-11-05"),
    (DAY, 'yyyy"年"m"月"', "2010年11月"),
    (DAY, "mmm-yy", "November 2010"),
    (DAY, 'm"月"d"日"', "11月5日"),
    (DAY.replace(hour=9), "yyyy-mm-dd", "2010-11-05"),
    (DAY.replace(hour=9), "yyyy-mm-dd h:mm", "2010-11-05 09:00"),
]


def xlsx(*rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(buffer := io.BytesIO())
    return [table.texts for table in parse_xlsx(buffer.getvalue())]


def xls(write):
    book = xlwt.Workbook()
    write(book.add_sheet("Sheet1"))
    book.save(buffer := io.BytesIO())
    return [table.texts for table in parse_xls(buffer.getvalue())]


def csv(*lines):
    return parse_delimited("\n".join(lines), ",")


@pytest.mark.parametrize(("value", "code", "shown"), FORMATS)
def test_a_value_is_read_as_its_format_displays_it(value, code, shown):
    assert xlsx([value], change=lambda sheet: setattr(sheet["A1"], "number_format", code)) == [[[shown]]]
    assert xls(lambda sheet: sheet.write(0, 0, value, xlwt.easyxf(num_format_str=code))) == [[[shown]]]


@pytest.mark.parametrize(("number", "shown"), [(31, "1998-05-12"), (57, "1998年5月")])
def test_a_date_in_a_built_in_chinese_format_is_a_date(number, shown):
    def style(sheet):
        sheet["A1"].number_format = "0"
        sheet["A1"]._style.numFmtId = number

    assert xlsx([35927], change=style) == [[[shown]]]


def test_what_is_hidden_or_struck_out_keeps_its_place_but_is_not_read():
    def change(sheet):
        sheet.row_dimensions[2].hidden = True
        sheet.column_dimensions.group("B", "C", hidden=True)
        sheet["A3"].font = Font(strike=True)
        sheet["D3"] = CellRichText(
            TextBlock(InlineFont(strike=True), "12"), "16", TextBlock(InlineFont(vertAlign="superscript"), "a")
        )

    assert xlsx([*"abcd"], [*"efgh"], [*"ijkl"], change=change) == [[["a", "", "", "d"], [""] * 4, ["", "", "", "16"]]]


def test_an_old_workbook_is_read_in_the_same_way():
    def write(sheet):
        sheet.write_merge(0, 0, 0, 1, "甲")
        sheet.write(1, 0, "乙", xlwt.easyxf("font: struck_out on"))
        sheet.write_rich_text(1, 1, [("12", xlwt.easyfont("struck_out on")), ("16", xlwt.easyfont(""))])
        sheet.write(2, 0, "丙")
        sheet.row(2).hidden = True

    assert xls(write) == [[["甲", "甲"], ["", "16"], ["", ""]]]


def test_a_styled_empty_cell_far_away_does_no_harm():
    assert xlsx(["a", "b"], change=lambda sheet: setattr(sheet["XFD1048576"], "font", Font(b=True))) == [[["a", "b"]]]


def test_a_formula_that_was_never_calculated_is_an_error_that_names_its_cell():
    with pytest.raises(InputError, match="Sheet!B1 has never been calculated"):
        xlsx([2, "=A1*2"])


PEAKS = ["山峰,海拔,所在地", "望云峰,1820,东岭", "笔架山,1460,石门"]
RIVERS = ["河流,长度,发源地", "清溪河,46,北山", "白沙河,31,南浦"]


def test_tables_side_by_side_are_read_apart_and_keep_their_places():
    left, right = csv(*(f"{a},,{b}" for a, b in zip(PEAKS, RIVERS, strict=True)))
    assert (left.texts[1], right.texts[1]) == (["望云峰", "1820", "东岭", ""], ["", "", "", "", "清溪河", "46", "北山"])


def test_a_table_under_a_gap_has_its_own_title_and_header():
    upper, lower = csv(*PEAKS, "", "注：据县志", "", "主要河流", *RIVERS)
    assert [row[0] for row in upper.texts] == ["山峰", "望云峰", "笔架山", "", "注：据县志", ""]
    assert [row[0] for row in lower.texts] == [""] * 6 + ["主要河流", "河流", "清溪河", "白沙河"]


@pytest.mark.parametrize(
    "lines",
    [
        ["山峰,海拔", "望云峰,1820", "笔架山,1460", "", "湖泊,蓄水量", "镜湖,46", "碧湖,3"],
        ["Peak,Height", "Elm Peak,1820", "Oak Hill,1460", "", "River,Mouth", "Ash,East Bay", "Yew,North Sea"],
        ["山峰,海拔,,编号,河流", "望云峰,1820,,1,清溪河", "笔架山,1460,,2,白沙河"],
        ["山峰,海拔,,年份,游客", "望云峰,1820,,2019,46", "笔架山,1460,,2020,31", "鹰嘴岩,1210,,,"],
    ],
    ids=["label over figures", "names under figures", "numbered", "shorter"],
)
def test_a_second_table_is_told_by_its_shape(lines):
    assert len(csv(*lines)) == 2


@pytest.mark.parametrize(
    "lines",
    [
        [*PEAKS, "", "鹰嘴岩,1210,南浦", "卧牛岭,980,北山"],
        [*PEAKS, "", "南部", "鹰嘴岩,1210,南浦", "卧牛岭,980,北山"],
        [*PEAKS, "", "鹰嘴岩,尚在测量,南浦", "卧牛岭,980,北山"],
        [PEAKS[0], "", *PEAKS[1:]],
        ["名称,青石桥", "长度,120", "跨度,30", "", "设计者,林一舟", "所在地,东岭"],
        ["姓名,职务", "林一舟,馆长", "周小禾,副馆长", "", "沈望舒,会计", "顾南乔,出纳"],
        ["山峰,海拔,,所在地,级别", "望云峰,1820,,东岭,省级", "笔架山,1460,,石门,县级"],
        ["山峰,所在地,,2019,2020", "望云峰,东岭,,3,4", "笔架山,石门,,5,6"],
    ],
    ids=["gap", "group", "odd record", "gap under header", "form", "names", "spacer", "spacer before figures"],
)
def test_a_gap_inside_one_table_does_not_divide_it(lines):
    assert len(csv(*lines)) == 1


@pytest.mark.parametrize("line", ["# Exported: 2023-04-18", "# made by Elm, 2023", "导出时间：2023-04-18,,"])
def test_a_comment_or_an_export_date_is_left_out(line):
    assert csv(line, *PEAKS)[0].texts[:2] == [["", "", ""], PEAKS[0].split(",")]


def test_a_header_may_start_with_a_number_sign():
    assert csv("#,名称", "1,望云峰")[0].texts[0] == ["#", "名称"]
