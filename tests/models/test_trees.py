import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgaug.models.trees import Trees

LEAVES = st.integers(-30_000, 30_000).map(lambda leaf: leaf / 10_000)
TREES = st.recursive(
    LEAVES, lambda nodes: st.tuples(st.integers(0, 2), st.integers(0, 3), nodes, nodes).map(list), max_leaves=10
)


def walk(node, values):
    return walk(node[2] if values[node[0]] <= node[1] else node[3], values) if isinstance(node, list) else node


@given(st.lists(TREES, max_size=5), st.tuples(*[st.integers(-1, 4)] * 3))
def test_scoring_all_trees_at_once_equals_walking_each(trees, values):
    assert Trees(trees).score(values) == pytest.approx(sum(walk(tree, values) for tree in trees), abs=1e-9)
