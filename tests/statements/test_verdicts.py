import pytest

from kgaug.api.verify import Verifier
from kgaug.statements import Limits

# A sentence, and the words in it that make it true and false.
ENGLISH = [
    ("Avonlea is in {}.", "France", "Germany"),
    ("Avonlea isn't in {}.", "Spain", "France"),
    ("Avonlea is in {} or Spain.", "France", "Germany"),
    ("Neither Avonlea nor {} is in Germany.", "Brindle", "Corvath"),
    ("{} has a larger population than Avonlea.", "Corvath", "Brindle"),
    ("{} is the most populous town.", "Corvath", "Fenwick"),
    ("{} has the second largest population.", "Fenwick", "Avonlea"),
    ("{} does not have the largest area.", "Fenwick", "Corvath"),
    ("{} has the largest population in France.", "Avonlea", "Brindle"),
    ("{} is the oldest town.", "Fenwick", "Avonlea"),
    ("{} towns are in Germany.", "Three", "Four"),
    ("Corvath is one of {} towns in Germany.", "three", "two"),
    ("{} towns are in the same country.", "3", "4"),
    ("All but {} towns are in Germany.", "3", "2"),
    ("There are {} French towns.", "two", "three"),
    ("Most towns have a population over {} million.", "1", "3"),
    ("All towns have an area over {}.", "40", "50"),
    ("No town in Spain has an area under {}.", "500", "700"),
    ("Half of the towns are in {}.", "Germany", "France"),
    ("{} has a population of more than a million.", "Dunmere", "Brindle"),
    ("Avonlea has a population of {} million.", "2.1", "2.4"),
    ("The area of Avonlea is {} hectares.", "10540", "105.4"),
    ("Dunmere was founded on May {}, 1189.", "7", "8"),
    ("Eastwold was founded {} 1200.", "before", "after"),
    ("Eastwold was founded before {}.", "Corvath", "Fenwick"),
    ("{} towns were founded between 1100 and 1300.", "3", "2"),
    ("Fenwick is the only town in {}.", "Spain", "France"),
    ("The total population of the towns in France is {}.", "2,624,900", "2,724,900"),
    ("The average area of the towns in France is {}.", "76.6", "86.6"),
    ("Avonlea and {} are in the same country.", "Brindle", "Corvath"),
    ("Corvath has {} more inhabitants than Avonlea.", "1,748,159", "1,648,159"),
    ("The population of Corvath is more than twice that of {}.", "Eastwold", "Avonlea"),
]
CHINESE = [
    ("青川区的人口比{}多", "白鹭区", "松岭区"),
    ("青川區的人口比{}多", "白鷺區", "松嶺區"),
    ("白鹭区的人口没有{}多", "青川区", "石桥区"),
    ("{}的面积最大", "松岭区", "柳湾区"),
    ("人口第二多的是{}", "柳湾区", "青川区"),
    ("郊区有{}个", "三", "两"),
    ("青川区不是{}", "郊区", "城区"),
    ("{}的人口超过一百万", "青川区", "白鹭区"),
    ("白鹭区的面积是{}公顷", "5910", "591"),
    ("青川区的人口比白鹭区多{}万", "26", "36"),
    ("青川区和白鹭区的人口合计{}万", "204", "214"),
    ("松岭区的人口是{}的两倍多", "石桥区", "柳湾区"),
    ("所有区的人口都超过{}万", "80", "90"),
    ("{}设立得最早", "青川区", "柳湾区"),
    ("石桥区设立于{}年5月", "1973", "1974"),
]


@pytest.mark.parametrize(("sentence", "true", "false"), ENGLISH)
def test_an_english_statement_is_told_from_its_false_twin(towns, sentence, true, false):
    assert [towns.check(sentence.format(each)).probability > 0.5 for each in (true, false)] == [True, False]


@pytest.mark.parametrize(("sentence", "true", "false"), CHINESE)
def test_a_chinese_statement_is_told_from_its_false_twin(districts, sentence, true, false):
    assert [districts.check(sentence.format(each)).probability > 0.5 for each in (true, false)] == [True, False]


def test_nearly_all_of_those_get_a_verdict(towns, districts):
    for verifier, twins in ((towns, ENGLISH), (districts, CHINESE)):
        verdicts = [verifier.check(sentence.format(each)).verdict for sentence, *words in twins for each in words]
        assert verdicts.count("unknown") <= len(verdicts) / 10


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("The weather is fine.", "nothing in it links"),
        ("Avonlea is larger than Gullhaven.", "does not mention Gullhaven"),
        ("Gullhaven has a population of 522,250.", "does not mention Gullhaven"),
        ("gullhaven has a population of 522,250.", "does not mention gullhaven"),
        ("Corvath has the highest crime rate.", "does not mention crime"),
        ("Brindle exports cheese to Germany.", "cheese"),
        ("Avonlea has 30 museums.", "does not mention museums"),
    ],
)
def test_what_the_table_does_not_speak_of_is_unknown(towns, statement, reason):
    found = towns.check(statement)
    assert found.verdict == "unknown"
    assert reason in found.reason


