"""Everything that can be done with a workspace. Each command is one of these methods."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

from pyoxigraph import Store

from kgaug import pipeline
from kgaug.api.arguments import KbSource, PathLike, Paths, inputs_of, kb_sources, one_of, paths_of
from kgaug.corpus.model import Lessons
from kgaug.errors import UsageError
from kgaug.fuse import Fact, Status
from kgaug.kb import Census, KnowledgeBase, read_census
from kgaug.match import Method
from kgaug.match.annotate import Annotation
from kgaug.pipeline import inspecting
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.loading import KbChoice, current_kb, ensure_kb
from kgaug.pipeline.steps import Setup
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress
from kgaug.sources import Skipped, find_pages
from kgaug.workspace import export, rdf
from kgaug.workspace.facts import read_facts
from kgaug.workspace.folder import Folder
from kgaug.workspace.query import Answer, published, run_query
from kgaug.workspace.runs import Run, read_runs
from kgaug.workspace.snapshot import writer_for

if TYPE_CHECKING:
    import rdflib

__all__ = ["DEFAULT_WORKSPACE", "KbSource", "PathLike", "Paths", "Workspace"]

DEFAULT_WORKSPACE = "kgaug-workspace"


class Workspace:
    """A folder that holds a KB, the pages read so far and their facts. It is made when first written to."""

    def __init__(
        self, path: PathLike = DEFAULT_WORKSPACE, *, workers: int | None = None, progress: Progress | None = None
    ) -> None:
        self.folder = Folder(Path(path))
        self._workers, self._progress = workers, progress or Progress()

    def load(self, kb: KbSource = (), *, profile: str = "", replace: bool = False) -> Census:
        """Load and index a KB. Facts are brought up to date with it by the next `augment`."""
        with self.folder.writing() as ledger:
            choice = KbChoice(kb_sources(kb, self.folder.path), profile, replace)
            loaded = ensure_kb(self.folder, ledger, choice, self._progress)
            ledger.commit()
        return read_census(loaded)

    def augment(
        self,
        inputs: Paths = (),
        kb: KbSource = (),
        *,
        profile: str = "",
        subject: str = "",
        threshold: float | None = None,
        method: Method | None = None,
        relearn: bool = False,
        accept_losses: bool = False,
        dry_run: bool = False,
    ) -> Run:
        """Do the main job. Inputs, KB and settings that are not given are those of the last run."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise UsageError(f"the threshold is a probability, from 0 to 1, and not {threshold}")
        settings = Settings(threshold, method and one_of(method, Method, "method"), None, relearn, accept_losses)
        given = inputs_of(inputs, subject)
        with self._job("augment", dry_run) as job:
            return pipeline.augment(job, given, KbChoice(kb_sources(kb, self.folder.path), profile), settings)

    def tables(
        self, inputs: Paths, kb: KbSource = (), *, profile: str = "", subject: str = ""
    ) -> Iterator[inspecting.Shown | Skipped]:
        """Yield how each table is read. A KB is not needed, but its property names help."""
        pages = find_pages(inputs_of(inputs, subject), self.folder.path.resolve())
        setup = self._setup(kb, profile) if kb or self._state("kb") else None
        with Workers(self._workers) as workers:
            yield from inspecting.readings(pages, setup, workers)

    def match(
        self, inputs: Paths, kb: KbSource = (), *, profile: str = "", subject: str = "", method: Method = "default"
    ) -> Iterator[Annotation | Skipped]:
        """Yield each table's entities, properties and class. Nothing is written back."""
        given, lessons = inputs_of(inputs, subject), Lessons(one_of(method, Method, "method"))
        loaded = self._setup(kb, profile).kb
        with Workers(self._workers) as workers:
            yield from inspecting.annotations(
                lambda: find_pages(given, self.folder.path.resolve()), loaded, lessons, workers
            )

    def query(self, sparql: str) -> Answer:
        """Run a SPARQL query on the KB and the accepted facts. Read the answer on the thread that asked."""
        return run_query(Store.read_only(str(published(self.folder))), sparql)

    def facts(self, *statuses: Status) -> Iterator[Fact]:
        """Yield the accepted facts, or those of other statuses."""
        with self.folder.reading() as ledger:
            yield from read_facts(ledger, [one_of(each, Status, "status") for each in statuses] or ["accepted"])

    def runs(self) -> list[Run]:
        with self.folder.reading() as ledger:
            return list(read_runs(ledger))

    def export(
        self,
        out: IO[bytes],
        form: export.Format = "nt",
        *statuses: Status,
        provenance: bool = False,
        whole: bool = False,
    ) -> None:
        """Write facts to a binary file; if asked, with their `provenance`, or after the `whole` KB."""
        if whole and one_of(form, export.Format, "format") in ("jsonl", "csv"):
            raise UsageError(f"the whole KB cannot be written as {form}; give nt, nq, ttl or cndbpedia")
        with self.folder.reading() as ledger:
            facts = read_facts(ledger, [one_of(each, Status, "status") for each in statuses] or ["accepted"])
            base = (
                KnowledgeBase(self.folder.part("kb", ledger.get("published_kb") or ledger.get("kb"))) if whole else None
            )
            match one_of(form, export.Format, "format"):
                case "jsonl":
                    export.write_jsonl(facts, out)
                case "csv":
                    export.write_csv(facts, out)
                case "cndbpedia":
                    export.write_dump(facts, base, out)
                case _:
                    writer = writer_for(ledger)
                    blocks = (
                        block
                        for fact in facts
                        for block in (writer.blocks(fact) if provenance else writer.plain(fact, False))
                    )
                    runs = [rdf.run_block(run.id, run.started) for run in read_runs(ledger)] if provenance else []
                    export.write_rdf(chain(blocks, runs), base.store if base else (), form, out)

    def graph(self, *, provenance: bool = False, whole: bool = False) -> "rdflib.Graph":
        """Return what `export` writes, as an `rdflib.Graph`."""
        import rdflib

        self.export(out := io.BytesIO(), "nt", provenance=provenance, whole=whole)
        graph = rdflib.Graph().parse(data=out.getvalue(), format="nt")
        for prefix, namespace in rdf.PREFIXES.items():
            graph.bind(prefix, namespace)
        return graph

    @contextmanager
    def _job(self, action: str, dry_run: bool = False) -> Iterator[Job]:
        with self.folder.writing(dry_run) as ledger, Workers(self._workers) as workers:
            yield Job(action, self.folder, ledger, workers, self._progress)

    def _state(self, key: str) -> str:
        if not self.folder.ledger_file.exists():
            return ""
        with self.folder.reading() as ledger:
            return ledger.get(key)

    def _setup(self, kb: KbSource, profile: str) -> Setup:
        """Return the KB, and the corpus model if there is one. The writer's lock is taken only to load."""
        loaded = None
        if self._state("kb") and not hasattr(kb, "triples"):
            with self.folder.reading() as ledger:
                loaded = current_kb(self.folder, ledger, KbChoice(paths_of(kb), profile))
        if not loaded:
            self.load(kb, profile=profile)
        model = self.folder.part("corpus", self._state("corpus"))
        return Setup(self.folder.part("kb", self._state("kb")), model if model.is_file() else None)
