import gzip
import json
import lzma

import pytest
from pyoxigraph import RdfFormat, parse, serialize
from support import EX, PREFIXES, loaded

import kgaug
from kgaug.errors import InputError, UsageError, WorkspaceError
from kgaug.kb import KnowledgeBase

TURTLE = PREFIXES + ':a rdfs:label "青石桥"@zh ; skos:altLabel "老桥" ; a :桥 ; :长度 "120米" .'
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
LINE = f'<{EX}a> {LABEL} "v" .\n'


def write(folder, name, content):
    (path := folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def names(kb, name):
    return [hit.iri for hit in kb.names.exact(name)]


@pytest.mark.parametrize("name", ["kb.nt", "kb.nq", "KB.TTL.GZ", "kb.trig", "kb.n3", "kb.rdf", "kb.jsonld", "kb.nt.xz"])
def test_every_rdf_syntax_loads_plain_or_compressed(tmp_path, name):
    content = serialize(parse(TURTLE, RdfFormat.TURTLE), format=RdfFormat.from_extension(name.lower().split(".")[1]))
    packed = {"gz": gzip.compress, "xz": lzma.compress}.get(name.lower()[-2:], bytes)(content)
    kb = loaded(tmp_path, write(tmp_path, name, packed))
    assert (kb.census.triples, kb.profile.name) == (4, "cndbpedia")
    assert names(kb, "青石橋") == names(kb, "老桥") == [EX + "a"]


def test_bad_lines_are_set_aside_with_their_numbers(tmp_path):
    lines = [
        "\ufeff" + LINE,
        f'<{EX}a b> <{EX}p> "space" .\n',
        f'<{EX}b> <{EX}p> "open .\n',
        LINE.replace("v", "w"),
        LINE.replace("v", "x"),
    ]
    kb = loaded(tmp_path, write(tmp_path, "kb.nt", "".join(lines)))
    assert (kb.census.triples, kb.census.rejected) == (3, 2)
    assert [line.split("\t")[1] for line in (kb.folder / "rejects.tsv").read_text().splitlines()] == ["2", "3"]


def test_blank_nodes_of_two_files_stay_apart(tmp_path):
    files = [write(tmp_path, name, LINE + f'_:x <{EX}p> "v" .') for name in ("a.nt", "b.nt")]
    assert loaded(tmp_path, *files).census.triples == 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("kb.nt", LINE + "junk\nmore junk\n", "most lines cannot be read, such as line 2"),
        ("kb.ttl", TURTLE + " :b :c", "kb.ttl"),
        ("kb.nt", "", "no triples"),
        ("kb.nt.gz", gzip.compress(LINE.encode() * 99)[:-20], "kb.nt.gz"),
        ("kb.txt", "only prose\nand more", "neither RDF nor a dump"),
    ],
    ids=["mostly bad", "turtle", "empty", "cut", "prose"],
)
def test_a_failed_load_leaves_the_earlier_kb(project, name, content, cause):
    project.loaded()
    with pytest.raises(InputError, match=cause):
        project.workspace.load(write(project.folder, name, content))
    assert project.select("SELECT ?name { ?s rdfs:label ?name }") == [("青石县",)]
    assert len(list((project.workspace.folder.path / "kb").iterdir())) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_cndbpedia_loads_with_its_mentions_and_concepts(tmp_path, encoding):
    (folder := tmp_path / "dump").mkdir()
    triples = '青石桥（青石县古桥）\t设计者\t<a>林一舟</a>\n青石桥（青石县古桥）\tBaiduTAG\t石拱桥\n青石桥（青石县古桥）\t题词\t"长虹\n'
    for name, text in {
        "baike_triples.txt": triples,
        "m2e.txt": "老桥\t青石桥（青石县古桥）\n",
        "concepts.txt": "石拱桥\t桥梁\n",
    }.items():
        write(folder, name, text.encode(encoding))
    kb = loaded(tmp_path, folder)
    bridge = kb.entity(names(kb, "老桥")[0])
    assert (bridge.labels, bridge.sense, list(map(kb.label, bridge.links))) == (("青石桥",), "青石县古桥", ["林一舟"])
    assert set(map(kb.label, kb.concepts.closure(bridge.concepts))) == {"石拱桥", "桥梁"}
    assert kb.written(bridge.iri, kb.properties.named("题词")[0]) == ['"长虹']


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8"])
def test_a_dump_with_a_long_ascii_start_keeps_its_chinese_lines(tmp_path, encoding):
    start = f"Model 7\tnote\t{'plain ' * 200}\n" * 200
    chinese = "青石桥\t设计者\t林一舟\n青石桥\t所在地\t青石县城关镇\n白沙塔\t建成时间\t明代万历年间\n"
    kb = loaded(tmp_path, write(tmp_path, "kb.txt", (start + chinese).encode(encoding)))
    assert kb.census.rejected == 0
    assert kb.written(names(kb, "青石桥")[0], kb.properties.named("设计者")[0]) == ["林一舟"]


