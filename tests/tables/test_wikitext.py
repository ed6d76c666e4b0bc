import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgaug.errors import LimitError
from kgaug.sources.sites import Markup
from kgaug.tables.html import parse_html
from kgaug.tables.wikitext import to_html

ZH = "https://zh.wiki.example.org/wiki/青石"
EN = "https://en.wiki.example.org/wiki/Elm"


def tables(wikitext, url=EN, sites=()):
    return parse_html(to_html(wikitext, "Elm", url, sites), url).tables


def cell(wikitext, url=EN, sites=()):
    return tables(f"{{|\n| {wikitext}\n|}}", url, sites)[0].grid[0][0]


def rows(*lines):
    return tables("{|\n! A !! B !! C\n|-\n" + "\n|-\n".join(lines) + "\n|}")[0].texts[1:]


def box(parameters):
    return tables(f"{{{{Infobox thing\n| {parameters}\n}}}}")[0].texts


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("{{convert|1240|ft|m|0}}", "1240 ft"),
        ("{{convert|18|ft|9|in|m}}", "18 ft 9 in"),
        ("{{cvt|20|-|26|sqmi|km2}}", "20 – 26 sq mi"),
        ("{{convert|30|x|12|m|ft}}", "30 × 12 m"),
        ("{{convert|2.5|e6acre}}", "2.5 million acre"),
        ("{{formatnum:8140}}", "8140"),
        ("{{val|1.5|e=3|u=kg}}", "1.5×10³ kg"),
        ("{{birth date and age|df=y|1950|03|04}}", "4 March 1950"),
        ("{{birth date and age2|2010|6|11|1985|3|4}}", "4 March 1985"),
        ("{{currency|4.5 million|EUR}}", "4.5 million EUR"),
        ("{{start date|2010|11}}", "November 2010"),
        ("{{death year and age|1990|1920}}", "1990"),
        ("{{dts|-44|3|15}}", "15 March 44 BC"),
        ("{{OldStyleDate|17 November|1871|5 November}}", "17 November 1871"),
        ("{{circa|1140}}", "c. 1140"),
        ("{{marriage|[[Lena Falk]]|1912|1920|end=div}}", "Lena Falk (1912–1920)"),
        ("{{ubl|Elm|[[Oak (tree)|Oak]]}}", "Elm\nOak"),
        ("{{plainlist|\n* Elm\n* Oak\n}}", "Elm\nOak"),
        ("{{coord|31|14|N|121|29|E|type:city}}", "31°14′N 121°29′E"),
        ("{{GER}}", "Germany"),
        ("{{flagicon|GER}} {{flag|NED}}", "Netherlands"),
        ("{{US$|4.5 million}}", "US$4.5 million"),
        ("{{nowrap|{{lang|fr|''Orme''}}}}{{efn|a note}}", "Orme"),
        ("colspan=1 {{yes}}", "Yes"),
        ("{{s|12}}16", "16"),
        ("{{#if:x|Elm|Oak}} {{#switch:b|a|b=1|#default=2}} {{PAGENAME}}", "Elm 1 Elm"),
        ("Elm<ref name=a>{{cite|x}} | y</ref><!-- | z -->", "Elm"),
        ("<nowiki>a || [[Elm]]</nowiki> List<T>", "a || [[Elm]] List<T>"),
        ("[[File:a.png|thumb|an [[elm]]]][[Category:Trees]][[fr:Orme]]Elm", "Elm"),
    ],
)
def test_markup_gives_what_a_reader_sees(wikitext, text):
    assert cell(wikitext).text == text


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("-{zh-tw:雪梨; zh-cn:悉尼}-港", "悉尼港"),
        ("-{ zh-hant:山茶花; zh-hans:山茶; }-", "山茶"),
        ("-{zh;zh-hans;zh-hant|鹤城}-", "鹤城"),
        ("-{于}-望舒", "于望舒"),
        ("-{H|zh-cn:软件;zh-tw:軟體}--{T|zh-cn:题}--{-|zh-cn:甲}-未来", "未来"),
        ("-{A|zh-cn:软件;zh-tw:軟體}-", "软件"),
        ("-{R|zh-cn:软件}-", "zh-cn:软件"),
        ("-{巨集=>zh-tw:宏}-", "巨集"),
        ("-{比分:1;2}-", "比分:1;2"),
        ("{{nowrap|-{zh;zh-hans|[[鹤城]]}-}}", "鹤城"),
        ("{{USA}}、{{日本}}", "美国、日本"),
        ("{{Start date|1921|3|4}}", "1921年3月4日"),
    ],
)
def test_a_chinese_wiki_gives_one_variant_in_its_own_language(wikitext, text):
    assert cell(wikitext, ZH).text == text


