"""Checking statements against tables. Nothing is recorded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec

from kgaug.api.arguments import KbSource, PathLike, Paths, inputs_of, one_of, paths_of
from kgaug.api.workspace import DEFAULT_WORKSPACE, Workspace
from kgaug.errors import InputError, UsageError, one_line
from kgaug.interpret.patterns import built_in_patterns, read_patterns
from kgaug.interpret.pins import read_pins
from kgaug.pipeline.parsing import parsed
from kgaug.pipeline.steps import open_kb
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress
from kgaug.sources import Page, Skipped, find_pages
from kgaug.sources.sites import Markup, read_site
from kgaug.statements import (
    Checker,
    Limits,
    Method,
    ReadingRules,
    SourceTable,
    Statement,
    TableIndex,
    Verdict,
    source_tables,
)
from kgaug.statements.checking import CHARACTERS
from kgaug.statements.prose import check_prose
from kgaug.statements.workspace_index import WorkspaceIndex
from kgaug.values import split_bracket

_Task = tuple[Statement | Skipped, tuple[SourceTable, ...] | None]  # None where no table has the statement's id
_STATEMENTS_A_BATCH = 40
_PAGES_A_BATCH = 4
_NAMESAKES = 3


class Verifier:
    """Checks statements against the tables in some files, or else against those of the workspace's pages.

    With a `kb`, its aliases link too. The other arguments are those of `Workspace.tables`.
    """

    def __init__(
        self,
        tables: Paths | None = None,
        kb: KbSource = (),
        *,
        workspace: PathLike = DEFAULT_WORKSPACE,
        profile: str = "",
        subject: str = "",
        sites: Paths = (),
        interpretations: PathLike | None = None,
        patterns: PathLike | None = None,
        method: Method = "ranking",
        limits: Limits | None = None,
        explain: bool = False,
        adversarial: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        method = one_of(method, Method, "method")
        self._inputs = None if tables is None else inputs_of(tables, subject)
        self._workspace, self._workers = Workspace(workspace, progress=progress), workers
        state = self._workspace.folder.state()
        if tables is None and not state.snapshot:
            raise UsageError(f"{workspace}: no pages have been read here; give --tables, or run `kgaug augment`")
        own = read_patterns(Path(patterns)) if patterns else state.patterns
        pins = read_pins(Path(interpretations), built_in_patterns() | own) if interpretations else state.pins
        self._rules = ReadingRules(own, pins)
        self._sites = [] if tables is None else [read_site(Path(site)) for site in paths_of(sites) or state.sites]
        loaded = None
        if tables is None and state.kb.name:  # the pages were read with this one
            loaded = self._workspace.loaded_kb()
        elif kb:
            loaded = self._workspace.knowledge_base(kb, profile=profile)
        aliases = partial(_other_names, loaded.folder) if loaded else None  # a worker opens the KB for itself
        self._checker = Checker(method, limits or Limits(), aliases, explain, adversarial)

    def check(self, statement: str, table: str | None = None) -> Verdict:
        """Check one statement, against the `table` with an id or else the one that it is about."""
        if not statement.strip():
            raise UsageError("the statement is empty")
        with self._tables() as index:
            asked, sources = _task(index, Statement(statement, table=table))
        if sources is None:
            example = "pages/NAME.html#0" if self._inputs is None else self._index.sources[0].id
            raise UsageError(f"no table has the id {table}; an id looks like {example}")
        assert isinstance(asked, Statement)
        return self._checker.check(asked, sources)

    def check_all(self, claims: Iterable[str | Mapping[str, Any] | Statement | Skipped]) -> Iterator[Verdict | Skipped]:
        """Check many texts, or dictionaries with a `text`, in parallel. Yield the verdicts in their order."""
        with self._tables() as index, Workers(self._workers) as workers:
            tasks = (_task(index, _as_statement(given)) for given in claims)
            yield from workers.map(partial(_check, self._checker), tasks, lambda _: 1 / _STATEMENTS_A_BATCH)

    def check_prose(self) -> Iterator[Verdict | Skipped]:
        """Yield a verdict on each sentence that a table of its own page supports or contradicts."""
        if self._inputs is None:
            raise UsageError("a workspace keeps no prose; name the pages with --tables")
        step = partial(_check_page, self._checker, self._sites, self._rules)
        with Workers(self._workers) as workers:
            for verdicts in workers.map(step, self._pages(), lambda _: 1 / _PAGES_A_BATCH):
                yield from verdicts

    @contextmanager
    def _tables(self) -> Iterator[TableIndex | WorkspaceIndex]:
        if self._inputs is not None:
            yield self._index
            return
        with self._workspace.folder.reading() as ledger:
            yield WorkspaceIndex(ledger, self._rules, self._checker.aliases)

    @cached_property
    def _index(self) -> TableIndex:
        sources: list[SourceTable] = []
        for page in self._pages():
            article = page if isinstance(page, Skipped) else parsed(page, self._sites)
            if isinstance(article, Skipped):
                self._workspace.progress.say(f"Skipped {article.file}: {article.reason}")
            else:
                sources += source_tables(page.file, article, self._rules)
        if not sources:
            raise InputError("there is no table to check against")
        return TableIndex(sources)

    def _pages(self) -> Iterator[Page | Skipped]:
        return find_pages(self._inputs or (), self._workspace.folder.path.resolve())


def verify(
    statement: str, tables: Paths | None = None, kb: KbSource = (), *, workspace: PathLike = DEFAULT_WORKSPACE
) -> Verdict:
    """Check a statement against the tables in some files, or the workspace's. `Verifier` has more options."""
    return Verifier(tables, kb, workspace=workspace, explain=True).check(statement)