def test_a_kb_that_was_loaded_without_the_newer_fields_opens(tmp_path):
    folder = loaded(tmp_path, write(tmp_path, "kb.ttl", TURTLE)).folder
    census = json.loads((folder / "census.json").read_bytes())
    for field in ("ignored", "discover", "wikibase"):
        del census["profile"][field]
    census["properties"] = {iri: fields[:2] for iri, fields in census["properties"].items()}
    (folder / "census.json").write_text(json.dumps(census))
    assert KnowledgeBase(folder).properties.named("长度") == [EX + "长度"]


def test_ownthink_loads_with_its_header_and_its_quotes(tmp_path):
    kb = loaded(
        tmp_path, write(tmp_path, "own.csv", '实体,属性,值\n青石桥[古桥],描述,"一座桥,很老"\n青石桥[古桥],标签,桥梁\n')
    )
    bridge = kb.entity(names(kb, "青石桥")[0])
    assert (bridge.sense, bridge.abstract, names(kb, "实体")) == ("古桥", "一座桥,很老", [])


def test_a_kb_is_reused_until_its_file_changes(project):
    first = project.loaded().folder
    assert project.loaded().folder == first
    assert project.kb(':b rdfs:label "白沙县" .').loaded().names.exact("白沙县")
    assert not first.exists()


def test_another_kb_is_refused_once_there_are_facts(project):
    project.extracted("青石桥", '<table class="infobox"><tr><th>长度<td>120米</table>')
    other = write(project.folder, "other.nt", LINE)
    with pytest.raises(WorkspaceError, match="load --replace"):
        project.workspace.augment(kb=other)
    project.workspace.load(other, replace=True)
    assert project.workspace.augment().facts == {"accepted": 1}


def test_a_profile_names_the_kbs_own_vocabulary(project):
    profile = write(
        project.folder, "mine.toml", f'labels = ["{EX}name"]\nentity_namespace = "{EX}new/"\ndeny = ["设计*"]'
    )
    project.kb(':q1 :name "青石桥" .').page(
        "青石桥", '<table class="infobox"><tr><th>设计者<td>许青<tr><th>长度<td>120米</table>'
    )
    project.augment(profile=str(profile))
    assert [(fact.subject.iri, fact.predicate.label) for fact in project.workspace.facts()] == [(EX + "q1", "长度")]
    assert project.select("SELECT ?name { :q1 ?p '120米' . ?p :name ?name }") == [("长度",)]


def test_a_wrong_profile_is_refused_by_name(project):
    with pytest.raises(UsageError, match="no such profile"):
        project.workspace.load(project.kb_file, profile="freebase")
    with pytest.raises(kgaug.KgaugError, match="lables"):
        project.workspace.load(project.kb_file, profile=str(write(project.folder, "p.toml", "lables = []")))


def test_a_dump_with_a_fourth_column_is_refused(tmp_path):
    (dump := tmp_path / "kb.tsv").write_text("深圳\t别名\t鹏城\t已核\n广州\t别名\t羊城\t已核\n", "utf-8")
    with pytest.raises(InputError, match="4 fields"):
        loaded(tmp_path, dump)