def test_a_template_keeps_its_link():
    anchors = cell("{{sortname|Tom|Oake|dab=rower}}, {{sortname|Ida|Penn}}").anchors
    assert [(each.text, each.target.title) for each in anchors] == [
        ("Tom Oake", "Tom Oake (rower)"),
        ("Ida Penn", "Ida Penn"),
    ]


@pytest.mark.parametrize(
    "wikitext",
    [
        "{{mystery|3}} m",
        "[[{{#property:P38}}]]",
        "{{{1}}}",
        "{{convert|a",
        "[[Elm",
        "Elm}}",
        "-{Elm",
        "<math>x</math> m",
        "<x>1</x>",
    ],
)
def test_a_line_that_cannot_be_rendered_is_left_out_whole(wikitext):
    assert cell(f"Oak<br>{wikitext}").text == "Oak"


def test_a_template_may_give_several_cells():
    assert rows("| {{change|invert=on|110|100}}") == [["110", "100", "+10.00%"]]


def test_an_unknown_template_shifts_no_column():
    assert rows("| a || {{one}} || c", "| a || b || c", "| {{two}} || c", "| a || b || c", "{{lead}}\n| b || c") == [
        ["a", "", "c"],
        ["a", "b", "c"],
        ["", "", ""],
        ["a", "b", "c"],
        ["", "", ""],
    ]


def test_an_unknown_template_that_may_span_rows_shifts_none_below():
    assert rows("| a || {{tall}} || c", "| a || c") == [["a", "", "c"], ["a", "", ""]]


def test_a_table_has_its_caption_spans_headings_and_lead():
    table = tables("== Towns ==\nUnit: km2\n{|\n|+ style=x | All\n|-\n| rowspan=2 | a || '''b'''\n|-\n| c\n|}")[0]
    assert (table.headings, table.lead, table.caption) == (("Towns",), "Unit: km2", "All")
    assert (table.texts, table.grid[0][1].bold) == ([["a", "b"], ["a", "c"]], True)


def test_only_what_is_for_display_is_dropped_from_an_infobox():
    assert box("width = 12 m | rank = Major | flag = Panama | image_width = 200 | box = 22em | seal = a.svg") == [
        ["width", "12 m"],
        ["rank", "Major"],
        ["flag", "Panama"],
    ]


def test_an_embedded_infobox_adds_its_rows():
    assert box("job = Pilot | module = {{Infobox officer | embed = yes | branch = Navy }}") == [
        ["job", "Pilot"],
        ["branch", "Navy"],
    ]


def test_parameters_that_belong_together_are_joined():
    parameters = "leader_title1 = Mayor | leader_name1 = Ida | population_as_of = 2010 | population_total = 815"
    assert box(f"{parameters} | area_total_km2 = 3.5 | height_ft = 6 | height_in = 2") == [
        ["Mayor", "Ida"],
        ["population total (2010)", "815"],
        ["area total", "3.5 km2"],
        ["height", "6 ft 2 in"],
    ]


def test_a_site_file_adds_templates_for_its_own_hosts():
    site = Markup(hosts="en.wiki.example.org", templates={"Höhe|alt": "{{{1}}} {{{unit|m}}}"}, infobox_templates="Berg")
    assert cell("{{höhe|1820}}", EN, [site]).text == "1820 m"
    assert cell("{{höhe|1820}}", ZH, [site]).text == ""
    assert tables("{{Berg|Lage=Alpen}}", EN, [site])[0].texts == [["Lage", "Alpen"]]


def test_templates_that_never_end_are_refused_or_left_out():
    site = Markup(templates={"loop": "{{loop}}", "twice": "{{{1}}}{{{1}}}"})
    assert cell("{{loop}}", EN, [site]).text == ""
    with pytest.raises(LimitError, match="characters from templates"):
        cell("{{twice|" * 50 + "x" + "}}" * 50, EN, [site])
    with pytest.raises(LimitError, match="templates inside"):
        cell("{{small|" * 200 + "x" + "}}" * 200)


def test_a_table_is_read_after_any_number_of_unclosed_templates():
    assert tables("{{a|" * 20_000 + "\n{|\n| {{small|Elm}}\n|}")[0].texts == [["Elm"]]


@given(st.lists(st.sampled_from(["{{", "}}", "[[", "]]", "-{", "}-", "|", "=", "\n", "x", "ubl", "{{!}}", "{", "}"])))
def test_no_markup_reaches_a_cell(pieces):
    for table in tables("{|\n| " + "".join(pieces) + "\n|}"):
        assert not any(mark in text for row in table.texts for text in row for mark in ("{{", "[[", "]]"))
