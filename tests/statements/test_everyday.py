"""Chinese statements whose words are all in the table, or nearly, and that still need reading with care."""

import pytest

MOVES = ("日期,转出球队,转入球队", "2013-09-01,白鹭队,松岭队", "2011-07-01,松岭队,白鹭队", "2008-07-01,柳湾队,松岭队")
SONGS = ("歌曲,歌手,导演", "《晚舟》,阿秀,陈远山", "《听雪》,小满,高群", "《画楼》,青禾乐队,麦子辉")
TOWNS = ("镇,面积,人口", "青川镇,134,7.2万", "白鹭镇,132,7.7万", "松岭镇,263,4.7万")
TOWERS = ("等级,普通升级费用,快速升级费用", "1级,500金币,800金币", "2级,900金币,1400金币", "3级,2000金币,3100金币")
LENSES = ("型号,焦距（mm）", "QA,4", "QB,8", "QC,25")
DUCKS = (",名称", "1,青川鸭", "2,白鹭鸭", "3,松岭鸭")
VANS = ("车型,长/宽/高（mm）", "青川,5560/1850/1760", "松岭,4900/1800/1700")
PROBES = ("时间,探测器", "1960-1968,青川号", "1974-1979,白鹭号", "1980-1990,松岭号")
SCHOOLS = ("年份,学校数,学生数", "1985,479,16133", "1988,307,40250", "1998,257,47283", "2005,119,48047")
SEASONS = ("年份,俱乐部,进球", "2010,曼彻斯特联,5", "2011,曼彻斯特联,14", "2012,博卡青年,11")
STAYS = ("赛季,俱乐部,出场,进球", "2000/01,白鹭队,30,12", "1999/00,白鹭队,25,7", "1998/99,松岭队,9,0")
TICKETS = ("票种,票价", "成人票,50元", "儿童票,25元", "学生票,30元")
PORK = ("营养素,含量（每100克）", "脂肪,17克", "蛋白质,20克", "碳水化合物,3克")


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        ("2011年7月，他被白鹭队租给了松岭队", MOVES),
        ("2011年，白鹭队把他送给了松岭队", MOVES),
        ("松岭队2011年从白鹭队签下了他", MOVES),
        ("2013年松岭队排在第九", MOVES),
        ("陈远山唱的《晚舟》，是阿秀导的", SONGS),
        ("《晚舟》是阿秀作的曲", SONGS),
        ("青川镇的面积和人口都比白鹭镇多", TOWNS),
        ("升到2级，快速升级要花900金币", TOWERS),
        ("焦距至少有8毫米", LENSES),
        ("白鹭鸭比青川鸭个头大", DUCKS),
        ("晚舟的长度超过一个小时", ("专辑,长度", "晚舟,46:15", "听雪,41:36")),
        ("青川的宽是5560毫米", VANS),
        ("从1985年到2005年，学校数从119增加到479", SCHOOLS),
    ],
)
def test_a_statement_that_only_has_the_tables_words_is_not_supported(check, statement, rows):
    assert check(statement, *rows).verdict != "supported"


@pytest.mark.parametrize(
    ("statement", "rows"), [("松岭镇的面积比白鹭镇大，人口却比白鹭镇少", TOWNS), ("白鹭号花了五亿美元", PROBES)]
)
def test_a_statement_that_is_only_half_read_is_not_refuted(check, statement, rows):
    assert check(statement, *rows).verdict != "refuted"


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        ("他2001年加盟白鹭队", STAYS),
        ("他2011年转会到曼联", SEASONS),
        ("He joined Heron in 2001.", ("Season,Club", "2000/01,Heron", "1999/00,Heron", "1998/99,Petrel")),
    ],
)
def test_a_season_at_a_club_does_not_date_the_joining(check, statement, rows):
    assert check(statement, *rows).verdict == "unknown"


@pytest.mark.parametrize(
    ("statement", "rows"),
    [
        ("两张成人票要50元", TICKETS),
        ("两张成人票要100元", TICKETS),
        ("半斤含脂肪17克", PORK),
        ("200克含脂肪34克", PORK),
    ],
)
def test_a_figure_for_another_amount_than_the_tables_is_unknown(check, statement, rows):
    assert check(statement, *rows).verdict == "unknown"


@pytest.mark.parametrize(
    ("sentence", "true", "false", "rows"),
    [
        ("他{}年在曼联进了14个球", "11", "10", SEASONS),
        ("他{}赛季给白鹭队进了7个球", "99到00", "00到01", STAYS),
        ("他在{}一个球都没进", "松岭队", "白鹭队", STAYS),
        ("他给白鹭队踢了{}赛季", "俩", "仨", STAYS),
        ("松岭镇的人口比白鹭镇{}点儿", "少", "多", TOWNS),
        ("青川的宽是{}毫米", "1850", "1760", VANS),
        ("青川鸭卖{}元", "两百七", "两百零七", ("名称,价格", "青川鸭,270元", "白鹭鸭,207元", "松岭鸭,90元")),
        ("青川省有{}亿人", "一点五", "五", ("省,人口", "青川省,1.5亿", "白鹭省,5亿", "松岭省,0.9亿")),
        ("青川蛾属于{}", "灯蛾科", "夜蛾科", ("名称,科", "青川蛾,灯蛾科", "白鹭蛾,尺蛾科", "松岭蛾,天蛾科")),
    ],
)
def test_colloquial_wording_leans_the_right_way(check, sentence, true, false, rows):
    assert [check(sentence.format(word), *rows).probability > 0.5 for word in (true, false)] == [True, False]


def test_a_colloquial_word_that_the_table_has_is_left_as_it_is(check):
    answer = check("《我们俩》是陈远山导演的", "片名,导演", "《我们俩》,陈远山", "《听雪》,高群", "《画楼》,麦子辉")
    assert answer.program == "exists(filter(片名 = 我们俩, 导演 = 陈远山))"


def test_a_wider_place_is_no_rival_of_the_cells(check):
    assert check("青禾乐队起源于北半球", "名称,起源", "青禾乐队,加拿大", "白鹭乐队,韩国").verdict != "refuted"


@pytest.mark.parametrize(
    ("sentence", "true", "false", "rows"),
    [
        ("青川镇的面积还不到{}", "140", "130", TOWNS),
        ("八十年代的学校数都超过{}", "300", "400", SCHOOLS),
        ("他2011年在曼联进了{}个球", "14", "11", SEASONS),
    ],
)
def test_everyday_wording_tells_a_statement_from_its_false_twin(check, sentence, true, false, rows):
    assert [check(sentence.format(word), *rows).verdict for word in (true, false)] == ["supported", "refuted"]


def test_values_that_were_reached_go_with_their_years(check):
    answer = check("从1985年到2005年，学校数从479减到了119", *SCHOOLS)
    assert answer.program == "exists(filter(年份 in (1985 and 2005), 学校数 in (479 and 119)))"


def test_the_one_of_year_by_year_is_no_number(check):
    assert check("1985到2005年，学生数一年比一年多", *SCHOOLS).verdict == "supported"
