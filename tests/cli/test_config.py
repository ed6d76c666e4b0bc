"""Settings in `kgaug.toml`."""

import pytest
from support import EXAMPLES


def test_settings_come_from_a_file_whose_paths_are_its_own(project):
    (folder := project.folder / "site").mkdir()
    (folder / "kgaug.toml").write_text(
        f"workspace = 'w'\nkb = '{EXAMPLES}/cndbpedia.nt'\ninputs = ['{EXAMPLES}/pages']\nthreshold = 1"
    )
    (run,) = project.lines("--config", "site/kgaug.toml", "augment", "--json")
    assert "accepted" not in run["facts"]
    assert (folder / "w").is_dir()
    held = project.lines("export", "-w", "site/w", "--format", "jsonl", "--status", "held")[0]
    told = project.run("--config", "site/kgaug.toml", "review", "accept", held["id"]).stderr
    assert told.endswith("\n1 fact added, 0 removed.\n")
    assert [run["action"] for run in project.lines("runs", "-w", "site/w", "--json")] == ["augment", "review"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("treshold = 0.9", "unknown field `treshold`; the settings are workspace, workers,"),
        ("[crawl]\ndelay = 'slow'", "Expected `float`, got `str` - at `crawl.delay`"),
        ("kb = ['a.nt', 2]", "Expected `str`, got `int` - at `kb[1]`"),
        ("workers = true", "Expected `int`, got `bool` - at `workers`"),
        ("kb = a.nt", "line 1, column 6"),
    ],
)
def test_a_faulty_setting_is_named_with_its_file_and_its_cause(project, settings, cause):
    (project.folder / "kgaug.toml").write_text(settings)
    refused = project.run("runs")
    assert (refused.returncode, refused.stderr.startswith("kgaug: kgaug.toml: ")) == (2, True)
    assert cause in refused.stderr
