"""What looks like a fault of a crawl or a copy retracts nothing, is named by page, and can be settled by page."""

import json
import os

import pytest
from support import archive, infobox, listed_box, page, release, warc

import kgaug
from kgaug.pipeline import genres
from kgaug.tables import Article

URL = "https://baike.example.org/item/"
BOX = listed_box(长度="120米", 设计者="许青", 所在地="青石县")
BRIDGES = ("甲桥", "乙桥", "丙桥", "丁桥")
BLOCKED = page("安全验证", "<p>请输入验证码")


def bridges(project):
    return {subject for subject, _, _ in project.facts()}


def crawl(project, day, **answers):
    """Add a night's crawl, in which each bridge that is named gives its answer, and refresh."""
    (project.pages / f"{day}.warc").write_bytes(warc(day, *((URL + name, answer) for name, answer in answers.items())))
    return project.augment()


@pytest.fixture
def site(project):
    crawl(project, 0, **{name: page(name, BOX) for name in BRIDGES})
    return project


@pytest.mark.parametrize(
    "blocked", [BLOCKED, page("出错了", infobox(状态="404"), url=URL + "error")], ids=["bare", "URL"]
)
def test_a_verification_page_saved_over_a_page_with_a_url_is_held_back(project, blocked):
    file = project.page("甲桥", BOX, url=URL + "1")
    project.augment()
    before, whole = project.ids(), file.read_bytes()
    file.write_text(blocked, "utf-8")
    run = project.augment()
    assert (run.pages, run.needs_attention, run.problems[0].page, project.ids()) == (1, True, URL + "1", before)
    file.write_bytes(whole)
    assert (project.augment().problems, project.ids()) == ([], before)


@pytest.mark.parametrize("url", ["", URL + "1"], ids=["no URL", "a URL"])
def test_a_page_that_is_held_back_stays_so_when_its_file_is_packed(project, url):
    file = project.page("甲桥", BOX, url=url)
    project.augment()
    file.write_text(error := page("出错了", listed_box(状态="繁忙", 原因="维护", 地点="机房")), "utf-8")
    project.augment()
    (project.pages / "a.zip").write_bytes(archive({"a.html": error}))
    file.unlink()
    run = project.augment()
    assert (run.pages, run.kept, bridges(project)) == (1, 1, {"甲桥"})


def test_a_new_title_at_a_url_is_believed_only_with_the_old_rows(site):
    run = crawl(
        site, 1, 甲桥=page("甲大桥", BOX), 乙桥=page("出错了", listed_box(状态="繁忙", 原因="维护", 地点="机房"))
    )
    assert ([problem.title for problem in run.problems], bridges(site)) == (["乙桥"], {"甲大桥", *BRIDGES[1:]})


def test_a_page_that_is_gone_for_three_nights_is_retracted_and_each_night_says_so(site):
    for day, status in ((1, 404), (2, 410), (3, 404)):
        assert bridges(site) == set(BRIDGES)
        run = crawl(site, day, 甲桥=status)
        assert (run.gone, run.needs_attention, [problem.page for problem in run.problems]) == (1, False, [URL + "甲桥"])
    assert (bridges(site), site.augment().problems) == (set(BRIDGES[1:]), [])
    crawl(site, 4, 甲桥=page("甲桥", BOX))
    assert bridges(site) == set(BRIDGES)


def test_an_answer_in_between_starts_the_count_of_nights_again(site):
    for day, answer in enumerate((404, 404, ("revisit", page("甲桥", BOX)), 404, 503, 404), 1):
        crawl(site, day, 甲桥=answer)
    assert bridges(site) == set(BRIDGES)


def test_a_saved_page_is_retracted_when_crawls_find_its_url_gone(project):
    saved = project.page("甲桥", BOX, url=URL + "1")
    os.utime(saved, (0, 0))
    for day in range(3):
        assert crawl(project, day, **{"1": 404}).pages == (day < 2)
    assert bridges(project) == set()


def test_a_site_whose_pages_are_all_gone_is_held_back_each_night_until_that_is_believed(site):
    for day in range(1, 5):
        run = crawl(site, day, **dict.fromkeys(BRIDGES, 404))
    assert (run.kept, run.needs_attention, bridges(site)) == (4, True, set(BRIDGES))
    site.augment(accept_losses="甲桥")
    assert bridges(site) == set(BRIDGES[1:])
    site.augment(accept_losses=True)
    assert bridges(site) == set()


