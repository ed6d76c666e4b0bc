import pytest

from kgaug.values import Date, Text, is_time, parse, period_of


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("民國38年9月1日", (1949, 9, 1)),
        ("中华民国一百零三年", (2014,)),
        ("民国元年", (1912,)),
        ("民國前3年", (1909,)),
        ("民國102/08/01", (2013, 8, 1)),
        ("昭和20年8月15日", (1945, 8, 15)),
        ("令和元年5月1日", (2019, 5, 1)),
        ("12 March 23 BC", (-23, 3, 12)),
        ("9 June AD 41", (41, 6, 9)),
        ("August 24, 410", (410, 8, 24)),
        ("公元25年8月5日", (25, 8, 5)),
        ("618年", (618,)),
        ("20190301", (2019, 3, 1)),
    ],
)
def test_a_date_of_another_era_is_converted(text, parts):
    assert parse(text, "date") == Date(*parts)


@pytest.mark.parametrize(
    "text",
    [
        "57年8月1日",
        "102年8月1日",
        "9 June 41",
        "农历1901年3月12日",
        "康熙三年",
        "明治三年五月",
        "c. 1140",
        "约1140年",
        "1990年代",
    ],
)
def test_a_time_that_cannot_be_placed_is_a_time_but_stays_text(text):
    assert parse(text, "date") == Text(text)
    assert is_time(Text(text))


@pytest.mark.parametrize("text", ["有期徒刑三年", "任期五年", "青春那三年", "李延年", "Mayfield 12", "May"])
def test_a_duration_or_a_name_is_no_time(text):
    assert not is_time(parse(text))


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2008", "2008-01-01", "2008-12-31"),
        ("2008年2月", "2008-02-01", "2008-02-29"),
        ("2008-11", "2008-11-01", "2008-11-30"),
        ("2019-03-01 20:00", "2019-03-01", "2019-03-01"),
        ("（2019年度）", "2019-01-01", "2019-12-31"),
        ("2013/14", "2013-01-01", "2014-12-31"),
        ("2013-14赛季", "2013-01-01", "2014-12-31"),
        ("2013–14 season", "2013-01-01", "2014-12-31"),
        ("2013/2014賽季", "2013-01-01", "2014-12-31"),
        ("1999–00", "1999-01-01", "2000-12-31"),
        ("2008-09", "2008-01-01", "2009-12-31"),
        ("1939–45", "1939-01-01", "1945-12-31"),
        ("2010.6-2015.3", "2010-06-01", "2015-03-31"),
        ("2010-06-01 - 2015-03-02", "2010-06-01", "2015-03-02"),
        ("2010-2015年", "2010-01-01", "2015-12-31"),
        ("从2010年到2015年", "2010-01-01", "2015-12-31"),
        ("2016年7月8日-10日", "2016-07-08", "2016-07-10"),
        ("2016年3月至5月", "2016-03-01", "2016-05-31"),
        ("3–5 March 2010", "2010-03-03", "2010-03-05"),
        ("March 3–5, 2010", "2010-03-03", "2010-03-05"),
        ("March–May 2010", "2010-03-01", "2010-05-31"),
        ("2013/14–2015/16", "2013-01-01", "2016-12-31"),
        ("民國38年-45年", "1949-01-01", "1956-12-31"),
        ("221–206 BC", "-0220-01-01", "-0205-12-31"),
        ("25年-220年", "0025-01-01", "0220-12-31"),
        ("康熙三年（1664年）", "1664-01-01", "1664-12-31"),
        ("20世纪90年代", "1990-01-01", "1999-12-31"),
        ("19th century", "1801-01-01", "1900-12-31"),
        ("2019年第二季度", "2019-04-01", "2019-06-30"),
        ("2010年-？", "2010-01-01", None),
        ("至2015年", None, "2015-12-31"),
    ],
)
def test_a_period_has_a_first_and_a_last_day(text, start, end):
    period = period_of(text)
    assert (period.start and period.start.iso, period.end and period.end.iso, period.ongoing) == (start, end, False)


@pytest.mark.parametrize(
    "text", ["1998年—至今", "1998年至今", "1998–present", "1998-", "自1998年起", "since 1998", "1998/99–"]
)
def test_a_running_period_has_an_open_end(text):
    period = period_of(text)
    assert (period.start, period.end, period.ongoing) == (Date(1998, 1, 1), None, True)


@pytest.mark.parametrize(
    "text", ["", "5年", "12", "3月5日", "2015-2010", "1901年3月12日（农历）", "约1140年", "青石县", "01/02/2024"]
)
def test_what_is_no_certain_time_has_no_period(text):
    assert period_of(text) is None
