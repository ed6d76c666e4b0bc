"""A model of a project's nights: random edits and housekeeping, and what must hold after each.

`tests/pipeline/test_nights.py` runs a few sequences, and `benchmarks/nights.py` many.
"""

import io
import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import threading
import urllib.request
from collections import Counter
from contextlib import ExitStack, chdir, closing
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from unittest import mock
from urllib.parse import urlencode

from msgspec.structs import replace
from pyoxigraph import DefaultGraph, RdfFormat, Store

from kgaug import Workspace
from kgaug.pipeline import job
from kgaug.workspace import keys, redirects, snapshot
from kgaug.workspace.pages import Pages
from kgaug.workspace.rdf import FACTS, PROVENANCE
from support.pages import archive, infobox, listed_box, page, table, warc
from support.patches import release, small_batches
from support.project import EX, PREFIXES

SITE, MIRROR, SITE_WIDE = (
    "https://baike.example.org/item/",
    "https://m.example.org/wiki/",
    "https://example.org/home",
)
PEOPLE = ("林一舟", "周小禾", "许青", "陈远帆", "柳知秋")
AREAS = ("7866", "78.66", "7.5", "75", "120")
HALLS = ("东湖馆", "南岭馆", "北川馆", "西岗馆")
BYSTANDERS = tuple(f"第{n}村" for n in range(300))  # beside which a night's change to the KB is a small one
SYNONYMS = ((), ("馆长|负责人",), ("馆长|创办人", "面积|占地"))
KEPT_IN = "the run that removed it was undone"
BLOCKED = page("安全验证", "<p>请输入验证码")

# Each run that is to be killed is forked from a process that has imported kgaug, and has opened no store.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["kgaug.api", "kgaug.cli", "pytest", "rdflib", "warcio.archiveiterator"])


def doomed_run(calls, delay, synonyms, inputs):
    """Make a night's run, and kill it at, or some seconds after, the nth call of the workspace's code."""

    def count(frame, *_):
        nonlocal calls
        if "/kgaug/workspace/" in frame.f_code.co_filename:
            calls -= 1
        if not calls:
            sys.settrace(None)
            kill = partial(os.kill, os.getpid(), signal.SIGKILL)
            threading.Timer(delay, kill).start() if delay else kill()

    job._SECONDS_A_COMMIT = 0
    with release(*synonyms):
        sys.settrace(count)
        Workspace(workers=1).augment(inputs)
        os._exit(0)


@dataclass
class Museum:
    """What one page, or one line of JSON Lines, says."""

    title: str
    fields: dict
    halls: dict
    url: str = ""
    is_wiki: bool = False
    rejected: set = field(default_factory=set)  # values of its infobox that must stay out

    def html(self):
        halls = table("名称|建成时间", *(f"{name}|{year}年" for name, year in self.halls.items()), caption="分馆")
        box = infobox if self.is_wiki else listed_box
        return page(self.title, box(**self.fields), halls if len(self.halls) > 1 else "", url=self.url)

    def line(self, name):
        rows = [["名称", "建成时间"], *([hall, f"{year}年"] for hall, year in self.halls.items())]
        return json.dumps({"id": name, "title": self.title, "caption": "分馆", "rows": rows}, ensure_ascii=False)


@dataclass
class Holder:
    """A file, with its museums by member or id."""

    museums: list
    names: list
    is_forgotten: bool = False
    is_spoilt: bool = False
    is_read: bool = False


def _ask(store, query, form="text/tab-separated-values"):
    request = urllib.request.Request(f"{store}/query?{urlencode({'query': query})}", headers={"Accept": form})
    with urllib.request.urlopen(request, timeout=60) as answer:
        return answer.read()


