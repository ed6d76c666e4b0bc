from support import EX

from kgaug.kb import KnowledgeBase, descriptions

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