def test_a_real_loss_asks_for_a_look_once_is_named_by_page_and_is_accepted_by_page(site):
    (site.pages / "1.warc").write_bytes(warc(1, *((URL + name, page(name, "<p>已删除")) for name in BRIDGES[:2])))
    first = site.run("augment")
    assert first.returncode == 3
    assert f"{URL}甲桥 (甲桥): it no longer gives any fact" in first.stderr
    later = site.run("augment", "--json", "--accept-loss", URL + "甲桥")
    assert later.returncode == 0
    assert [problem["page"] for problem in json.loads(later.stdout)["problems"]] == [URL + "乙桥"]
    assert bridges(site) == set(BRIDGES[1:])


def test_a_redesign_that_is_held_back_does_not_slip_through_on_a_busy_night(project):
    names = [f"第{number}桥" for number in range(40)]
    crawl(project, 0, **{name: page(name, BOX) for name in names})
    assert crawl(project, 1, **{name: page(name, infobox(长度="120米")) for name in names[:3]}).kept == 3
    assert crawl(project, 2, **{name: page(name, BOX.replace("120", "150")) for name in names[3:]}).kept == 3


@pytest.mark.parametrize(
    "spoilt",
    [archive({"甲桥.html": page("甲桥", BOX)}), archive({}), b"PK", archive({"甲桥.html": ""})],
    ids=["most members gone", "no members", "cut short", "an empty member"],
)
def test_a_damaged_archive_retracts_nothing_until_that_is_believed(project, spoilt):
    file = project.pages / "a.zip"
    file.write_bytes(archive({f"{name}.html": page(name, BOX) for name in BRIDGES}))
    project.augment()
    file.write_bytes(spoilt)
    assert (project.augment().needs_attention, bridges(project)) == (True, set(BRIDGES))
    project.augment(accept_losses=file)
    assert bridges(project) <= {"甲桥"}


def test_a_release_that_reads_a_page_otherwise_trips_no_guard(site, monkeypatch):
    with release("甲|乙"):
        monkeypatch.setattr(
            genres, "parse_page", lambda *given, real=genres.parse_page: Article(real(*given).subject, ())
        )
        assert (site.augment().kept, bridges(site)) == (0, set())


def test_a_kb_that_shrinks_sharply_is_held_back_until_that_is_believed(project):
    labels = [f':e{number} rdfs:label "第{number}镇" .\n' for number in range(40)] + [':b rdfs:label "甲桥" .']
    project.kb("".join(labels)).extracted("甲桥", BOX)
    before = project.ids()
    project.kb("".join(labels[:20]))
    for _ in range(2):
        run = project.augment()
        assert run.needs_attention
        assert "from 41 triples to 20" in run.problems[0].reason
        assert project.ids() == before
    with pytest.raises(kgaug.KgaugError, match="shrunk"):
        project.workspace.load()
    assert project.workspace.load(replace=True).triples == 20
    assert (project.augment().needs_attention, project.ids() & before) == (False, set())


def test_a_failure_in_learning_is_reported_and_its_model_is_not_kept(project, monkeypatch):
    def failing(*_):
        raise RuntimeError("out of luck")

    said = []
    project.workspace.progress.say = said.append
    with monkeypatch.context() as broken:
        broken.setattr(genres, "survey", failing)
        project.extracted("甲桥", BOX)
        first = project.workspace.folder.state().corpus
        project.augment()
        assert project.workspace.folder.state().corpus == first  # nothing better could be learned
    assert any("甲桥.html" in line and "out of luck" in line for line in said)
    project.augment()
    assert project.workspace.folder.state().corpus != first


def test_a_fault_of_the_machine_in_learning_ends_the_run(project, monkeypatch):
    def failing(*_):
        raise PermissionError(13, "Permission denied", "meta.json")

    monkeypatch.setattr(genres, "survey", failing)
    with pytest.raises(kgaug.KgaugError, match="Permission denied"):
        project.extracted("甲桥", BOX)
    assert not project.workspace.folder.state().corpus
