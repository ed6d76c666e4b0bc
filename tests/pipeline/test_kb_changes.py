"""A small change to the KB has only some pages read again, and the result is that of a fresh run."""

import pytest
from msgspec.structs import replace
from support import EX, infobox, table
from support.nights import triples

import kgaug
from kgaug.pipeline import genres
from kgaug.workspace.rdf import FACTS

VILLAGES = "".join(f':村{n} rdfs:label "第{n}村"; a :村庄; :邮编 "{n}" .\n' for n in range(200))
KB = f"""{VILLAGES}
:青石县 rdfs:label "青石县"; a :县 . :云汀市 rdfs:label "云汀市"; a :县 .
:东湖馆 rdfs:label "东湖馆"; :馆长 "林一舟"; :所在地 :青石县 ."""


@pytest.fixture
def museums(project):
    project.kb(KB)
    project.page("东湖馆", infobox(馆长="林一舟", 所在地="青石县", 面积="75公顷"))
    project.page("南岭馆", infobox(馆长="周小禾", 所在地="云汀市", 藏品数量="300件"))
    project.page("北川馆", infobox(馆长="许青", 面积="12公顷"))
    project.page(
        "砚山区", table("名称|建成时间", '<a href="/wiki/北川馆">北川馆</a>|1921年', "西岗馆|1950年", caption="博物馆")
    )
    project.augment(threshold=0)
    return project


def read_again(project, monkeypatch, kb):
    """Change the KB and refresh. Return the titles of the pages that were extracted."""
    titles, extract = set(), genres.Encyclopedia.extract

    def noting(self, key, article, *rest):
        titles.add(article.subject.name)
        return extract(self, key, article, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(genres.Encyclopedia, "extract", noting)
        project.kb(kb).augment()
    return titles


def all_of(workspace):
    facts = {fact.id: replace(fact, run=0) for fact in workspace.facts("accepted", "known", "held", "conflict")}
    whole = {str(triple) for triple in workspace.query("CONSTRUCT WHERE { ?s ?p ?o }")}
    return facts, whole, triples(workspace, FACTS)


@pytest.mark.parametrize(
    ("kb", "expected"),
    [
        (KB + ':东湖馆 :面积 "75公顷" .', {"东湖馆", "北川馆"}),  # a new property, which both have
        (KB.replace("林一舟", "陈远帆"), {"东湖馆"}),
        (KB.replace('"云汀市"', '"云汀州"'), {"南岭馆"}),
        (KB + ':北川馆 rdfs:label "北川馆" .', {"北川馆", "砚山区"}),
        (KB.replace(':东湖馆 rdfs:label "东湖馆";', ':别处 rdfs:label "别处";'), {"东湖馆"}),
    ],
    ids=["new property", "other value", "other name", "new entity", "lost entity"],
)
def test_a_small_change_has_only_the_pages_read_again_that_it_bears_on(museums, monkeypatch, kb, expected):
    assert read_again(museums, monkeypatch, kb) == expected
    fresh = kgaug.Workspace(museums.folder / "fresh", workers=1)
    fresh.augment(museums.pages, museums.kb_file, threshold=0)
    assert all_of(museums.workspace) == all_of(fresh)


@pytest.mark.parametrize(
    "more",
    [
        ":馆长 a owl:FunctionalProperty .",
        ":县 rdfs:subClassOf :村庄 .",
        ':村1 :地址 [ :门牌 "1" ] .',
        VILLAGES.replace("邮编", "编号"),
    ],
    ids=["axiom", "concept", "blank node", "many entities"],
)
def test_a_change_to_the_schema_or_to_many_entities_has_all_pages_read_again(museums, monkeypatch, more):
    assert len(read_again(museums, monkeypatch, KB + more)) == 4


def test_small_changes_add_up_until_all_is_learned_again(museums, monkeypatch):
    edits = [f'<{EX}村{n}> :邮编 "新" .' for n in range(6)]
    assert [len(read_again(museums, monkeypatch, KB + "".join(edits[:n]))) for n in (3, 5, 6)] == [0, 4, 0]