def read_claims(path: PathLike) -> Iterator[Statement | Skipped]:
    """Read a JSON Lines file of statements. One without an id gets its line's number."""
    text = Page(str(path), str(path), "json", Path(path).read_bytes()).text
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                asked = msgspec.json.decode(line, type=Statement)
            except (msgspec.DecodeError, RecursionError) as error:
                yield Skipped(f"{path}:{number}", f'a claim is a JSON object with a "text": {one_line(error)}')
            else:
                yield Statement(asked.text, number, asked.table) if asked.id == "" else asked


def _as_statement(given: str | Mapping[str, Any] | Statement | Skipped) -> Statement | Skipped:
    if isinstance(given, Statement | Skipped):
        return given
    try:
        return msgspec.convert({"text": given} if isinstance(given, str) else given, Statement)
    except msgspec.ValidationError as error:
        raise UsageError(f'a claim is a text, or a dictionary with a "text": {error}') from None


def _task(index: TableIndex | WorkspaceIndex, asked: Statement | Skipped) -> _Task:
    if isinstance(asked, Skipped):
        return asked, None
    name = None if asked.table is None else str(asked.table)
    return asked, index.about(asked.text[:CHARACTERS], name) if name is None or index.has(name) else None


def _check(checker: Checker, task: _Task) -> Verdict | Skipped:
    asked, sources = task
    if isinstance(asked, Skipped):
        return asked
    if sources is None:
        return Verdict(asked.id, asked.text, reason=f"no table has the id {asked.table}")
    return checker.check(asked, sources)


def _check_page(
    checker: Checker, sites: Sequence[Markup], rules: ReadingRules, page: Page | Skipped
) -> list[Verdict | Skipped]:
    if isinstance(page, Skipped):
        return [page]
    if isinstance(article := parsed(page, sites), Skipped):
        return [article]
    return list(check_prose(page, TableIndex(source_tables(page.file, article, rules)), checker))


@lru_cache(maxsize=2**14)
def _other_names(folder: Path, name: str) -> tuple[str, ...]:
    """Return the labels and aliases of the entities with a name, unless so many have it that it tells nothing."""
    kb = open_kb(folder)
    entities = sorted({hit.iri for hit in kb.names.exact(name)})
    if len(entities) > _NAMESAKES:
        return ()
    aliases = [alias for iri in entities for predicate in kb.profile.aliases for alias in kb.written(iri, predicate)]
    labels = [split_bracket(label)[0] for iri in entities for label in kb.entity(iri).labels]
    return (*labels, *aliases)
