import pickle
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, table

from kgaug import words
from kgaug.errors import InputError
from kgaug.identity import code_version
from kgaug.sources import Page
from kgaug.sources.sites import Markup, read_site
from kgaug.tables import parse_page
from kgaug.values import Date, parse, read_header
from kgaug.values.notation import respeller

LANGUAGES = EXAMPLES / "extending/languages"
FIGURES = table("Ort|Einwohner", "Lindenau|1.250")


@pytest.fixture(scope="module", autouse=True)
def german():
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("KGAUG_LANGUAGES", str(LANGUAGES))
        yield words.added_language("de")


def last_cell(form, text, url="", sites=()):
    [parsed] = parse_page(Page("page", "/page", form, text.encode(), url=url), sites).tables
    return parsed.language, parsed.grid[-1][-1].text


def add_language(monkeypatch, folder, text, code="xx"):
    (folder / code).mkdir(parents=True)
    (folder / code / "words.toml").write_text(text, "utf-8")
    monkeypatch.setenv("KGAUG_LANGUAGES", str(folder))


@pytest.mark.parametrize(
    ("written", "common"),
    [
        ("1.234.567,89", "1,234,567.89"),
        ("1 990", "1,990"),
        ("3,5–4,25 m", "3.5–4.25 m"),
        ("rund 2 Billionen Euro", "about 2 trillion €"),
        ("▲ 1.250", "▲ 1,250"),
        ("12.480 (31.12.2020)", "12,480 (31 December 2020)"),
        ("1,5; 2,5\n3,5", "1.5; 2.5\n3.5"),
        ("Umsatz (in Mio. Euro)", "Umsatz (in million €)"),
        ("Mai 1987 bis heute", "May 1987 to present"),
        ("4. März 1921 in Bonn", "4 March 1921 in Bonn"),
        ("k. A.", "unknown"),
    ],
)
def test_values_are_respelled_in_the_common_notation(german, written, common):
    assert respeller(german).respelled(written) == common


@pytest.mark.parametrize(
    "text", ["Der 20. Juli 1944", "1.001 Nacht", "Mai Zetterling", "Meter", "1.2.3", "3.14", "30.02.1964", "Bonn, Köln"]
)
def test_names_and_what_is_no_value_in_the_language_stay_as_they_are(german, text):
    assert respeller(german).respelled(text) == text


@settings(max_examples=30)
@given(st.decimals(0, 10**12, places=3), st.dates().filter(lambda day: 1000 <= day.year <= 2200))
def test_any_german_number_or_date_is_read_as_it_was_meant(german, amount, day):
    respelled = respeller(german).respelled
    assert parse(respelled(f"{amount:,}".translate(str.maketrans(",.", ".,")))).amount == amount
    assert parse(respelled(f"{day:%d.%m.%Y}")) == Date(day.year, day.month, day.day)


@pytest.mark.parametrize(
    ("html", "sites", "read"),
    [
        (f'<html lang="de-AT">{FIGURES}</html>', [], ("de", "1,250")),
        (f'<html lang="en"><div class="mw-parser-output" lang="de">{FIGURES}</div></html>', [], ("de", "1,250")),
        (FIGURES, [Markup(language="de")], ("de", "1,250")),
        (FIGURES, [], ("", "1.250")),
        (f'<html lang="fr">{FIGURES}</html>', [], ("", "1.250")),
        (f'<html lang="de">{FIGURES}</html>', [Markup(language="en")], ("", "1.250")),
    ],
)
def test_a_page_is_in_a_language_only_if_it_or_its_site_file_says_so(html, sites, read):
    assert last_cell("html", html, sites=sites) == read


def test_wikitext_is_in_the_language_of_its_wiki():
    wikitext = "{|\n| Lindenau || 1.250\n|}"
    assert last_cell("wikitext", wikitext, "https://de.wikipedia.org/wiki/Lindenau") == ("de", "1,250")
    assert last_cell("wikitext", wikitext, "https://en.wikipedia.org/wiki/Lindenau") == ("", "1.250")


def test_a_number_in_a_file_of_tables_is_respelled_once_or_not_at_all():
    sites = [Markup(language="de")]
    assert last_cell("csv", "Ort;Fläche\nEschach;2,5\nLindenau;41,275\n", sites=sites) == ("de", "41.275")
    assert last_cell("json", '{"id": 1, "rows": [["Lindenau", 41.275]]}', sites=sites) == ("de", "41.275")


def test_a_languages_header_words_hold_only_in_its_tables():
    header = read_header("Postleitzahl")
    assert (header.expect, header.in_language("de").expect) == ("any", "code")


def test_a_language_reaches_another_process_by_its_code(german):
    assert pickle.loads(pickle.dumps(german)) is german


def test_a_change_to_a_language_is_a_change_to_the_code(monkeypatch, tmp_path):
    before = code_version()
    monkeypatch.setenv("KGAUG_LANGUAGES", str(shutil.copytree(LANGUAGES, tmp_path / "moved")))
    assert code_version() == before
    add_language(monkeypatch, tmp_path / "other", 'properties = "Ort"', "de")
    assert code_version() != before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[notation", "words.toml"),
        ("decimals = 1", "unknown field `decimals`"),
        ("[notation]\ndecimal_mark = ','", "none of the `group_marks`"),
        ("[notation]\ndates = ['(?P<year>1)']", "needs the groups"),
        ("[patterns]\ntime_header = ['(']", "no regular expression"),
        ("[patterns]\ntime_heder = ['jahr']", "cannot have 'time_heder'"),
        ("[patterns]\nplaceholder = ['^unbekannt$']", "cannot have 'placeholder'"),
        ("[tables.months]\nMai = 'May'", "from 1 to 12"),
        ("synonyms = ['Ort|Stadt']", "cannot have `synonyms`"),
    ],
)
def test_a_folder_that_could_not_be_used_is_refused_with_the_cause(monkeypatch, tmp_path, text, cause):
    add_language(monkeypatch, tmp_path, text)
    with pytest.raises(InputError, match=cause):
        code_version()


def test_a_built_in_language_cannot_be_replaced(monkeypatch, tmp_path):
    add_language(monkeypatch, tmp_path, 'properties = "town"', "en")
    with pytest.raises(InputError, match="built in"):
        code_version()


def test_a_variable_that_names_the_languages_own_folder_is_refused(monkeypatch):
    monkeypatch.setenv("KGAUG_LANGUAGES", str(LANGUAGES / "de"))
    with pytest.raises(InputError, match="holds no language's folder"):
        code_version()


def test_a_site_file_that_names_a_missing_language_is_refused(tmp_path):
    (tmp_path / "site.toml").write_text('language = "fr"')
    with pytest.raises(InputError, match="KGAUG_LANGUAGES"):
        read_site(tmp_path / "site.toml")
