from hypothesis import given, settings
from hypothesis import strategies as st

from kgaug.sources import Subject
from kgaug.statements import Checker, Statement, source_tables
from kgaug.tables import Article
from kgaug.tables.sheets import JsonTable

NAMES = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple"]
PIECES = [
    *NAMES[:3],
    *"goals date not most than more and or all only same total average twice between second half oldest a million km".split(),  # noqa: SIM905
    *[
        "0",
        "1",
        "2",
        "-3",
        "4.5",
        "1999",
        "2-1",
        "1:05",
        "9" * 400,
        "3 May 1931",
        "May 1931",
        "0th",
        "5 kg",
        "(",
        ",",
        "",
    ],
    *["甲", "比", "多", "最高", "第三", "两倍", "不", "1999年", "3月", "5万", "５", "²", "İ", "\n"],
]
phrases = st.lists(st.sampled_from(PIECES), max_size=2).map(" ".join)
statements = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=12).map(" ".join)
grids = st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(phrases, min_size=n, max_size=n), min_size=1, max_size=6))
tallies = st.lists(st.integers(10, 900), min_size=3, max_size=6, unique=True)


def check(statement, rows, **options):
    return Checker(**options).check(
        Statement(statement), list(source_tables("t", Article(Subject(), (JsonTable("t", rows).table,))))
    )


def teams(goals):
    return [["Team", "Goals"], *zip(NAMES, goals, strict=False)]


@settings(max_examples=300)
@given(statements, grids)
def test_any_statement_gets_a_consistent_answer_that_repeats(statement, rows):
    found = check(statement, rows, explain=True, adversarial=True)
    assert found == check(statement, rows, explain=True, adversarial=True)
    assert 0 <= found.probability <= 1
    assert (found.verdict == "unknown") == bool(found.reason)
    assert found.verdict == "unknown" or (found.verdict == "supported") == (found.probability > 0.5)
    assert all(row < len(rows) and column < len(rows[0]) for row, column in found.cells)


@given(tallies)
def test_comparisons_and_superlatives_agree_with_arithmetic(goals):
    for statement, true in {
        "Alder scored more goals than Birch.": goals[0] > goals[1],
        "Alder的Goals比Birch少": goals[0] < goals[1],
        "Cedar scored the most goals.": goals[2] == max(goals),
        f"The teams scored a total of {sum(goals)} goals.": True,
    }.items():
        assert check(statement, teams(goals)).verdict == ("supported" if true else "refuted"), statement


@given(tallies, st.randoms())
def test_the_order_of_rows_does_not_change_a_verdict(goals, random):
    header, *rows = teams(goals)
    statement = f"Birch scored {goals[0]} goals."
    shuffled = random.sample(rows, len(rows))
    assert check(statement, [header, *rows]).verdict == check(statement, [header, *shuffled]).verdict == "refuted"
