"""What the docs name exists: links, headings, files and modules."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "kgaug"
MANUAL = [ROOT / "README.md", ROOT / "labels/README.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ("benchmarks", "docs", "examples", "kgaug", "labels", "mappings", "ontology", "scripts", "tests", "training")
PACKAGES = {init.parent.name for init in PACKAGE.glob("*/__init__.py")}

PATH = re.compile(rf"(?<![\w/.:~-])(?:{'|'.join(FOLDERS)})/[\w/.*-]*[\w*]")
PATH_IN_PACKAGE = re.compile(rf"`((?:{'|'.join(PACKAGES)})/[\w/*-]+\.(?:py|json|toml|txt|sql))`")
MODULE = re.compile(r"(?:python -m|from|import) ((?:benchmarks|training|kgaug)\.[a-z_.]*[a-z])")


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """Return the anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_module(path):
    return path.with_suffix(".py").exists() or (path / "__init__.py").exists()


def first_column(page, header):
    """Return the names in backticks in the first column of the table that starts with a header."""
    table = prose(page).partition(f"\n| {header} |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| (.*?) \|", table, re.MULTILINE)
    return {name for cell in cells for name in re.findall("`(.*?)`", cell)}


@each_page([*MANUAL, ROOT / "CHANGELOG.md"])
def test_links_lead_to_a_file_and_to_its_heading(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@each_page(MANUAL)
def test_the_files_and_modules_that_a_page_names_exist(page):
    text = page.read_text("utf-8")
    missing = [path for path in PATH.findall(text) if not any(ROOT.glob(path))]
    missing += [path for path in PATH_IN_PACKAGE.findall(text) if not any(PACKAGE.glob(path))]
    missing += [name for name in MODULE.findall(text) if not is_module(ROOT / name.replace(".", "/"))]
    assert missing == []


def test_the_architecture_lists_every_package_and_no_module_that_is_gone():
    page = ROOT / "docs/architecture.md"
    listed, of_workspace = first_column(page, "package"), first_column(page, "module of `workspace`")
    assert PACKAGES - listed == set()
    assert of_workspace
    modules = [PACKAGE / name for name in listed] + [PACKAGE / "workspace" / name for name in of_workspace]
    assert [module for module in modules if not is_module(module)] == []


def test_the_readme_links_to_every_page_of_the_manual():
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in prose(MANUAL[0])] == []


def test_every_file_of_labels_and_every_step_of_training_is_described():
    labels = {file.name for file in ROOT.glob("labels/*") if file.suffix in (".tsv", ".jsonl")}
    assert first_column(ROOT / "labels/README.md", "file") == labels
    steps = {file.stem.removeprefix("train_") for file in ROOT.glob("training/train_*.py")}
    assert first_column(ROOT / "docs/data.md", "step") == steps
