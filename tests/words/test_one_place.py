"""What is particular to a language is in `kgaug/words`, and nowhere else."""

import ast
import re
from pathlib import Path

import kgaug

PACKAGE = Path(kgaug.__file__).parent
# Modules for a format that is itself Chinese, or that has Chinese spellings among its own.
FORMATS = {
    "crawl/links.py": "the namespaces of Chinese wikis",
    "kb/dumps.py": "the dumps of Chinese KBs",
    "sources/files.py": "what a Chinese browser calls a saved page's folder",
    "sources/sites/baike_modules.py": "Baidu Baike's modules",
    "sources/sites/variants.py": "MediaWiki's converter of scripts",
    "tables/number_formats.py": "the number formats of Chinese Excel",
    "views/translation.py": "the languages that the screens are translated into",
}
MARK = re.compile(r"[\u3400-\u9fff]|\\u(?:3400|4e00|9fff|9fa5)|^(?:zh(?:-\w+)?|han|chinese)$", re.IGNORECASE)
NAME = re.compile(r"chinese|(?:^|_)han(?:_|$)|^rjieba$|^opencc$", re.IGNORECASE)
EXAMPLE = re.compile(r"\b(?:as in|such as) \S+")  # in a message or a help text


def chinese_in(source):
    """Yield the strings and names by which some code speaks of Chinese. Comments and docstrings may."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str) and node not in docstrings and MARK.search(EXAMPLE.sub("", node.value)):
                yield node.value
        else:
            names = (getattr(node, field, None) for field in ("id", "attr", "arg", "name", "module"))
            yield from (name for name in names if isinstance(name, str) and NAME.search(name))


def test_only_the_words_and_chinese_formats_speak_of_chinese():
    speaking = {}
    for file in PACKAGE.rglob("*.py"):
        name = file.relative_to(PACKAGE).as_posix()
        if not name.startswith("words/") and (marks := list(chinese_in(file.read_text("utf-8")))):
            speaking[name] = marks
    assert {name: marks for name, marks in speaking.items() if name not in FORMATS} == {}
    assert FORMATS.keys() <= speaking.keys()
