import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgaug.errors import InputError, LimitError
from kgaug.papers import Leaderboard, Taxonomy, find_results, parse_paper


def paper(body, preamble=""):
    return parse_paper(rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}")


def tabular(rows):
    return rf"\begin{{tabular}}{{ll}}{rows}\end{{tabular}}"


def texts(rows, preamble=""):
    return paper(tabular(rows), preamble).tables[0].texts


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("tabular", "[t]{@{}l|p{2cm}@{}}"),
        ("tabular*", r"{\linewidth}{ll}"),
        ("tabularx", r"{\linewidth}{lX}"),
        ("tabulary", "{5cm}{LL}"),
        ("longtable", "[c]{ll}"),
        ("tabu", r" to \linewidth {XX}"),
    ],
)
def test_each_kind_of_tabular_gives_a_grid(name, arguments):
    (table,) = paper(rf"\begin{{{name}}}{arguments} a & b \\ c & d \\ \end{{{name}}}").tables
    assert table.texts == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"$91.4 \pm 0.2$", "91.4 ±0.2"),
        (r"91.4\%", "91.4%"),
        (r"R\&D", "R&D"),
        (r"ReefNet~\citep[see][]{reef}", "ReefNet [cite]"),
        (r"\makecell[l]{Top-1\\[-2pt]error}", "Top-1 error"),
        (r"\begin{tabular}[c]{@{}c@{}}Top-1\\error\end{tabular}", "Top-1 error"),
        (r"\cellcolor[HTML]{EEEEEE}\textcolor{red}{7.5}", "7.5"),
        (r"\rotatebox[origin=c]{90}{Kelp}", "Kelp"),
        (r"7.5\footnote{See 2.}", "7.5"),
        (r"7.5$^2$", "7.5^2"),
        (r"$\frac{1}{2}$", "1⁄2"),
        (r"M\"uller", "Müller"),
        ("7.5 % & 8.5\n", "7.5"),
        (r"\vrule width 0pt height 11pt Kelp", "Kelp"),
    ],
)
def test_a_cell_has_the_text_that_a_reader_sees(source, text):
    assert texts(f"a & {source}") == [["a", text]]


def test_spans_fill_their_slots_and_share_an_origin():
    (table,) = paper(tabular(r"\multirow{2}{*}{Method} & \multicolumn{2}{c}{Kelp} \\ & P & R")).tables
    assert table.texts == [["Method", "Kelp", "Kelp"], ["Method", "P", "R"]]
    assert table.grid[0][0].origin == table.grid[1][0].origin != table.grid[0][1].origin == table.grid[0][2].origin


def test_a_negative_multirow_reaches_upwards():
    assert texts(r" & 1 \\ \multirow{-2}{*}{A} & 2") == [["A", "1"], ["A", "2"]]


def test_rules_leave_no_text_and_mark_the_header():
    read = paper(
        tabular(r"\toprule[1pt] a & b \\ \cmidrule(l{2pt}r){1-2} \midrule c & d \\[3pt] [1] e & f \\ \bottomrule")
    )
    assert read.tables[0].texts == [["a", "b"], ["c", "d"], ["[1] e", "f"]]
    assert [row[0].header for row in read.tables[0].grid] == [True, False, False]


def test_bold_marks_are_kept():
    (row,) = paper(tabular(r"\textbf{1} & {\bf 2} & $\mathbf{3}$ & \emph{4}")).tables[0].grid
    assert [cell.bold for cell in row] == [True, True, True, False]


@pytest.mark.parametrize(
    ("preamble", "use"),
    [
        (r"\newcommand{\net}{TideNet}", r"\net"),
        (r"\newcommand\net[2][Tide]{#1#2}", r"\net{Net}"),
        (r"\def\net#1{Tide#1}", r"\net{Net}"),
        (r"\def\a{TideNet}\let\net\a\def\a{other}", r"\net"),
        (r"\newcommand{\net}{TideNet}\providecommand{\net}{other}", r"\net"),
        (r"\newcommand{\algorithm}{TideNet}", r"\algorithm"),
        (r"\newenvironment{net}{Tide}{Net}", r"\begin{net}\end{net}"),
        ("", r"\iffalse other \else TideNet\fi"),
    ],
)
def test_the_papers_own_macros_are_expanded(preamble, use):
    assert texts(f"a & {use}", preamble) == [["a", "TideNet"]]


def test_xspace_keeps_words_apart():
    assert texts(r"\net is & \net-L", r"\def\net{TideNet\xspace}") == [["TideNet is", "TideNet-L"]]


def test_a_macro_may_write_cells():
    assert texts(r"\row{a}{1} \row{b}{2}", r"\newcommand{\row}[2]{#1 & #2 \\}") == [["a", "1"], ["b", "2"]]


