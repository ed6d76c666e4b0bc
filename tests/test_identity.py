import grimp
import pytest

from kgaug.identity import bears_on_facts, public_url


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://ann:p@ss@example.org/a?token=x&id=3", "https://example.org/a?id=3"),
        ("https://example.org/a?access_token=x#top", "https://example.org/a#top"),
        ("https://example.org/a;jsessionid=A1?API-Key=x&X-Amz-Date=1#id_token=x", "https://example.org/a"),
        ("//example.org/a?key=AIzaSyA1b2C3d4E5f6G7h8I9j0", "//example.org/a"),
    ],
)
def test_a_public_url_has_no_secrets(url, public):
    assert public_url(url) == public


@pytest.mark.parametrize(
    "url", ["https://example.org/@ann?key=深圳&&title=Token&sid=12#", "https://example.org/wiki/a#Password", "a?", ""]
)
def test_a_url_without_secrets_stays_as_it_is(url):
    assert public_url(url) == url


@pytest.mark.parametrize("name", ["cli/augment.py", "views/render.py", "__init__.py", "models/statements_right.json"])
def test_a_release_that_changes_only_the_ways_in_and_out_keeps_the_facts(name):
    assert not bears_on_facts(name)


@pytest.mark.parametrize("name", ["words/zh/tables.toml", "models/tables_row.json", "fuse/__init__.py", "new/file.py"])
def test_words_models_and_unknown_files_bear_on_facts(name):
    assert bears_on_facts(name)


def test_all_code_that_makes_or_spells_facts_counts_towards_the_version():
    graph = grimp.build_graph("kgaug", cache_dir=None)
    makers = ("pipeline.parsing", "pipeline.steps", "workspace.fact_update", "workspace.snapshot")
    used = {module for maker in makers for module in graph.find_upstream_modules(f"kgaug.{maker}")}
    files = {module.removeprefix("kgaug.").replace(".", "/") + ".py" for module in used}
    assert {name for name in files if not bears_on_facts(name)} <= {"errors.py", "progress.py"}
