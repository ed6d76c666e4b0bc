import shutil

from pyoxigraph import NamedNode, Store
from support import EX

from kgaug.kb import KnowledgeBase, descriptions
from kgaug.kb.indexing import amend_index
from kgaug.kb.names import NameIndex

AWKWARD = r"""
:青石县 rdfs:label "青石县"@zh, "Qingshi"@en ; a :县 ; :邮编 "0571"^^xsd:int ; :格言 "a\nb\r> <c> .\n\u2028\u000b" .
:青石县 :驻地 [ :所在地 :青石县 ] .
:青石 rdfs:label :青石县 .
"""
TOWNS = "".join(f':镇{number} rdfs:label "镇{number}" ; :所在地 :青石县 ; :邻近 :镇1 .' for number in range(40))


def test_the_file_of_descriptions_answers_as_the_store_does(project, monkeypatch):
    monkeypatch.setattr(descriptions, "_BATCH", 7)  # so that subjects span batches
    kb = KnowledgeBase(project.kb(AWKWARD + TOWNS + TOWNS.replace("镇", "乡")).loaded().folder)
    assert (kb.folder / descriptions.FILE).is_file()
    packed = descriptions.open_descriptions(kb.folder, kb.store, kb.profile)
    asked = descriptions.Descriptions(kb.store, kb.profile)
    for iri in (EX + name for name in ("青石县", "青石", "镇1", "镇2", "县", "无")):
        assert packed.triples(iri) == asked.triples(iri)
        assert packed.labels(iri) == asked.labels(iri)
        assert packed.popularity(iri) == asked.popularity(iri)
    assert [packed.popularity(EX + name) for name in ("青石县", "镇1", "镇2")] == [descriptions.FAMOUS, 40, 0]


def test_amended_descriptions_and_names_answer_as_those_of_a_fresh_load(project, tmp_path):
    same = TOWNS + ':a rdfs:label "Lake Anna" . :b rdfs:label "Lake Ana" ; skos:altLabel "Anna Water" .'
    old = shutil.copytree(
        project.kb(same + ':c rdfs:label "Lake Ana" ; :邻近 :镇1 .').loaded().folder, tmp_path / "old"
    )
    before = KnowledgeBase(old)
    after = project.kb(same + ':c rdfs:label "Lake Cora" ; :邻近 :镇2 . :d rdfs:label "镇1" .').loaded()
    changed = set(before.store) ^ set(after.store)
    had, has = Store(), Store()
    for small, kb in ((had, before), (has, after)):
        small.extend(quad for quad in kb.store if quad.subject in {quad.subject for quad in changed})

    descriptions.amend_descriptions(old, tmp_path, after.store, changed)
    amended = descriptions.open_descriptions(tmp_path, after.store, after.profile)
    for iri in (EX + name for name in ("a", "c", "d", "镇1", "镇2")):
        assert amended.triples(iri) == list(after.store.quads_for_pattern(NamedNode(iri), None, None))
        assert amended.popularity(iri) == after.popularity(iri)

    assert amend_index(old / "names", tmp_path / "names", after.profile, had, has, set(), set()) == 1
    names = NameIndex(tmp_path / "names")
    for name in ("Lake Anna", "Lake Ana", "Lake Cora", "Anna Water", "镇1"):
        assert names.exact(name) == after.names.exact(name) != []
        assert names.near(name) == after.names.near(name)
    assert len(NameIndex(old / "names").exact("Lake Ana")) == 2
