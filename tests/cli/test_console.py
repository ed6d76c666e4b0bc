import pytest

from kgaug.cli.console import count_of


@pytest.mark.parametrize(
    ("count", "things", "said"),
    [
        (1200, "new entities", "1,200 new entities"),
        (1, "new entities", "1 new entity"),
        (1, "facts added", "1 fact added"),
        (0, "results", "0 results"),
        (1, "bad lines", "1 bad line"),
    ],
)
def test_a_count_of_one_is_singular(count, things, said):
    assert count_of(count, things) == said
