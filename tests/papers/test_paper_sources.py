import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from kgaug.errors import InputError
from kgaug.papers import load_paper, paper_name, parse_paper

MAIN = r"\documentclass{article}\begin{document}%s\end{document}"
FILES = {
    "main.tex": MAIN % r"\input{parts/results}",
    "parts/results.tex": "Found \\input table.tex\n% \\input{old}\n",
    "parts/table.tex": "the table.",
    "old.tex": "Left out.",
    "letter.tex": MAIN % "Hi",
}


def folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


def tar(path, files, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def prose(path):
    return " ".join(passage.text for passage in parse_paper(load_paper(path)).passages)


@pytest.mark.parametrize(
    "pack",
    [
        lambda path: folder(path, FILES),
        lambda path: folder(path, FILES) / "main.tex",
        lambda path: tar(path / "paper.tar.gz", FILES),
        lambda path: tar(path / "paper.tar.xz", FILES, "w:xz"),
        lambda path: tar(path / "2101.00001", FILES),
        lambda path: tar(path / "paper.tar", {f"./inner/{name}": text for name, text in FILES.items()}, "w"),
        lambda path: zipped(path / "paper.zip", FILES),
    ],
)
def test_inputs_are_put_in_place_in_each_form_of_paper(tmp_path, pack):
    assert prose(pack(tmp_path)) == "Found the table."


def test_a_single_compressed_file_is_known_by_its_content(tmp_path):
    (path := tmp_path / "2101.00001").write_bytes(gzip.compress((MAIN % "Alone.").encode()))
    assert prose(path) == "Alone."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings_and_line_ends_are_read(tmp_path, encoding):
    text = "A naïve café model, after the Müller façade rule."
    (path := tmp_path / "paper.tex").write_bytes((MAIN % f"% a comment\r\n{text}\r\n").encode(encoding))
    assert prose(path) == text


def test_a_package_of_the_papers_macros_is_read_and_a_style_is_not(tmp_path):
    files = {
        "main.tex": r"\documentclass{article}\usepackage[a]{names, venue,booktabs}\begin{document}\net\end{document}",
        "names.sty": r"\newcommand{\net}{TideNet}",
        "venue.sty": r"\def\net{Other}\def\@maketitle{}",
    }
    assert prose(folder(tmp_path, files)) == "TideNet"


def test_a_missing_input_is_passed_over(tmp_path):
    assert prose(folder(tmp_path, {"main.tex": MAIN % r"Kept.\input{figure}"})) == "Kept."


@pytest.mark.parametrize("target", ["../other", "parts/../../other", "{root}/other.tex"])
def test_an_input_outside_the_paper_is_refused(tmp_path, target):
    folder(tmp_path, {"other.tex": "Other.", "paper/main.tex": MAIN % rf"\input{{{target.format(root=tmp_path)}}}"})
    with pytest.raises(InputError, match="leads outside the paper"):
        load_paper(tmp_path / "paper")


def test_a_link_outside_the_paper_is_refused(tmp_path):
    folder(tmp_path, {"other.tex": "Other.", "paper/main.tex": MAIN % r"\input{linked}"})
    (tmp_path / "paper/linked.tex").symlink_to(tmp_path / "other.tex")
    with pytest.raises(InputError, match=r"linked\.tex is a link that leads outside"):
        load_paper(tmp_path / "paper/main.tex")


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize("name", ["../other.tex", "{root}/other.tex", "a/../../other.png"])
def test_an_archive_with_a_path_that_leads_outside_is_refused(tmp_path, pack, name):
    path = pack(tmp_path / "paper", FILES | {name.format(root=tmp_path): "x"})
    with pytest.raises(InputError, match=r"other\.... leads outside the archive"):
        load_paper(path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"figure.png": "x"}, r"no \.tex file"),
        ({"a.tex": "a", "b.tex": "b"}, "documentclass"),
        ({"main.tex": MAIN % r"\input{a}", "a.tex": r"\input{a}"}, r"a\.tex inputs itself"),
        ({"main.tex": MAIN % (r"\input{a}" * 50), "a.tex": r"\input{b}" * 50, "b.tex": "b"}, "limit of 2,000"),
        ({"main.tex": "%PDF-1.5"}, "PDF"),
        ({"main.tex": "x" * (8 * 2**20 + 1)}, "bytes of LaTeX"),
    ],
)
def test_what_is_no_paper_is_refused_with_its_cause(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        load_paper(tar(tmp_path / "paper.tgz", files))


def test_a_cut_archive_and_a_missing_file_are_refused(tmp_path):
    path = tar(tmp_path / "paper.tar.gz", FILES)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="ended before"):
        load_paper(path)
    with pytest.raises(InputError, match="No such file"):
        load_paper(tmp_path / "absent.tex")


@pytest.mark.parametrize("file", ["1810.04805", "1810.04805.tex", "1810.04805.tar.gz", "in/1810.04805.ZIP"])
def test_a_papers_name_loses_only_its_extension(file):
    assert paper_name(Path(file)) == "1810.04805"