def triples(workspace, graph):
    return {str(triple) for triple in workspace.query(f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")}


def _lasting(workspace):
    """Return the two graphs, but for what they say of runs and redirects."""
    return {
        (graph, triple)
        for graph in (FACTS, PROVENANCE)
        for triple in triples(workspace, graph)
        if "urn:kgaug:run:" not in triple and "isReplacedBy" not in triple
    }


class Nights:
    """One project, whose files lie in `root`. `store` is where it pushes to."""

    def __init__(self, root, seed, store):
        self.chance, self.root, self.store = random.Random(seed), root, store
        self.log, self.kills, self.comparisons = [], 0, 0
        self.folder, self.files, self.site, self.crawled = "pages", {}, {}, {}
        self.known, self.synonyms, self.threshold, self.forgotten_urls = set(), (), 0.0, set()
        self.clock, self.copy, self.copied_run = 0, Store(), 0
        self.workspace = Workspace(workers=1)  # in the current folder, wherever the project has gone
        self._outside, self._release = ExitStack(), ExitStack()

    def __enter__(self):
        (home := self.root / "project").mkdir(parents=True)
        self._outside.enter_context(chdir(home))
        self._outside.enter_context(small_batches(3))
        self._outside.enter_context(self._release)
        self._release.enter_context(release())
        for folder in ("pages", "crawl"):
            Path(folder).mkdir()
        for begin in (self.add_page, self.add_page, self.add_lines, self.add_archive, self.crawl, self.change_kb):
            begin()
        self._refresh(kb="kb.ttl", threshold=self.threshold)
        for fact in list(self.workspace.facts()):
            if fact.object_label.endswith("公顷") and self.chance.random() < 0.5:
                self.workspace.review("founder").reject(fact.id)
                self._expect_to_stay_out(fact)
        self._refresh()
        self.workspace.push(f"{self.store}/update", replace=True)
        return self

    def __exit__(self, _, error, __):
        self._outside.close()
        if error:
            error.add_note("The nights were: " + "; ".join(self.log))

    # A night

    def night(self, kill=False):
        """Do a few things and refresh. With `kill`, a first try of that is killed."""
        before, is_housekeeping = self._accepted(), not kill and self.chance.random() < 0.25
        deeds = self.chance.sample(self.CHANGES, 0 if is_housekeeping else self.chance.randint(1, 3))
        deeds = [*sorted(deeds, key=self.COMMANDS.__contains__, reverse=True), self.chance.choice(self.HOUSEKEEPING)]
        if kill and deeds[-1] == "lose_projections":  # the graph has to be there, to be checked after the kill
            deeds.pop()
        self.log.append(" ".join(deeds))
        for deed in deeds:
            getattr(self, deed)()
        if kill:
            self._kill()
        self._refresh(accept_losses=not is_housekeeping and self.chance.random() < 0.2)
        if is_housekeeping:
            assert self._accepted() == before, "housekeeping changed the facts"
        self._check_whole()
        self._check_upkeep()
        self._check_rejections()
        self._check_copies()

    def compare_with_a_fresh_run(self):
        self.log.append("compare")
        self.workspace.forget(missing=True)
        self._refresh(relearn=True, accept_losses=True)
        fresh = self._fresh()
        kept_in = {fact.id for fact in self.workspace.facts() if fact.why == KEPT_IN}
        ours, theirs = (
            {
                fact.id: replace(fact, run=0)
                for fact in workspace.facts("accepted", "known", "held", "conflict", "rejected")
                if fact.id not in kept_in
            }
            for workspace in (self.workspace, fresh)
        )
        differing = [(ours.get(key), theirs.get(key)) for key in ours | theirs if ours.get(key) != theirs.get(key)]
        assert not differing, differing[:2]
        if not kept_in:
            assert not _lasting(self.workspace) ^ _lasting(fresh)
        shutil.rmtree(fresh.folder.path)
        self.comparisons += 1
        self._check_copies()

    def _refresh(self, **options):
        self.workspace.augment(self._inputs(), **options)
        for holder in self.files.values():
            holder.is_read = True

    def _inputs(self):
        is_new = not self.log or "rename_folder" in self.log[-1]
        return [self.folder, "crawl"] if is_new or self.chance.random() < 0.5 else []

    def _kill(self):
        before, runs, latest = self._accepted(), len(self.workspace.runs()), 2000
        while True:  # a run that ends before its death is followed by one that dies sooner
            doom = [
                self.chance.randrange(1, latest),
                self.chance.choice([0, 0.001, 0.01]),
                self.synonyms,
                self._inputs(),
            ]
            (run := FORKS.Process(target=doomed_run, args=doom)).start()
            run.join()
            ended = run.exitcode
            self._check_whole()
            if ended:
                break
            before, runs, latest = self._accepted(), runs + 1, max(doom[0] // 2, 2)
        assert ended == -signal.SIGKILL
        assert self._accepted() == before or len(self.workspace.runs()) > runs, "a killed run left a part of its work"
        self.kills += 1

    def _fresh(self):
        """Run afresh on the files that are not forgotten, with the same decisions and the same keys for pages."""
        fresh = Workspace("fresh", workers=1)
        fresh.load("kb.ttl")
        with self.workspace.folder.reading() as ledger, closing(sqlite3.connect(fresh.folder.ledger_file)) as seeded:
            known = {(capture.file, capture.part, capture.fetched): key for key, capture in Pages(ledger)}
            seeded.executemany(
                "INSERT INTO undone VALUES (?, ?, ?)", ledger.execute("SELECT * FROM undone WHERE NOT kept")
            )
            seeded.executemany(
                "INSERT INTO undone_cells VALUES (?, ?, ?)", ledger.execute("SELECT * FROM undone_cells")
            )
            seeded.executemany("INSERT INTO forgotten VALUES (?, ?)", ledger.execute(
                "SELECT * FROM forgotten WHERE given IN (SELECT value FROM json_each(?))", [json.dumps([*self.forgotten_urls])]
            ))  # fmt: skip
            seeded.commit()
        with self.workspace.folder.decisions() as ours, fresh.folder.decisions() as theirs:
            theirs.restore(ours)
        files = [self._path(name) for name, holder in self.files.items() if not holder.is_forgotten]
        with mock.patch.object(
            keys, "first_key", lambda _, new: known.get((new.file, new.part, new.fetched), "unknown")
        ):
            fresh.augment([*files, "crawl"], threshold=self.threshold)
        return fresh

    # What holds after each night

    def _accepted(self):
        return {fact.id for fact in self.workspace.facts()}

    def _check_whole(self):
        """The graph is the ledger's facts, and no entity in it is said to be replaced."""
        self.workspace.export(out := io.BytesIO(), "nt", provenance=True)
        (exported := Store()).load(out.getvalue(), RdfFormat.N_TRIPLES)
        facts, provenance = triples(self.workspace, FACTS), triples(self.workspace, PROVENANCE)
        differing = {str(quad.triple) for quad in exported} ^ (facts | provenance)
        assert not [
            triple for triple in differing if not triple.startswith("<urn:kgaug:run:") and "isReplacedBy" not in triple
        ]
        replaced = {triple.split()[0] for triple in provenance if "isReplacedBy" in triple}
        assert not replaced & {triple.split()[0] for triple in facts}

    def _check_upkeep(self):
        """What is kept up to date is as if it were worked out anew."""
        with self.workspace.folder.reading() as ledger:
            assert self.workspace.runs()[-1].tables == Counter(table.kind for _, table in Pages(ledger).tables())
            store = snapshot.open_snapshot(self.workspace.folder, ledger)
            assert set(store.quads_for_pattern(None, None, None, DefaultGraph())) == set(
                self.workspace.loaded_kb().store
            )
            if ledger.state.redirects_published:
                due = redirects.redirects(ledger, store)
                published = {triple for triple in triples(self.workspace, PROVENANCE) if "isReplacedBy" in triple}
                assert published == {triple for block in due for triple in block.triples}

    def _check_rejections(self):
        rejected = {(museum.title, value) for museum in self._museums() for value in museum.rejected}
        back = rejected & {(fact.subject.label, fact.object_label) for fact in self.workspace.facts()}
        assert not back, f"{back} was rejected, and has come back"

    def _check_copies(self):
        """A store that is pushed to has our two graphs, and one that follows the updates has our triples."""
        self.workspace.push(f"{self.store}/update", accept_losses=True)
        for graph in (FACTS, PROVENANCE):
            query = f"CONSTRUCT {{ ?s ?p ?o }} {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}"
            (pushed := Store()).load(_ask(self.store, query, "application/n-triples"), RdfFormat.N_TRIPLES)
            assert {str(quad.triple) for quad in pushed} == triples(self.workspace, graph)
        self.workspace.export_changes(out := io.BytesIO(), self.copied_run)
        self.copy.update(out.getvalue().decode())
        self.copied_run = self.workspace.runs()[-1].id
        self.workspace.export(out := io.BytesIO())
        (exported := Store()).load(out.getvalue(), RdfFormat.N_TRIPLES)
        plain, followed = ({str(quad.triple) for quad in store} for store in (exported, self.copy))
        assert plain <= followed <= triples(self.workspace, FACTS), (
            plain - followed,
            followed - triples(self.workspace, FACTS),
        )

    # Files

    def _path(self, name):
        return Path(self.folder, name)

    def _tick(self):
        self.clock += 1
        return self.clock

    def _museums(self):
        return [museum for holder in self.files.values() for museum in holder.museums] + list(self.site.values())

    def _museum(self, url=None):
        pick, title = self.chance.choice, f"青石{self._tick()}号博物馆"
        fields = {"馆长": pick(PEOPLE), "负责人": pick(PEOPLE), "面积": f"{pick(AREAS)}公顷", "所在地": "青石县"}
        halls = {name: pick((1921, 1950)) for name in self.chance.sample(HALLS, 3)}
        return Museum(
            title, fields, halls, pick(("", SITE + title)) if url is None else url, pick((True, False, False))
        )

    def _write(self, name):
        holder, path = self.files[name], self._path(name)
        pairs = list(zip(holder.names, holder.museums, strict=True))
        mark = self._tick()  # no two files have the same bytes, unless one was copied from the other
        if path.suffix == ".zip":
            content = archive({member: museum.html() for member, museum in pairs} | {"mark.md": str(mark)})
        elif path.suffix == ".jsonl":
            content = ("\n".join(museum.line(name) for name, museum in pairs) + "\n" * mark).encode()
        else:
            content = f"<!--{mark}-->{holder.museums[0].html()}".encode()
        self._put(path, content)
        holder.is_spoilt = holder.is_read = False

    def _put(self, path, content):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (1.7e9 + self._tick(),) * 2)

    def _add(self, suffix, museums, names):
        name = f"{self.chance.choice(['', 'more/'])}{self._tick()}{suffix}"
        self.files[name] = Holder(museums, names)
        self._write(name)

    def _some(self, *suffixes, test=lambda holder: not holder.is_forgotten):
        """Yield the name of one file, if any suits."""
        names = [name for name, holder in self.files.items() if name.endswith(suffixes or "") and test(holder)]
        return [self.chance.choice(names)] if names else []

    def _settled(self, *suffixes):
        """Yield the name of a file that was read as it is, and whose pages have no copies."""
        titles = Counter(museum.title for museum in self._museums())

        def suits(holder):
            is_sole = all(titles[museum.title] == 1 and museum.url != SITE_WIDE for museum in holder.museums)
            return holder.is_read and is_sole and not holder.is_forgotten and not holder.is_spoilt

        return self._some(*suffixes, test=suits)

    def _lose_track(self, *museums):
        """Nothing says any more which page these are, so a rejection need not follow them."""
        titles = {museum.title for museum in museums}
        for museum in (*museums, *self._museums()):
            if museum.title in titles:
                museum.rejected.clear()

    def _edit(self, museum):
        pick = self.chance.choice
        match self.chance.randrange(5):
            case 0:
                museum.fields[pick(("馆长", "负责人"))] = pick(PEOPLE)
            case 1:
                museum.fields["面积"] = f"{pick(AREAS)}公顷"
            case 2 | 3:
                museum.halls[pick(HALLS)] = pick((1921, 1950, 1987))
            case 4:
                museum.halls = dict(list(museum.halls.items())[1:]) or museum.halls

    # Changes

    def add_page(self):
        self._add(".html", [self._museum()], [""])

    def add_archive(self):
        self._add(".zip", [self._museum(), self._museum()], ["a.html", "b.html"])

    def add_lines(self):
        self._add(".jsonl", [self._museum("") for _ in range(3)], ["t1", "t2", self.chance.choice(["t1", "t3"])])

    def edit(self):
        for name in self._some():
            self._edit(self.chance.choice(self.files[name].museums))
            self._write(name)

    def remove_part(self):
        for name in self._some(test=lambda holder: len(holder.museums) > 1 and not holder.is_forgotten):
            number = self.chance.randrange(len(self.files[name].museums))
            del self.files[name].museums[number], self.files[name].names[number]
            self._write(name)

    def copy_page(self):
        for name in self._some(".html"):
            self._lose_track(museum := self.files[name].museums[0])
            self._edit(copy := deepcopy(museum))
            self._add(".html", [copy], [""])

    def change_url(self):
        for name in self._some(".html", ".zip"):
            museum = self.chance.choice(self.files[name].museums)
            museum.url = self.chance.choice(("", SITE + museum.title, MIRROR + museum.title, SITE_WIDE, SITE_WIDE))
            self._write(name)

    def replace_page(self):
        for name in self._some(".html"):
            self.files[name].museums = [self._museum()]
            self._write(name)

    def spoil(self):
        for name in self._some():
            whole = self._path(name).read_bytes()
            mark = f"<!--{self._tick()}-->"
            self._put(self._path(name), self.chance.choice((b"", whole[: len(whole) // 2], (mark + BLOCKED).encode())))
            self.files[name].is_spoilt, self.files[name].is_read = True, False
            self._lose_track(*self.files[name].museums)

    def delete(self):
        for name in self._some():
            self._path(name).unlink()
            self._lose_track(*self.files.pop(name).museums)

    def crawl(self):
        """Crawl for up to three days. Pages are edited, move, fail, go away and come back."""
        if len(self.site) < 4:
            museum = self._museum()
            self.site[SITE + museum.title] = museum
        gone = self.chance.choice([None, *self.site]) if self.crawled else None
        for _ in range(self.chance.choice((1, 3))):
            answers = [(url, 404 if url == gone else self._answer(url, museum)) for url, museum in self.site.items()]
            day = self._tick()
            Path(f"crawl/{day:05}.warc").write_bytes(warc(day, *((url, answer) for url, answer in answers if answer)))

    def _answer(self, url, museum):
        earlier = self.crawled.setdefault(url, [])
        match self.chance.randrange(8) if earlier else 0:
            case 0 | 1:
                self._edit(museum)
            case 2:
                museum.url = self.chance.choice(("", url, MIRROR + museum.title))
            case 3:
                return "revisit", self.chance.choice(earlier)
            case 4:
                return BLOCKED
            case _:
                return None
        earlier.append(museum.html())
        return earlier[-1]

    def change_kb(self):
        """The KB gains or loses museums and halls. It says nothing that kgaug could have published."""
        reviewed = [museum for museum in self._museums() if museum.rejected]
        changed = {self.chance.choice(reviewed or self._museums()).title, self.chance.choice(HALLS)}
        self.known = set(sorted(self.known)[-6:]) ^ changed
        entities = "".join(f':{name} rdfs:label "{name}" . ' for name in sorted({"青石县", *BYSTANDERS, *self.known}))
        Path("kb.ttl").write_text(f'{PREFIXES}{entities}:馆长 a owl:FunctionalProperty . :某馆 :馆长 "某人" .', "utf-8")

    def change_words(self):
        self.synonyms = self.chance.choice(SYNONYMS)
        self._release.close()
        self._release.enter_context(release(*self.synonyms))

    # Commands

    def forget_file(self):
        for name in self._some(test=lambda holder: holder.is_read and not holder.is_forgotten and not holder.is_spoilt):
            self.workspace.forget(self._path(name))
            self.files[name].is_forgotten = True
            assert not [
                source
                for fact in self.workspace.facts()
                for source in fact.sources
                if source.file == str(self._path(name)) and fact.why != KEPT_IN
            ]

    def forget_url(self):
        urls = sorted(
            {source.url for fact in self.workspace.facts() for source in fact.sources if fact.why != KEPT_IN} - {""}
        )
        for url in self.chance.sample(urls, min(len(urls), 1)):
            self.workspace.forget(url)
            self.forgotten_urls.add(url)
            for museum in self._museums():
                if museum.title in url or url == SITE_WIDE:  # it may come back under another URL
                    self._lose_track(museum)
            assert not [fact for fact in self.workspace.facts() if {source.url for source in fact.sources} == {url}]

    def forget_missing(self):
        self.workspace.forget(missing=True)

    def bring_back(self):
        for name in self._some(test=lambda holder: holder.is_forgotten):
            self.workspace.augment(self._path(name))
            self.files[name].is_forgotten = False
        with self.workspace.folder.reading() as ledger:
            self.forgotten_urls.intersection_update(ledger.column("SELECT given FROM forgotten"))
        if self.forgotten_urls:
            self.forgotten_urls.remove(url := min(self.forgotten_urls))
            self.workspace.augment(url)

    def undo(self):
        runs = [run for run in self.workspace.runs()[1:] if run.action != "review" and not run.undone]
        if runs := [run for run in runs if run.added or run.removed]:
            self.workspace.undo(self.chance.choice(runs[-3:]).id)

    def review(self):
        review, facts = self.workspace.review("keeper"), list(self.workspace.facts("accepted", "held", "conflict"))
        if not (facts := [fact for fact in facts if fact.why != KEPT_IN]):
            return
        areas = [fact for fact in facts if fact.object_label.endswith("公顷")]
        fact = self.chance.choice(self.chance.choice((facts, areas or facts)))
        action = self.chance.choice(("reject", "reject", "reject", "accept", "column", "link", "undo"))
        self.log[-1] += f" ({action} {fact.subject.label} {fact.object_label})"
        if action == "reject":
            review.reject(fact.id)
            self._expect_to_stay_out(fact)
        elif action == "column":
            review.correct_column(fact.id, property=EX + "备注")
        elif action == "link":
            review.relink(fact.id, fact.subject.label)
        else:
            self._lose_track(*self._museums())  # either may take a rejection back
            if action == "accept":
                review.accept(fact.id, column=self.chance.random() < 0.5)
            elif any(decision.author == "keeper" for decision in review.decisions()):
                review.undo()
        if self.chance.random() < 0.5:
            review.apply()

    def _expect_to_stay_out(self, fact):
        """Only an area is followed, since no other cell of its page has the same text."""
        museums = [museum for museum in self._museums() if museum.title == fact.subject.label]
        if len(museums) == 1 and fact.object_label.endswith("公顷"):
            museums[0].rejected.add(fact.object_label)

    def move_threshold(self):
        self.threshold = self.chance.choice((0.0, 0.0, 0.9))
        self.workspace.augment(threshold=self.threshold)

    # Housekeeping, which changes no fact

    def rest(self):
        pass

    def rename_file(self):
        for name in self._some(test=lambda holder: not holder.is_spoilt):
            new = f"{self._tick()}{Path(name).suffix}" if self.files[name].is_read else f"moved/{Path(name).name}"
            self._path(new).parent.mkdir(exist_ok=True)
            self._path(name).rename(self._path(new))
            self.files[new] = self.files.pop(name)

    def rename_folder(self):
        if not any(holder.is_spoilt for holder in self.files.values()):
            self.folder = Path(self.folder).rename(f"pages{self._tick()}").name

    def swap(self):
        for first, second in zip(self._settled(".html"), self._settled(".html"), strict=True):
            if first != second:
                self._path(first).rename(spare := self._path("spare"))
                self._path(second).rename(self._path(first))
                spare.rename(self._path(second))
                self.files[first], self.files[second] = self.files[second], self.files[first]

    def pack(self):
        for name in self._settled(".html"):
            self._path(name).unlink()
            self._add(".zip", self.files.pop(name).museums, [Path(name).name])

    def unpack(self):
        for name in self._settled(".zip"):
            self._path(name).unlink()
            for museum in self.files.pop(name).museums:
                self._add(".html", [museum], [""])

    def move_project(self):
        os.chdir(Path.cwd().rename(self.root / f"project{self._tick()}"))

    def lose_projections(self):
        shutil.rmtree(self.workspace.folder.path / self.chance.choice(("kb", "snapshots")))

    def lose_decisions(self):
        if not self.workspace.review().pending:
            (self.workspace.folder.path / "decisions.sqlite").unlink()

    COMMANDS = ("forget_file", "forget_url", "forget_missing", "bring_back", "undo", "review", "move_threshold")
    CHANGES = (
        *COMMANDS,
        *("review", "review", "edit", "edit", "edit", "crawl", "crawl", "change_url", "change_kb", "change_words"),
        *("add_page", "add_archive", "add_lines", "remove_part", "copy_page", "replace_page", "spoil", "delete"),
    )
    HOUSEKEEPING = (
        *("rest", "rest", "rename_file", "rename_file", "rename_folder", "swap", "pack", "unpack"),
        *("move_project", "lose_projections", "lose_decisions"),
    )
