from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgaug.values import Header, Text, parse, read_header, same


@pytest.mark.parametrize(
    ("text", "amount", "unit"),
    [
        ("1316億2千萬", "131620000000", ""),
        ("178億7千9百萬美元", "17879000000", "USD"),
        ("1万2千亿", "1200000000000", ""),
        ("2万亿3000亿元", "2300000000000", "CNY"),
        ("1亿2345万6789", "123456789", ""),
        ("3万零50", "30050", ""),
        ("30万千瓦", "300000000", "W"),
        ("2.5兆日圓", "2500000000000", "JPY"),
        ("$46億美金", "4600000000", "USD"),
        ("US$ 49.3亿元", "4930000000", "USD"),
        ("新台幣3億元", "300000000", "TWD"),
        ("$80万港元", "800000", "HKD"),
        ("HK$2.5 billion", "2500000000", "HKD"),
        ("£4.5m", "4500000", "GBP"),
        ("$31M", "31000000", "USD"),
        ("€750k", "750000", "EUR"),
        ("1.2bn USD", "1200000000", "USD"),
        ("₹45 crore", "450000000", "INR"),
        ("1,23,456", "123456", ""),
        ("-$5", "-5", "USD"),
        ("$-5", "-5", "USD"),
        ("零下12℃", "-12", "°C"),
        ("4.5m", "4.5", "m"),
        ("18 ft 9 in", "5.715", "m"),
        ("2小时5分", "7500", "s"),
        ("1.5×10³ kg", "1500", "kg"),
        ("2.5×10^-3", "0.0025", ""),
        ("5千克/立方米", "5", "kg/m³"),
        ("10米/秒", "36", "km/h"),
    ],
)
def test_scales_signs_and_currencies_are_read(text, amount, unit):
    number = parse(text)
    assert (number.amount, number.unit) == (Decimal(amount), unit)


@pytest.mark.parametrize(
    "text", ["1亿2000", "3万5万", "2千3000万5亿", "€5美元", "¥3 billion", "$5 kg", "3M", "4K", "100兆", "1米85"]
)
def test_a_sum_that_is_ambiguous_or_contradicts_itself_stays_text(text):
    assert parse(text) == Text(text)


@given(st.integers(1, 9999), st.integers(1, 9), st.integers(1, 9), st.sampled_from(["亿万", "億萬"]))
def test_a_scale_multiplies_all_the_smaller_terms_before_it(a, b, c, scales):
    assert parse(f"{a}{scales[0]}{b}千{c}百{scales[1]}").amount == a * 10**8 + b * 10**7 + c * 10**6


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("1.989×10³³克", "1.9891×10³⁰ kg", True),
        ("0.687公克/公分³", "0.687g/cm³", True),
        ("687 kg/m³", "0.687克每立方厘米", True),
        ("兔科 Leporidae", "兔科", True),
        ("菠菜 Spinacia oleracea", "Spinacia oleracea", True),
        ("1.989×10³⁰克", "1.9891×10³⁰ kg", False),
        ("兔科 Leporidae", "鼠科", False),
        ("青石 Note", "青石", False),
    ],
)
def test_other_notations_of_one_value_do_not_conflict(a, b, expected):
    assert same(parse(a), parse(b)) is same(parse(b), parse(a)) is expected


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Population ('000)", Header("Population", "thousand")),
        ("Population (000s)", Header("Population", "thousand")),
        ("Population (m)", Header("Population", "million")),
        ("Height (m)", Header("Height", "m")),
        ("Population in millions", Header("Population", "million")),
        ("Revenue (US$ millions)", Header("Revenue", "million US$")),
        ("Revenue (millions of euros)", Header("Revenue", "million euros")),
        ("Revenue (£bn)", Header("Revenue", "billion £")),
        ("Revenue ($'000)", Header("Revenue", "thousand $")),
        ("Area [km2]", Header("Area", "km2")),
        ("Area, sq mi", Header("Area", "sq mi")),
        ("收入（人民幣百萬元）", Header("收入", "百万人民币")),
        ("产量（10⁴吨）", Header("产量", "万吨")),
        ("人口/万人", Header("人口", "万人")),
        ("人口（2020年，万人）", Header("人口", "万人", "2020年")),
        ("产值（亿元）（2020年）", Header("产值", "亿元", "2020年")),
        ("Sales (2000)", Header("Sales", note="2000")),
        ("Place in history", Header("Place in history")),
    ],
)
def test_a_header_states_its_scale_in_many_ways(text, header):
    assert read_header(text) == header
