"""Phase 1: read the files that are new or changed, and work out which pages that bears on."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath

import msgspec
from msgspec.structs import replace

from kgaug.errors import InputError, one_line
from kgaug.identity import code_version, digest, public_url
from kgaug.kb.load import holds_kb
from kgaug.messages import phrase
from kgaug.pipeline.genres import genre_of
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.parsing import Unparsed, parse_key, parse_step
from kgaug.sources import Input, Page, Skipped, Visit, list_files, read_file
from kgaug.sources.files import OWN_FILE, may_hold_pages, printable
from kgaug.sources.sites import read_site
from kgaug.workspace.files import File, content_of, lineage, real_path, stamp_of
from kgaug.workspace.intake import Intake
from kgaug.workspace.keys import hand_over
from kgaug.workspace.outputs import Outputs

_BATCH_BYTES = 2**21


def remember_inputs(job: Job, inputs: Sequence[Input]) -> list[Input]:
    """Note the inputs for later runs, and return those to read: these, or without any, all that were noted."""
    for given in inputs:
        _bring_back(job, given)
    named = [replace(job.files.remember(given), path=given.path) for given in inputs if "://" not in given.path]
    known = job.files.inputs()
    if not known and not job.ledger.state.snapshot:
        raise InputError("no pages have been named; give files or folders")
    return named or known


def ingest_pages(job: Job, inputs: Sequence[Input], settings: Settings) -> None:
    state = job.ledger.state
    if settings.sites is not None:
        state.sites = tuple(str(Path(site).absolute()) for site in settings.sites)
    sites = tuple(read_site(Path(site)) for site in state.sites)
    job.files.look_for_missing()
    intake = Intake(job.ledger)
    reader = _Reader(job, intake, digest(code_version(), msgspec.json.encode(sites)))
    with job.progress.stage("Reading pages") as advance:
        for file, key, result in job.workers.map(partial(parse_step, sites), reader.unparsed(inputs), _weight):
            if isinstance(result, Skipped):
                job.run.skip(result)
                intake.fail(file)
            else:
                job.captures.keep_parse(key, *result)
            advance(1)
            job.checkpoint()
    intake.finish()
    for url, count in job.captures.refresh():
        job.progress.say(f"{count:,} pages with different titles give {url} as their address; they are kept apart")
    hand_over(job.ledger)
    job.ledger.commit()


def _bring_back(job: Job, given: Input) -> None:
    """What the user names is no longer forgotten.

    A file brings back the pages in it that were forgotten singly, unless it is a bundle that is named every night.
    """
    if "://" in given.path:
        if not job.files.let_in(public_url(given.path)):
            raise InputError(f"{public_url(given.path)}: no such file or folder; `kgaug crawl` fetches pages")
        job.captures.touch_unplaced()
        return
    path = real_path(given.path)
    job.files.let_in(path)
    if not (file := job.files.at(path)) or not (forgotten := job.files.forgotten()):
        return
    pages = job.captures.names_in(file.id)
    if len(pages) == 1 or all(real_path(other.path) != path for other in job.files.inputs()):
        for name in forgotten.intersection(name for names in pages for name in names):
            job.files.let_in(name)
        job.captures.touch_unplaced()


@contextmanager
def watching_missing(job: Job, inputs: Sequence[Input]) -> Iterator[None]:
    """Report the inputs that are gone. One whose pages all turn up elsewhere meanwhile was renamed, and is let go."""

    def pages_in(given: Input) -> int:
        return sum(job.pages.count_in_file(file.id) for file in job.files.under(real_path(given.path)))

    before = {given: pages_in(given) for given in job.files.inputs() if not Path(given.path).exists()}
    yield
    for given, count in before.items():
        if count and not pages_in(given):
            job.files.drop_inputs([given])
            job.progress.say(f"{given.name} is no longer an input, since it is gone and its pages are elsewhere")
        elif given in inputs:
            job.run.skip(
                Skipped(given.name, phrase("no such file or folder; its facts stay until `kgaug forget` is run"))
            )


def _content(file: Path) -> str:
    try:
        return content_of(file) if file.is_file() else ""  # a pipe can be read only once
    except OSError:
        return ""  # reading it names the cause


def _weight(unparsed: Unparsed) -> float:
    """Weigh a page for batching."""
    return len(unparsed.page.content) / _BATCH_BYTES * genre_of(unparsed.page).slowness


class _Reader:
    """Walks the inputs, notes all that their changed files hold, and yields the pages that were never parsed."""

    def __init__(self, job: Job, intake: Intake, version: str) -> None:
        self._job, self._intake, self._version = job, intake, version
        self._inputs = {real_path(given.path): given for given in job.files.inputs()}
        self._forgotten = job.files.forgotten()
        self._kb = {real_path(source) for source in job.ledger.state.kb.sources}
        self._outputs = Outputs(job.folder)

    def unparsed(self, inputs: Sequence[Input]) -> Iterator[Unparsed]:
        for given in inputs:
            if not (root := Path(given.path)).exists():
                continue
            if page := genre_of(given).whole(given):
                yield from self._of_whole(given, page)
                continue
            for file in list_files(root, exclude=self._job.folder.path.resolve()):
                try:
                    yield from self._of_file(file, given, is_named=file == root)
                except FileNotFoundError as error:  # a broken link, or a file that went away meanwhile
                    self._job.run.skip(Skipped(printable(str(file)), error.strerror or one_line(error)))

    def _of_file(self, file: Path, given: Input, is_named: bool) -> Iterator[Unparsed]:
        path = real_path(file)
        above = lineage(path)
        if self._is_forgotten(above) or (not is_named and not self._kb.isdisjoint(above) and holds_kb(file)):
            return
        # A file that is linked into a folder lies under no input.
        name = self._name(above) or printable(str(given.name / file.relative_to(given.path)))
        subject = self._subject(above) or given.subject
        known, written = self._job.files.at(path), stamp_of(file)
        if known and (known.stamp == self._stamp(written, name, subject) or self._intake.is_open(known)):
            return
        if not known and not is_named and not may_hold_pages(file):
            self._job.run.passed_over += 1
            return
        content = _content(file)
        is_output = bool(content) and self._outputs.has(file, content)
        if is_output and is_named:
            self._job.run.skip(Skipped(name, OWN_FILE))
        if not known and is_output:
            return
        if not known and (old := self._as_it_was(path, name, content)):
            self._job.files.move(old, path)
            subject = self._carry_over(old, path, name, subject)
            if self._is_forgotten(above):
                return
        opened = self._job.files.note(path, name, subject, content)
        self._intake.open(opened, self._stamp(written, name, subject))
        if not is_output:
            yield from self._noted(opened, read_file(file, replace(given, subject=subject), name))

    def _of_whole(self, given: Input, page: Page | Skipped) -> Iterator[Unparsed]:
        file = self._job.files.note(real_path(given.path), given.name, "", "")
        if not self._intake.is_open(file):
            self._intake.open(file, "")
            yield from self._noted(file, iter([page]))

    def _noted(self, file: File, records: Iterator[Page | Visit | Skipped]) -> Iterator[Unparsed]:
        for record in records:
            if isinstance(record, Skipped):
                self._job.run.skip(record)
                self._intake.fail(file.id)
            elif isinstance(record, Visit):
                self._intake.add_visit(file, record)
            else:
                key = parse_key(record, self._version)
                self._intake.add_page(file, record, key)
                if not self._job.captures.is_parsed(key):
                    yield Unparsed(file.id, key, record)

    def _as_it_was(self, path: str, name: str, content: str) -> File | None:
        """Find a new file among the known: a missing one of its content, or one that a link led to under its name."""
        namesakes = (file for file in self._job.files.named(name) if self._inputs.keys().isdisjoint(lineage(file.path)))
        return self._job.files.missing_like(path, content) or next(namesakes, None)

    def _carry_over(self, old: File, path: str, name: str, subject: str) -> str:
        """Let a moved file stay forgotten, or keep its subject. Return its subject."""
        if self._is_forgotten(lineage(old.path)):
            for before, now in zip(lineage(old.path), lineage(path), strict=False):
                if now in self._inputs:
                    break
                if before in self._forgotten:
                    self._job.files.leave_out(now)
                    self._forgotten.add(now)
                    break
        elif old.subject and not subject:
            self._job.files.remember(Input(path, old.subject, name=name))
        return subject or old.subject

    def _is_forgotten(self, above: list[str]) -> bool:
        """The nearest word counts: a file may be named inside a forgotten folder."""
        return next(
            (path in self._forgotten for path in above if path in self._forgotten or path in self._inputs), False
        )

    def _name(self, above: list[str]) -> str:
        """Name a file by an input that holds it, whichever is being read: the widest with a relative name, if any."""
        inputs = [path for path in reversed(above) if path in self._inputs]
        names = [PurePath(self._inputs[path].name, above[0].removeprefix(path).lstrip(os.sep)) for path in inputs]
        return str(min(names, key=PurePath.is_absolute)) if names else ""

    def _subject(self, above: list[str]) -> str:
        subjects = (self._inputs[path].subject for path in above if path in self._inputs)
        return next(filter(None, subjects), "")

    def _stamp(self, written: str, name: str, subject: str) -> str:
        return digest(self._version, written, name, subject)
