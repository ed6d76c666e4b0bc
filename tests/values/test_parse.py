import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgaug.values import Date, Number, Range, Text, parse, same


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("2019年9月27日", (2019, 9, 27)),
        ("2019年9月", (2019, 9)),
        ("1986年", (1986,)),
        ("２０１９年９月", (2019, 9)),
        ("2007-9-1", (2007, 9, 1)),
        ("2013.12.12", (2013, 12, 12)),
        ("2016-12", (2016, 12)),
        ("2020-01-05 00:00:00", (2020, 1, 5)),
        ("二〇〇八年八月二十四日", (2008, 8, 24)),
        ("公元前206年", (-206,)),
        ("44 BC", (-44,)),
        ("March 3, 2010", (2010, 3, 3)),
        ("3rd March 2010", (2010, 3, 3)),
        ("03-Mar-2010", (2010, 3, 3)),
        ("Sept. 2010", (2010, 9)),
        ("25/12/2024", (2024, 12, 25)),
        ("12/25/2024", (2024, 12, 25)),
    ],
)
def test_a_date_keeps_its_precision(text, parts):
    assert parse(text).parts == parts


@pytest.mark.parametrize(
    ("text", "amount", "unit", "bound"),
    [
        ("1,200万", "12000000", "", ""),
        ("1.23456万", "12345.6", "", ""),
        ("3亿5000万", "350000000", "", ""),
        ("1.2万亿元", "1200000000000", "CNY", ""),
        ("１２３．５", "123.5", "", ""),
        ("-3.5", "-3.5", "", ""),
        ("5千米", "5000", "m", ""),
        ("78.66平方公里", "78660000", "m²", ""),
        ("195分鐘", "11700", "s", ""),
        ("$4.5 million", "4500000", "USD", ""),
        ("约500人", "500", "", "~"),
        ("300余万", "3000000", "", ">"),
        ("≤20", "20", "", "≤"),
    ],
)
def test_a_number_is_held_in_its_base_unit(text, amount, unit, bound):
    number = parse(text)
    assert (number.amount, number.unit, number.bound) == (Decimal(amount), unit, bound)


@pytest.mark.parametrize(
    "text",
    [
        "0571",
        "3,5",
        "01/02/2024",
        "2010-11",
        "2019年2月30日",
        "5年",
        "3万5",
        "10²",
        "2-1",
        "1-30",
        "5G",
        "张三丰",
        "105国道",
    ],
)
def test_what_is_a_code_a_name_or_ambiguous_stays_text(text):
    assert parse(text) == Text(text)


def test_the_header_settles_what_a_bare_number_means():
    assert parse("2009", "date") == Date(2009)
    assert parse("2013.12", "date") == Date(2013, 12)
    assert parse("518000", "code") == Text("518000")
    assert parse("2009").amount == 2009
    assert parse("163.37", unit="万人").amount == parse("163.37万", unit="万人").amount == 1_633_700


def test_ranges():
    assert parse("1949–1950") == Range(Date(1949), Date(1950))
    assert parse("1979年1月23日-1980年6月") == Range(Date(1979, 1, 23), Date(1980, 6))
    assert parse("前200年-9年") == Range(Date(-200), Date(9))
    assert parse("2015年至今") == Range(Date(2015), None)
    assert [end.amount for end in (parse("3-5万人").start, parse("3-5万人").end)] == [30_000, 50_000]
    assert parse("5.4～6.4").end.amount == Decimal("6.4")


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("1300公顷", "13平方公里", True),
        ("161cm", "1.61米", True),
        ("1302.66万人", "13,026,612", True),
        ("78.66平方公里", "78.66", True),
        ("1986年", "1986-05-01", True),
        ("休士頓", "休士顿", True),
        ("2万", "24000", False),
        ("1001", "1002", False),
        ("5kg", "5km", False),
        ("≤20", "20", False),
        ("1.5版", "15版", False),
    ],
)
def test_values_compare_across_units_precision_and_script(a, b, expected):
    assert same(parse(a), parse(b)) is same(parse(b), parse(a)) is expected


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2100, 1, 1)))
def test_every_spelling_of_a_day_is_that_day(day):
    spellings = [
        day.isoformat(),
        f"{day.year}年{day.month}月{day.day}日",
        f"{day:%B} {day.day}, {day.year}",
        f"{day:%d %b %Y}",
    ]
    assert {parse(text) for text in spellings} == {Date(day.year, day.month, day.day)}


@given(st.integers(-(10**12), 10**12))
def test_separators_do_not_change_a_number(number):
    assert parse(f"{number:,}") == parse(str(number)) == Number(Decimal(number))


@given(st.text("0123456789.,-/ 年月日万亿千米前约至%$()一十〇٣²", max_size=14), st.sampled_from(["any", "date"]))
def test_any_text_parses_and_equals_itself(text, expect):
    value = parse(text, expect)
    assert same(value, value)
    assert not isinstance(value, Text) or value.text == text
