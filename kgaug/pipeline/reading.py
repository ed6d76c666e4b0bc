"""Phase 1: parse the pages that are new or changed, and stage them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgaug.errors import InputError
from kgaug.identity import digest
from kgaug.pipeline.job import Job
from kgaug.pipeline.steps import code_version, content_digest, parse_step
from kgaug.sources import Input, Page, Skipped, list_files, read_file
from kgaug.sources.files import printable
from kgaug.workspace.pages import Capture

_BATCH_BYTES = 2**21


def remember(job: Job, inputs: Sequence[Input]) -> list[Input]:
    """Note the inputs for later runs. Without any, return those that were noted."""
    ledger = job.ledger
    for given in inputs:
        path = _absolute(given)
        subject = given.subject or ledger.value("SELECT subject FROM inputs WHERE path = ?", path) or ""
        ledger.execute("INSERT OR REPLACE INTO inputs VALUES (?, ?, ?)", [path, subject, given.paper])
        ledger.execute("DELETE FROM forgotten WHERE name = ?", [printable(str(Path(given.path).resolve()))])
    known = {row[0]: Input(*row) for row in ledger.execute("SELECT path, subject, paper FROM inputs ORDER BY path")}
    if not known and not ledger.get("snapshot"):
        raise InputError("no pages have been named; give files or folders")
    if inputs:
        return [replace(known[_absolute(each)], path=each.path) for each in inputs]
    for path in (path for path in known if not Path(path).exists()):
        job.run.note(Skipped(path, "no such file or folder; its facts stay until `kgaug forget` is run"))
    return [each for path, each in known.items() if Path(path).exists()]


def read_pages(job: Job, inputs: Sequence[Input]) -> None:
    ledger = job.ledger
    ledger.execute("CREATE TEMP TABLE IF NOT EXISTS opened (path TEXT PRIMARY KEY, stamp TEXT)")
    forgotten = {name for (name,) in ledger.execute("SELECT name FROM forgotten")}
    with job.progress.stage("Reading pages") as advance:
        for found, result in job.workers.map(parse_step, _changed(job, inputs, forgotten), _weight):
            if isinstance(found, Capture) and isinstance(result, bytes):
                if forgotten.isdisjoint((found.key, found.url)):
                    job.pages.stage(found, result)
            elif isinstance(found, str) and isinstance(result, Skipped):
                job.problem(result, found)
            advance(1)
            job.checkpoint()
    # A file with a problem gets no stamp, so that each run reports it.
    ledger.execute("INSERT OR REPLACE INTO files SELECT * FROM opened WHERE path NOT IN (SELECT path FROM troubled)")
    origins = ledger.execute("SELECT origin, count(*) FROM pages GROUP BY origin")
    job.run.pages_missing = sum(count for origin, count in origins if not Path(origin).exists())
    ledger.commit()


def _weight(found: tuple[str, Page]) -> float:
    """Weigh a page for batching. LaTeX is slow to read for its size."""
    return len(found[1].content) / _BATCH_BYTES * (8 if found[1].format == "paper" else 1)


def _changed(job: Job, inputs: Sequence[Input], forgotten: set[str]) -> Iterator[tuple[str, Page]]:
    for given in inputs:
        if given.paper:
            yield from _changed_paper(job, given)
            continue
        for file in list_files(Path(given.path), exclude=job.folder.path.resolve()):
            origin, stamp = printable(str(file.resolve())), _stamp(file, given)
            if forgotten and not forgotten.isdisjoint(map(str, (origin, *Path(origin).parents))):
                continue
            if stamp == job.ledger.value("SELECT stamp FROM files WHERE path = ?", origin):
                continue
            if job.ledger.execute("INSERT OR IGNORE INTO opened VALUES (?, ?)", [origin, stamp]).rowcount:
                for page in read_file(file, given):
                    if isinstance(page, Skipped):
                        job.problem(page, origin)
                    elif isinstance(page, Page) and not job.pages.has(content_digest(page), page.path):
                        yield origin, page


def _changed_paper(job: Job, given: Input) -> Iterator[tuple[str, Page]]:
    from kgaug.pipeline.papers import paper_page

    if isinstance(page := paper_page(given), Skipped):
        job.problem(page, given.path)
    elif not job.pages.has(content_digest(page), page.path):
        yield page.path, page


def _absolute(given: Input) -> str:
    return printable(str(Path(given.path).absolute()))


def _stamp(file: Path, given: Input) -> str:
    try:
        status = file.stat()
    except OSError:
        return ""  # reading it names the cause
    return digest(code_version(), given.subject, status.st_size, status.st_mtime_ns, status.st_ctime_ns)[:16]
