"""Checking statements against tables. Nothing is recorded."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from pathlib import Path

import msgspec

from kgaug.api.arguments import KbSource, PathLike, Paths, inputs_of, one_of
from kgaug.api.workspace import DEFAULT_WORKSPACE, Workspace
from kgaug.claims import Checker, Claim, Limits, Method, Shelf, Source, Verdict, sources_of
from kgaug.claims.prose import check_prose
from kgaug.errors import InputError, UsageError, one_line
from kgaug.pipeline.parsing import parsed
from kgaug.pipeline.steps import open_kb
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress
from kgaug.sources import Page, Skipped, find_pages
from kgaug.values import split_bracket

_Task = tuple[Claim | Skipped, tuple[Source, ...] | None]  # None where no table has the claim's id
_CLAIMS_A_BATCH = 40
_PAGES_A_BATCH = 4
_NAMESAKES = 3


class Verifier:
    """Checks statements against the tables in some files. With a `kb`, its aliases link too."""

    def __init__(
        self,
        tables: Paths,
        kb: KbSource = (),
        *,
        workspace: PathLike = DEFAULT_WORKSPACE,
        profile: str = "",
        subject: str = "",
        method: Method = "ranking",
        limits: Limits | None = None,
        explain: bool = False,
        adversarial: bool = False,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._inputs, self._workers = inputs_of(tables, subject), workers
        self._workspace, self._progress = Path(workspace).resolve(), progress or Progress()
        method = one_of(method, Method, "method")
        loaded = Workspace(workspace, progress=progress).knowledge_base(kb, profile=profile) if kb else None
        aliases = partial(_other_names, loaded.folder) if loaded else None  # a worker opens the KB for itself
        self._checker = Checker(method, limits or Limits(), aliases, explain, adversarial)

    def check(self, statement: str, table: str | None = None) -> Verdict:
        """Check one statement, against the `table` with an id or else the one that it is about."""
        if not statement.strip():
            raise UsageError("the statement is empty")
        if table is not None and not self._shelf.has(table):
            raise UsageError(f"no table has the id {table}; an id looks like {self._shelf.sources[0].id}")
        return self._checker.check(Claim(statement), self._shelf.about(statement, table))

    def check_all(self, claims: Iterable[Claim | Skipped]) -> Iterator[Verdict | Skipped]:
        """Check many claims in parallel, and yield the verdicts in their order."""
        step, tasks = partial(_check, self._checker), map(self._task, claims)
        with Workers(self._workers) as workers:
            yield from workers.map(step, tasks, lambda _: 1 / _CLAIMS_A_BATCH)

    def check_prose(self) -> Iterator[Verdict | Skipped]:
        """Yield a verdict on each sentence that a table of its own page supports or contradicts."""
        with Workers(self._workers) as workers:
            for found in workers.map(partial(_check_page, self._checker), self._pages(), lambda _: 1 / _PAGES_A_BATCH):
                yield from found

    @cached_property
    def _shelf(self) -> Shelf:
        sources: list[Source] = []
        for page in self._pages():
            article = page if isinstance(page, Skipped) else parsed(page)
            if isinstance(article, Skipped):
                self._progress.say(f"Skipped {article.file}: {article.reason}")
            else:
                sources += sources_of(page.file, article)
        if not sources:
            raise InputError("there is no table to check against")
        return Shelf(sources)

    def _pages(self) -> Iterator[Page | Skipped]:
        return find_pages(self._inputs, self._workspace)

    def _task(self, claim: Claim | Skipped) -> _Task:
        if isinstance(claim, Skipped):
            return claim, None
        name = None if claim.table is None else str(claim.table)
        return claim, self._shelf.about(claim.text, name) if name is None or self._shelf.has(name) else None


def verify(statement: str, tables: Paths, kb: KbSource = (), *, workspace: PathLike = DEFAULT_WORKSPACE) -> Verdict:
    """Check a statement against the tables in some files. `Verifier` has more options, and reads them only once."""
    return Verifier(tables, kb, workspace=workspace, explain=True).check(statement)


def read_claims(path: PathLike) -> Iterator[Claim | Skipped]:
    """Read a JSON Lines file of claims. One without an id gets its line's number."""
    text = Page(str(path), str(path), "json", Path(path).read_bytes()).text
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                claim = msgspec.json.decode(line, type=Claim)
            except (msgspec.DecodeError, RecursionError) as error:
                yield Skipped(f"{path}:{number}", f'a claim is a JSON object with a "text": {one_line(error)}')
            else:
                yield Claim(claim.text, number, claim.table) if claim.id == "" else claim


def _check(checker: Checker, task: _Task) -> Verdict | Skipped:
    claim, sources = task
    if isinstance(claim, Skipped):
        return claim
    if sources is None:
        return Verdict(claim.id, claim.text, reason=f"no table has the id {claim.table}")
    return checker.check(claim, sources)


def _check_page(checker: Checker, page: Page | Skipped) -> list[Verdict | Skipped]:
    if isinstance(page, Skipped):
        return [page]
    if isinstance(article := parsed(page), Skipped):
        return [article]
    return list(check_prose(page, Shelf(sources_of(page.file, article)), checker))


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
