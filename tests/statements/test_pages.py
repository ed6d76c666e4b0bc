from support import EXAMPLES, infobox, table

from kgaug.api.verify import Verifier, verify

DISTRICTS = table("市辖区|面积|人口", "青川区|33.8|115万", "白鹭区|59.1|89万", "松岭区|795.8|222万")


def prose(project, *body, title="青石市"):
    found = Verifier(project.page(title, *body), workers=1).check_prose()
    return {verdict.text: verdict.verdict for verdict in found}


def test_the_table_is_found_in_a_folder_of_pages():
    for statement, name in {
        "南山区的面积比福田区大": "深圳.html#0",
        "纽伦堡是德国的城市": "深圳.html#1",
        "深圳的电话区号是0755": "深圳.html#infobox",
        "法国的首都是巴黎": "二十国集团.html#0",
        "华为Mate 20的电池容量是4000mAh": "华为Mate20.html#0",
    }.items():
        found = verify(statement, EXAMPLES / "pages")
        assert (found.verdict, found.table.endswith(name)) == ("supported", True), found


def test_an_infobox_does_not_support_whatever_is_said_of_its_subject(project):
    page = project.page("冬至", infobox(中文名="冬至", 太阳位置="太阳到达黄经270°", 所属季节="冬季"))
    assert verify("冬至是太阳的转折点", page).verdict == "unknown"
    assert verify("冬至的所属季节是冬季", page).verdict == "supported"


def test_two_tables_that_answer_differently_give_no_verdict(project):
    later = table("市辖区|面积|人口", "青川区|33.8|131万", "白鹭区|59.1|150万", "松岭区|795.8|240万")
    answer = verify("青川区的人口比白鹭区多", project.page("青石市", DISTRICTS, later))
    assert (answer.verdict, answer.reason) == ("unknown", "two tables give different answers")


def test_a_figure_that_no_cell_has_is_refuted_by_the_cells_that_were_read(project):
    found = verify("营业面积1300平方米", project.page("青石饭庄", infobox(所在地="青石市", 营业面积="3000平方米")))
    assert (found.verdict, found.values) == ("refuted", ("3000平方米",))


def test_prose_that_a_table_contradicts_is_found(project):
    text = "<p>青石市历史悠久。青川区的人口为115万。近年发展很快，白鹭区的人口为98万。</p>"
    assert prose(project, text, DISTRICTS) == {"青川区的人口为115万。": "supported", "白鹭区的人口为98万。": "refuted"}


def test_english_prose_is_checked_against_an_infobox(project):
    box = infobox(Population="52,300", Area="41 km2", Mayor="none")
    found = prose(project, box, "<p>Avonlea has a population of 25,300. Its area is 41 km2.</p>", title="Avonlea")
    assert found == {"Avonlea has a population of 25,300.": "refuted", "Its area is 41 km2.": "supported"}


def test_wikitext_prose_is_checked(tmp_path):
    rows = "! Team !! Goals\n|-\n| Alder || 9\n|-\n| Birch || 4\n|-\n| Cedar || 2"
    (tmp_path / "cup.wiki").write_text(f"[[Alder]] scored 7 goals.\n{{| class=wikitable\n{rows}\n|}}\n", "utf-8")
    found = Verifier(tmp_path / "cup.wiki").check_prose()
    assert [(each.text, each.verdict) for each in found] == [("Alder scored 7 goals.", "refuted")]


def test_prose_about_another_time_or_other_things_is_no_contradiction(project):
    text = "<p>1950年，白鹭区的人口为12万。在沿江各区中，青川区的人口最多。白鹭区的小学有40所。</p>"
    assert prose(project, text, DISTRICTS) == {}


def test_a_comma_in_a_number_ends_no_clause_of_prose(project):
    box = infobox(中文名="青石市", 面积="94，000平方公里", 人口="52万")
    assert "refuted" not in prose(project, box, "<p>青石市很辽阔，面积94，000平方公里。</p>").values()


def test_an_actor_who_once_played_herself_is_not_claimed_to_do_so_again(project):
    films = table(
        "上映时间|片名|饰演",
        *(
            "2005|《如果风》|孙纳",
            "2008|《画楼》|小唯",
            "2009|《风筝误》|林青禾",
            "2011|《听雪》|张学宁",
            "2013|《晚舟》|阿秀",
        ),
    )
    pages = project.page("林青禾", "<h2>参演电影</h2>", films)
    assert verify("2008年，林青禾出演的《画楼》上映", pages).verdict != "refuted"