@pytest.mark.parametrize("definition", [r"\def\loop{\loop}", r"\def\loop{x\loop\loop}", r"\def\loop#1{\loop{#1#1}}"])
def test_a_macro_that_expands_for_ever_is_refused_by_name(definition):
    with pytest.raises(LimitError, match=r"the macro \\loop does not stop expanding"):
        paper(r"\loop x", definition)


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        ("Dear editor,", "not a LaTeX document"),
        (r"\begin{document}\begin{tabular}{ll} a & 9", r"begin\{tabular\} is never closed"),
        (r"\begin{document}\section{Results} We", r"begin\{document\} is never closed"),
        (r"\newcommand{\net}{TideNet \begin{document}\end{document}", "} is missing, after `TideNet"),
        (r"\begin{document}" + "{" * 1000, "groups inside one another"),
        (tabular(r"\multicolumn{1000}{c}{a} \\" * 51), "cells in a paper"),
    ],
)
def test_a_broken_paper_is_refused_with_its_cause(latex, cause):
    with pytest.raises(InputError, match=cause):
        parse_paper(latex)


def test_tables_nested_to_the_limit_are_read():
    depth = 77
    assert len(paper(r"\begin{tabular}{l} a & b & c & d & " * depth + r"\end{tabular}" * depth).tables) == depth


def test_nothing_is_executed(tmp_path):
    read = paper(rf"\immediate\write18{{touch {tmp_path}/made}}" + tabular("a & b"))
    assert len(read.tables) == 1
    assert not list(tmp_path.iterdir())


def test_verbatim_text_and_comments_hold_no_tables():
    assert paper(rf"\begin{{verbatim}}{tabular('a & b')}\end{{verbatim}} % {tabular('a & b')}" + "\n").tables == ()


@pytest.mark.parametrize("above", [True, False])
def test_each_table_of_a_float_gets_its_own_caption(above):
    pairs = [
        (rf"\caption{{On {name}}}\label{{{name}}}", rf"\resizebox{{5cm}}{{!}}{{{tabular('a & b')}}}") for name in "XY"
    ]
    read = paper(
        r"\section{Results}\begin{table*}[t]"
        + "".join("".join(p if above else p[::-1]) for p in pairs)
        + r"\end{table*}"
    )
    assert [(table.index, table.caption, table.id, table.headings) for table in read.tables] == [
        (0, "On X", "X", ("Results",)),
        (1, "On Y", "Y", ("Results",)),
    ]


def test_a_reference_ties_its_sentence_and_the_next_to_the_table():
    read = paper(
        r"\begin{abstract}Short.\end{abstract} First this. See Table~\ref{t} for more. It helps. Then that."
        rf"\begin{{table}}\caption{{C}}\label{{t}}{tabular('a & b')}\end{{table}}",
        r"\title{Tide\\Net\thanks{None}}",
    )
    assert (read.title, read.abstract) == ("Tide Net", "Short.")
    assert [each.text for each in read.passages if each.tables == (0,)] == ["See Table for more.", "It helps."]


WORDS = st.text("aZ09.", min_size=1, max_size=5)
DRESSES = st.sampled_from(["%s", r"\textbf{%s}", "$%s$", r"\own{%s}", r"\multicolumn{1}{|c|}{%s}", "{\\small %s}\n"])


@given(
    st.integers(1, 4).flatmap(
        lambda n: st.lists(st.lists(st.tuples(WORDS, DRESSES), min_size=n, max_size=n), min_size=1, max_size=4)
    )
)
def test_a_written_grid_is_read_back_however_it_is_dressed(rows):
    source = r" \\ \hline ".join(" & ".join(dress % word for word, dress in row) for row in rows)
    assert texts(source, r"\newcommand{\own}[1]{\emph{#1}}") == [[word for word, _ in row] for row in rows]


PIECES = r"""{ } [ ] ( & & & \\ \\ $ ^ #1 91.4 0.5/7 Kelp Accuracy Ours \a \def\b \newcommand \let \multirow{3} \multicolumn{2}{c} \hline
\caption \label{t} \ref{t} \' \cmidrule \frac \section \subfloat \begin{table} \end{table} \begin{tabular}{l} \end{tabular}"""
TAXONOMY = Taxonomy([Leaderboard("Sorting", "Kelp", "Accuracy")])


@given(st.lists(st.sampled_from(PIECES.split()), max_size=40), st.sampled_from([TAXONOMY, None]))
def test_any_source_is_refused_or_gives_rectangles_and_results_that_stand_in_their_cells(pieces, taxonomy):
    try:
        read = paper(tabular(r"Method & Kelp Accuracy \\ Ours & 91.4 \\" + " ".join(pieces)), r"\def\a#1{#1&}")
    except InputError as error:
        assert "\n" not in str(error)
        return
    assert all(len({len(row) for row in table.grid}) == 1 for table in read.tables)
    for result in find_results(read, taxonomy, everything=True):
        assert result.value in read.tables[result.table].texts[result.row][result.column]
