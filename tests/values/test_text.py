import pytest

from kgaug.values import (
    Header,
    fold,
    is_name,
    is_placeholder,
    name_similarity,
    read_header,
    split_bracket,
    split_list,
    split_note,
)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("荔枝、红树", ["荔枝", "红树"]),
        ("深圳站、深圳北站等", ["深圳站", "深圳北站"]),
        ("《师说》《杂说》", ["《师说》", "《杂说》"]),
        ("演员，歌手", ["演员", "歌手"]),
        ("剧情/爱情", ["剧情", "爱情"]),
        ("1.起势\n2.云手", ["起势", "云手"]),
        ("陈式（老架、小架）、杨式", ["陈式（老架、小架）", "杨式"]),
        ("Houston, Texas", ["Houston, Texas"]),
        ("1,200万", ["1,200万"]),
        ("2.6元/千米", ["2.6元/千米"]),
        ("一等", ["一等"]),
        ("位于市区西部的华侨城之内，集文化、旅游于一体", ["位于市区西部的华侨城之内，集文化、旅游于一体"]),
    ],
)
def test_lists_are_split_and_all_else_stays_whole(text, values):
    assert split_list(text) == values


def test_a_note_is_not_glued_to_its_value():
    assert split_note("815（2020年）") == ("815", "2020年")
    assert split_note("7,600 (2013)") == ("7,600", "2013")
    assert split_note("Fe(OH)") == ("Fe(OH)", "")


def test_a_sense_may_hold_brackets():
    assert split_bracket("广州（州名（治所在今鲁山县））") == ("广州", "州名（治所在今鲁山县）")


def test_spellings_of_a_name_share_a_key():
    assert fold("《臺灣 大學》") == fold("台湾大学")
    assert fold("Zürich") == fold("ZURICH")
    assert fold("C++") != fold("C")


def test_short_names_and_members_of_a_series_are_never_alike():
    assert name_similarity("北京市第一中学", "北京市第二中学") == 0
    assert name_similarity("王安石", "王安国") == 0
    assert name_similarity("Henry IV", "Henry VI") == 0
    assert name_similarity("布宜诺斯艾利斯", "布宜诺斯艾里斯") > 0.8


def test_sentences_and_ordinals_are_not_names():
    assert is_name("休斯敦")
    assert not any(map(is_name, ["成立市政厅，与澄海分治。", "第三届", "1986", "——"]))


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("常住人口\n（万人）", Header("常住人口", unit="万人")),
        ("别\xa0\xa0名：", Header("别名")),
        ("限量标准mg/kg", Header("限量标准", unit="mg/kg")),
        ("含量（每100克）", Header("含量", note="每100克")),
        ("国家/地区", Header("国家/地区")),
    ],
)
def test_a_header_gives_up_its_unit(text, header):
    assert read_header(text) == header


@pytest.mark.parametrize(
    "names",
    [
        ("pH > 7", "pH = 7", "pH < 7", "pH ≥ 7", "pH ≠ 7", "pH 7"),
        ("C++", "C#", "C", "C♭", "C*"),
        ("AA+", "AA", "AA-"),
        ("-5℃", "5℃"),
        ("a>b", "a<b"),
        ("岚兽♀", "岚兽♂"),
    ],
)
def test_names_that_differ_only_in_a_sign_have_different_keys(names):
    assert len(set(map(fold, names))) == len(names)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("<1984>", "1984"),
        ("药学>中药", "药学中药"),
        ("B-29", "b29"),
        ("T-恤", "t恤"),
        ("M*A*S*H", "mash"),
        ("pH＞=7", "ph≥7"),
    ],
)
def test_quotes_dashes_and_breadcrumbs_are_no_signs(name, key):
    assert fold(name) == key


@pytest.mark.parametrize(
    "text",
    [
        "史籍失載",
        "无史料记载",
        "无从查考",
        "生卒年不详",
        "（不可考）",
        "暂无资料",
        "尚未公布",
        "Not recorded",
        "no data",
        "TBA",
        "▲",
    ],
)
def test_a_phrase_that_says_nothing_is_known_is_a_placeholder(text):
    assert is_placeholder(text)


@pytest.mark.parametrize("text", ["下落不明", "无锡", "未央区", "Unknown Pleasures", "同学"])
def test_a_value_that_resembles_one_is_not(text):
    assert not is_placeholder(text)


def test_a_name_keeps_its_ending():
    assert split_list("Ida Penn, Jr. (chair)", keep=("chair", "x")) == ["Ida Penn, Jr. (chair)"]
    assert split_list("青石影业，Elm, Inc.") == ["青石影业", "Elm, Inc."]


def test_a_long_list_of_links_is_split_at_each():
    names = [f"青石, {number}号" for number in range(3000)]
    assert split_list("、".join(names), keep=names) == names
