"""Each message in the code and the templates has a translation. A failure prints the entries to add."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from string import Formatter

import jinja2
import polib
import pytest
from jinja2.ext import extract_from_ast
from selectolax.lexbor import LexborHTMLParser

import kgaug
from kgaug.views.translation import LANGUAGES

PACKAGE = Path(kgaug.__file__).parent
KEYS_TAKEN = {"phrase": 1, "message": 1, "plural": 2, "_": 1, "ngettext": 2}  # by each marker, as its first arguments

each_language = pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {"en"}))


def calls_in_python(source):
    if "kgaug.messages" not in source:
        return
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in KEYS_TAKEN:
            yield node.func.id, [getattr(argument, "value", None) for argument in node.args]


def calls_in_template(source):
    for _, marker, arguments in extract_from_ast(jinja2.Environment().parse(source), KEYS_TAKEN):
        yield marker, arguments if isinstance(arguments, tuple) else [arguments]


@cache
def messages():
    """Return the file of each message, by its singular and its plural."""
    files = {}
    for pattern, calls in (("*.py", calls_in_python), ("*.html", calls_in_template)):
        for file in sorted(PACKAGE.rglob(pattern)):
            for marker, arguments in calls(file.read_text("utf-8")):
                keys = arguments[: KEYS_TAKEN[marker]]
                assert all(isinstance(key, str) for key in keys), f"{file}: {marker}() takes its text as a literal"
                files[keys[0], keys[1] if len(keys) > 1 else ""] = file.relative_to(PACKAGE)
    return files


@cache
def entries(language):
    files = sorted((PACKAGE / "views/locale" / language).glob("*.po"))
    return [entry for file in files for entry in polib.pofile(str(file)).translated_entries()]


def translations(entry):
    return tuple(entry.msgstr_plural.values()) or (entry.msgstr,)


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@each_language
def test_every_message_is_translated(language):
    translated = {(entry.msgid, entry.msgid_plural) for entry in entries(language)}
    missing = [
        polib.POEntry(
            msgid=one, msgid_plural=many, msgstr_plural={0: ""} if many else {}, occurrences=[(str(file), "")]
        )
        for (one, many), file in messages().items()
        if (one, many) not in translated
    ]
    if missing:
        pytest.fail(f"Add to a catalogue in kgaug/views/locale/{language}:\n\n" + "\n".join(map(str, missing)), False)


@each_language
def test_every_translation_is_used(language):
    assert [entry.msgid for entry in entries(language) if (entry.msgid, entry.msgid_plural) not in messages()] == []


@each_language
def test_a_translation_has_the_values_of_its_message(language):
    for entry in entries(language):
        for text in translations(entry):
            assert placeholders(text) == placeholders(entry.msgid_plural or entry.msgid), entry.msgid


@each_language
def test_catalogues_that_share_a_message_agree_on_it(language):
    said = defaultdict(set)
    for entry in entries(language):
        said[entry.msgid, entry.msgid_plural].add(translations(entry))
    assert {key: texts for key, texts in said.items() if len(texts) > 1} == {}


def test_no_template_has_words_of_its_own():
    unmarked = {}
    for file in PACKAGE.rglob("*.html"):
        tokens = jinja2.Environment().lex(file.read_text("utf-8"))
        tree = LexborHTMLParser("".join(text for _, kind, text in tokens if kind == "data"))
        tree.strip_tags(["code", "kbd", "style", "script"])
        labels = [
            node.attributes.get(name) or "" for node in tree.css("*") for name in ("title", "placeholder", "aria-label")
        ]
        if words := set(re.findall("[A-Za-z]*[a-z]{3}", " ".join([tree.text(separator=" "), *labels]))) - {"kgaug"}:
            unmarked[file.name] = words
    assert unmarked == {}


def test_the_screens_raise_their_errors_with_messages():
    unmarked = []
    for file in (*PACKAGE.glob("server/screens/*.py"), *PACKAGE.glob("review/*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            causes = getattr(node.exc, "args", ()) if isinstance(node, ast.Raise) else ()
            if any(isinstance(cause, ast.Constant | ast.JoinedStr) for cause in causes):
                unmarked.append(f"{file.name}:{node.lineno}")
    assert unmarked == []
