from support import EXAMPLES, table

from kgaug.corpus import Corpus, survey, view
from kgaug.corpus.learn import learn
from kgaug.corpus.model import CorpusSummary
from kgaug.corpus.relinking import relink
from kgaug.interpret import Knowledge, language_of
from kgaug.interpret.classes import class_of, column_case
from kgaug.interpret.region import sampled_values
from kgaug.tables import Library
from kgaug.tables.html import parse_html
from kgaug.tables.library import Consultation


def learned(kb, articles, path):
    first = Corpus(kb)
    learn(
        (survey(str(n), article, first, "default") for n, article in enumerate(articles)), first, CorpusSummary(), path
    )
    return Corpus(kb, path).knowledge


def test_a_recalled_structure_is_the_one_that_would_be_decided(example, tmp_path):
    articles = [parse_html(page.read_text("utf-8")) for page in sorted((EXAMPLES / "pages").iterdir())]
    recalling = learned(example.workspace.loaded_kb(), articles, tmp_path / "model")
    deciding = Knowledge(recalling.kb, recalling.library)
    for article in articles:
        recalled, decided = (view("", article, corpus).readings for corpus in (recalling, deciding))
        assert [reading.structure for reading in recalled] == [reading.structure for reading in decided]


def test_a_table_is_decided_again_only_if_the_library_gained_one_of_its_names(example, tmp_path):
    rows = ("东湖馆|1921年|青石县|甲等", "南岭馆|1950年|云汀市|乙等", "北川馆|1987年|砚山区|甲等")
    usual, novel = (parse_html(table(f"名称|成立时间|地址|{last}", *rows)) for last in ("类型", "藏珍品第"))
    knowledge = learned(example.workspace.loaded_kb(), [usual, novel], tmp_path / "model")
    assert knowledge.library.familiarity("藏珍品第") == 1
    assert knowledge.recall.structure(usual.tables[0], language_of(*usual.tables)).shape == "rows"
    assert knowledge.recall.structure(novel.tables[0], language_of(*novel.tables)) is None


def test_the_class_of_a_column_is_recalled_until_the_kb_changes(example, tmp_path):
    article = parse_html(table("名称|馆长|面积", "东湖馆|林一舟|12公顷", "南岭馆|沈知远|8公顷", "北川馆|周雨桐|5公顷"))
    kb = example.workspace.loaded_kb()
    recalling = learned(kb, [article], tmp_path / "model")
    page = view("", article, recalling)
    frame = page.readings[0].frames[0]
    case = column_case(sampled_values(frame, 1), frame.headers[1], Knowledge(kb), page.info.language)
    assert recalling.recall.entity_class(case.key) == class_of(case) == "Person"
    relink(tmp_path / "model", [], tmp_path / "carried")
    assert Corpus(kb, tmp_path / "carried").knowledge.recall.entity_class(case.key) is None


def test_a_consultation_notes_unknown_names_with_their_head_words():
    consulted = Consultation(Library())
    assert [consulted.familiarity(text) for text in ("面积", "藏珍品第", "")] == [1, 0, 0]
    assert consulted.lacked() == {"藏珍品第", "珍品第", "品第"}
