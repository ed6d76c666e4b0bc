from support import EXAMPLES, table

from kgaug.corpus import Corpus, survey, view
from kgaug.corpus.learn import learn
from kgaug.corpus.model import CorpusSummary
from kgaug.interpret import Knowledge, language_of
from kgaug.tables import Library
from kgaug.tables.html import parse_html
from kgaug.tables.library import Consultation


def learned(kb, articles, path):
    first = Corpus(kb)
    learn((survey(str(n), each, first, "default") for n, each in enumerate(articles)), first, CorpusSummary(), path)
    return Corpus(kb, path).knowledge


def test_a_recalled_structure_is_the_one_that_would_be_decided(example, tmp_path):
    articles = [parse_html(page.read_text("utf-8")) for page in sorted((EXAMPLES / "pages").iterdir())]
    recalling = learned(example.workspace.loaded_kb(), articles, tmp_path / "model")
    deciding = Knowledge(recalling.kb, recalling.library)
    for article in articles:
        recalled, decided = (view("", article, each).readings for each in (recalling, deciding))
        assert [each.structure for each in recalled] == [each.structure for each in decided]


def test_a_table_is_decided_again_only_if_the_library_gained_one_of_its_names(example, tmp_path):
    rows = ("东湖馆|1921年|青石县|甲等", "南岭馆|1950年|云汀市|乙等", "北川馆|1987年|砚山区|甲等")
    usual, novel = (parse_html(table(f"名称|成立时间|地址|{last}", *rows)) for last in ("类型", "藏珍品第"))
    knowledge = learned(example.workspace.loaded_kb(), [usual, novel], tmp_path / "model")
    assert knowledge.library.familiarity("藏珍品第") == 1
    assert knowledge.recall(usual.tables[0], language_of(*usual.tables)).shape == "rows"
    assert knowledge.recall(novel.tables[0], language_of(*novel.tables)) is None


def test_a_consultation_notes_unknown_names_with_their_head_words():
    consulted = Consultation(Library())
    assert [consulted.familiarity(text) for text in ("面积", "藏珍品第", "")] == [1, 0, 0]
    assert consulted.lacked() == {"藏珍品第", "珍品第", "品第"}
