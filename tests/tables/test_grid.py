import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import grid

from kgaug.errors import LimitError
from kgaug.tables import Cell
from kgaug.tables.grid import build_grid
from kgaug.tables.html import parse_html
from kgaug.tables.items import items
from kgaug.tables.wikitext import to_html
from kgaug.values import Header, Number, Text


def test_a_rowspan_keeps_its_column_past_a_short_row():
    assert grid("<table><tr><td>甲<td>乙<td rowspan=2>丙<tr><td>丁</table>") == [["甲", "乙", "丙"], ["丁", "", "丙"]]


def test_a_rowspan_ends_with_its_row_group():
    html = "<table><thead><tr><th rowspan=3>甲<th>乙</thead><tbody><tr><td>1<td>2</table>"
    assert grid(html) == [["甲", "乙"], ["1", "2"]]


def test_a_malformed_span_is_read_as_a_browser_reads_it():
    html = '<table><tr><td>甲<td colspan="2;">停办<tr><td>乙<td>1<td>2</table>'
    assert grid(html) == [["甲", "停办", "停办"], ["乙", "1", "2"]]


def test_codes_and_lists_are_not_taken_for_numbers():
    _, (code, sessions) = parse_html("<table><tr><th>区号<th>届次<tr><td>0571<td>3,5</table>").tables[0].grid
    assert [item.value for item in items(code, Header("区号"))] == [Text("0571")]
    assert not any(isinstance(item.value, Number) and item.value.amount == 35 for item in items(sessions, Header()))


def test_each_value_of_a_cell_keeps_its_own_link():
    html = '<table><tr><td><a href="/item/a">林一舟</a><br><a href="/item/b">周小禾</a></table>'
    cell = parse_html(html, "https://baike.example.org/item/c").tables[0].grid[0][0]
    assert [(item.name, item.target.id) for item in items(cell, Header())] == [
        ("林一舟", "item/a"),
        ("周小禾", "item/b"),
    ]


def test_hidden_text_and_footnote_marks_are_left_out():
    assert grid('<table><tr><td><span style="display:none">0042</span>42<sup>[3]</sup></table>') == [["42"]]


def test_a_style_that_each_cell_leaves_open_does_no_harm():
    assert len(grid("<table>" + "".join(f"<tr><td><font size={size}>a" for size in range(600)))) == 600


def test_a_terminal_s_colour_codes_are_left_out():
    assert grid("<table><tr><td>\x1b[32m青石\x1b[0m</table>") == [["青石"]]


def test_a_raised_figure_is_not_glued_to_its_base():
    assert grid("<table><tr><td>10<sup>2</sup></table>") == [["10²"]]


def test_an_unfinished_wikitext_table_keeps_its_cells():
    assert [row for row in grid(to_html("{|\n! 站名\n| 青石桥\n|-")) if any(row)] == [["站名", "青石桥"]]


def test_nested_tables_are_counted_in_document_order_and_read_apart():
    outer, inner = parse_html("<table><tr><th>分馆<td>两处<table><tr><td>东馆</table></table>").tables
    assert (outer.texts, inner.texts, inner.index, inner.caption) == ([["分馆", "两处"]], [["东馆"]], 1, "分馆")


@pytest.mark.parametrize(
    ("html", "limit"),
    [
        ("<table>" + "<tr><td colspan=1000>x" * 1100, "cells"),
        ("<table><tr>" + "<td colspan=1000>x" * 3, "columns"),
        ("<table><tr><td>" * 40, "tables inside"),
        ("<div>" * 6000, "elements inside"),
        ("".join(f"<font size={size}>a<p>" for size in range(2000)), "never closed"),
    ],
    ids=["cells", "columns", "tables", "elements", "styles"],
)
def test_a_page_past_a_limit_is_refused_by_name(html, limit):
    with pytest.raises(LimitError, match=limit):
        parse_html(html)


@given(st.lists(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 4)), max_size=5), max_size=6))
def test_any_spans_give_a_rectangle_that_holds_every_cell(spans):
    rows = [[(Cell(0, 0, f"{r}.{c}"), *span) for c, span in enumerate(row)] for r, row in enumerate(spans)]
    built = build_grid([rows])
    assert len(built) == len(rows)
    assert len({len(row) for row in built}) <= 1
    for number, row in enumerate(built):
        assert [(cell.row, cell.column) for cell in row] == [(number, column) for column in range(len(row))]
        own = [text for text in dict.fromkeys(cell.text for cell in row) if text.startswith(f"{number}.")]
        assert own == [cell.text for cell, _, _ in rows[number]]