@pytest.mark.parametrize(
    "statement", ["青川区的学校比白鹭区多", "朝阳区的人口比白鹭区多", "青川区有30所学校", "今天下雨"]
)
def test_the_same_holds_in_chinese(districts, statement):
    assert districts.check(statement).verdict == "unknown"


def test_a_date_more_exact_than_its_cell_is_not_refuted(districts):
    found = districts.check("石桥区的设立时间是1973年5月9日")
    assert (found.verdict, found.reason) == ("unknown", "the table gives the date less exactly")


def test_a_rounded_number_is_not_refuted(districts):
    assert districts.check("松岭区的面积是796平方公里").reason == "its number may be a cell's, rounded"
    assert districts.check("松岭区的面积是797平方公里").verdict == "refuted"


def test_a_minus_sign_counts_straight_after_a_chinese_word(check):
    rows = ("物质,熔点,沸点", "甲醛,-92℃,-19.5℃", "乙醇,-114℃,78℃", "苯酚,41℃,182℃")
    assert check("甲醛的熔点为-92℃", *rows).verdict == "supported"
    assert check("甲醛的熔点为92℃", *rows).verdict == "refuted"


def test_a_row_of_totals_is_left_out_of_a_ranking(check):
    assert (
        check("Alder has the most goals.", "Team,Goals", "Alder,9", "Birch,4", "Cedar,2", "Total,15").verdict
        == "supported"
    )


def test_a_column_of_unlike_units_has_no_maximum(check):
    found = check("脂肪的含量最高", "营养素,含量", "热量,271大卡", "脂肪,17克", "钠,384毫克")
    assert found.verdict == "unknown"
    assert "mixes units" in found.reason


def test_the_same_year_is_not_the_same_day(check):
    rows = ("Ship,Launched", "Heron,3 May 1931", "Petrel,9 August 1931", "Tern,1 May 1940")
    assert check("Heron and Petrel were launched in the same year.", *rows).verdict == "supported"
    assert check("Heron and Tern were launched in the same year.", *rows).verdict == "refuted"


def test_the_proof_has_the_program_and_its_cells(districts):
    found = districts.check("青川区的人口比白鹭区多")
    assert found.program == "hop(filter(市辖区 = 青川区), 人口) > hop(filter(市辖区 = 白鹭区), 人口)"
    assert dict(zip(found.cells, found.values, strict=True)) == {
        (1, 0): "青川区",
        (1, 3): "115万",
        (2, 0): "白鹭区",
        (2, 3): "89万",
    }


def test_voting_is_offered_as_a_baseline(folder):
    voting = Verifier(folder / "towns.csv", method="voting", explain=True)
    found = voting.check("Corvath has a larger population than Avonlea.")
    assert len({reading.share for reading in found.explanation.readings}) == 1
    assert voting.check("Avonlea is in Germany.").verdict == "refuted"


@pytest.mark.parametrize("limits", [Limits(steps=3), Limits(seconds=-1)])
def test_a_search_that_is_cut_short_decides_nothing(folder, limits):
    found = Verifier(folder / "towns.csv", limits=limits).check("Avonlea is in France.")
    assert (found.verdict, found.reason) == ("unknown", "the search ran out of steps or time")


def test_a_statement_that_needs_more_operations_than_allowed_is_unknown(folder):
    verifier = Verifier(folder / "towns.csv", limits=Limits(operations=2))
    found = verifier.check("3 towns are in Germany.")
    assert (found.verdict, found.reason) == ("unknown", "it needs more than 2 operations")


def test_variants_swap_one_slot_and_are_false(folder):
    verifier = Verifier(folder / "towns.csv", adversarial=True)
    variants = {each.text for each in verifier.check("Avonlea is in France.").variants}
    false = {f"{town} is in France." for town in ("Corvath", "Dunmere", "Eastwold", "Fenwick")}
    assert (
        {"Avonlea is in Spain.", "Avonlea is in Germany."}
        < variants
        <= false | {"Avonlea is in Spain.", "Avonlea is in Germany."}
    )
    assert "4 towns are in Germany." in {each.text for each in verifier.check("3 towns are in Germany.").variants}
    assert not verifier.check("Avonlea is in Spain.").variants
