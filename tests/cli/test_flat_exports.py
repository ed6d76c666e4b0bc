import csv
import io

import pytest
from support import infobox, table

from kgaug.workspace.export import write_rows


def with_figures(project, *rows, caption="历年人口"):
    """Give the county a table of figures by year, read as that whatever the models say."""
    project.page("青石县", table(*rows, caption=caption))
    columns = {str(n): "measure" if name == "人口" else "qualifier" for n, name in enumerate(rows[0].split("|"))}
    pin = {"about": "page", "key": None, "columns": columns, "holds": "during"}
    line = {"file": "青石县.html", "structure": {"shape": "rows", "headers": [0]}, "interpretations": [pin]}
    pins = project.pins(line)
    project.augment(threshold=0, interpretations=pins)
    return project


def latest(project):
    return [line.split("\t")[2] for line in project.exported("cndbpedia", latest=True).splitlines()]


def test_latest_gives_each_flat_format_the_newest_figure(project):
    with_figures(project, "年份|人口", "2010年|31万人", "2020年|35万人", "2000年|28万人")
    assert "350000" not in project.exported("nt")
    triples = project.run("export", "--latest").stdout
    assert '"350000"' in triples
    assert triples.count('0000"') == 1
    assert latest(project) == ["350000"]
    (row,) = csv.DictReader(io.StringIO(project.exported("csv", latest=True)))
    assert list(row.items())[-4:] == [
        ("text", "35万人"),
        ("wording", "人口"),
        ("start", "2020-01-01"),
        ("end", "2020-12-31"),
    ]


@pytest.mark.parametrize(
    ("rows", "caption", "expected"),
    [
        (("年份|人口", "2020年|35万人", "2090年|50万人"), "", ["350000"]),
        (("年份|人口", "2020年|35万人", "2021年（预计）|36万人"), "", ["350000"]),
        (("年份|人口", "2010年|31万人", "2020年|35万人", "2020年|36万人"), "", []),
        (("年份|性别|人口", "2010年|女|15万人", "2020年|男|18万人"), "", []),
        (("年份|人口", "2010年|11万人", "2020年|15万人"), "城区人口", []),
    ],
    ids=["future", "forecast", "disagreeing", "qualified", "narrowed by its title"],
)
def test_latest_asserts_no_figure_that_more_than_its_time_limits(project, rows, caption, expected):
    assert latest(with_figures(project, *rows, caption=caption)) == expected
    assert len(project.ids()) == len(rows) - 1


def test_latest_gives_no_older_figure_where_the_kb_has_the_newest(project):
    project.kb(':青石县 rdfs:label "青石县" ; :人口 "35万人" .')
    assert latest(with_figures(project, "年份|人口", "2010年|31万人", "2020年|35万人")) == []
    assert len(project.ids("known")) == len(project.ids()) == 1


def test_latest_adds_no_second_value_to_one_without_a_time(project):
    project.page("青石县", infobox(人口="36万人"), file="box.html")
    assert latest(with_figures(project, "年份|人口", "2010年|31万人", "2020年|35万人")) == ["360000"]


def test_csv_has_no_terminal_codes():
    write_rows([["鹏城\x1b[31m\x9b", "a\nb", "=1", -1]], out := io.BytesIO())
    assert out.getvalue().decode() == '鹏城\ufffd[31m\ufffd,"a\nb",\'=1,-1\r\n'
