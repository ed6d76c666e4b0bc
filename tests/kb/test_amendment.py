"""A release that differs in a few subjects is made from the last, and answers as a full load of it does."""

import pytest
from support import EX

from kgaug.kb import KnowledgeBase
from kgaug.kb.amendment import read_notes
from kgaug.kb.load import load

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
FUNCTIONAL = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://www.w3.org/2002/07/owl#FunctionalProperty>"
VILLAGES = [f'<{EX}村{n}> {LABEL} "第{n}村" .' for n in range(150)]
FIRST = [
    *VILLAGES,
    f'<{EX}桥> {LABEL} "青石桥" .',
    f'<{EX}桥> <{EX}长度> "7米" .',
    f'  <{EX}\\u6865> <{EX}宽度> "3米" .',  # the same subject, spelled otherwise
    f'<{EX}馆长> {LABEL} "馆长" .',
]


def loaded(folder, lines, earlier=None):
    (file := folder.with_suffix(".nt")).write_text("\n".join(lines), "utf-8")
    load([file], folder, earlier=earlier)
    return folder


def answers(folder):
    kb = KnowledgeBase(folder)
    names = {name: kb.names.exact(name) for name in ("青石桥", "白沙桥", "馆长", "第0村")}
    entities = {name: (kb.label(EX + name), kb.popularity(EX + name)) for name in ("桥", "村0", "村1")}
    return set(kb.store), kb.census, names, entities


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return loaded(tmp_path_factory.mktemp("kb") / "first", FIRST)


@pytest.mark.parametrize(
    ("lines", "amended"),
    [
        (FIRST[::-1], 0),
        ([line.replace("7米", "1921年").replace("青石", "白沙") for line in FIRST[1:]], 2),
        ([*FIRST, f"<{EX}桥> <{EX}馆长> <{EX}村1> .", "not a triple"], 1),
        ([*FIRST, f"<{EX}长度> {FUNCTIONAL} ."], 1),
        ([*FIRST, f'<{EX}桥> <http://schema.org/name> "白沙桥" .'], 1),
    ],
    ids=["other order", "other values", "an entity becomes a property", "axiom", "other profile"],
)
def test_an_amended_kb_equals_a_full_load(first, tmp_path, lines, amended):
    second = loaded(tmp_path / "second", lines, earlier=first)
    assert answers(second) == answers(loaded(tmp_path / "fresh", lines))
    assert read_notes(second).amended == amended
    assert all(file.stat().st_nlink > 1 for file in (first / "store").glob("*.sst"))


def test_a_blank_node_or_changes_that_add_up_take_a_full_load(first, tmp_path):
    with_blank = loaded(tmp_path / "blank", [*FIRST, f"<{EX}桥> <{EX}地址> _:a ."], earlier=first)
    second = loaded(tmp_path / "second", FIRST[2:], earlier=first)
    third = loaded(tmp_path / "third", FIRST[4:], earlier=second)
    assert [read_notes(folder).amended for folder in (with_blank, second, third)] == [0, 2, 0]
    assert KnowledgeBase(third).census.triples == len(FIRST) - 4
