"""Everything that can be done with a workspace. Each command is one of these methods."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING

import msgspec
from msgspec import structs
from pyoxigraph import Store

from kgaug import pipeline
from kgaug.api import exporting
from kgaug.api.arguments import Inputs, KbSource, PathLike, Paths, inputs_of, kb_sources, one_of, paths_of, probability
from kgaug.api.dataframes import kept_in
from kgaug.api.exporting import PatchFormat
from kgaug.api.records import FactRecord
from kgaug.api.reviewing import Review
from kgaug.asking.options import Ask
from kgaug.corpus.model import CorpusSummary
from kgaug.errors import UsageError, WorkspaceError
from kgaug.fuse import Fact, Status
from kgaug.identity import code_version
from kgaug.interpret.patterns import built_in_patterns, read_patterns
from kgaug.interpret.pins import read_pins
from kgaug.kb import Census, KnowledgeBase, read_census
from kgaug.match import Method
from kgaug.match.annotate import Annotation
from kgaug.match.sssom import read_overrides
from kgaug.messages import message
from kgaug.pipeline import evaluating, inspecting, reviewing
from kgaug.pipeline.job import Job, Losses, Settings
from kgaug.pipeline.loading import KbChoice, current_kb, ensure_kb
from kgaug.pipeline.steps import WorkerSetup, open_kb
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress, counted
from kgaug.remote.push import Pushed, push
from kgaug.sources import Skipped, find_pages
from kgaug.sources.sites import read_site
from kgaug.workspace import browse, rdf
from kgaug.workspace.explain import Explanation, explain
from kgaug.workspace.facts import find_fact, policy_of, read_facts
from kgaug.workspace.folder import Folder
from kgaug.workspace.outputs import Outputs
from kgaug.workspace.pages import Pages
from kgaug.workspace.query import Answer, published, run_query
from kgaug.workspace.runs import Run, read_runs
from kgaug.workspace.vocabulary import NewProperty, new_properties

if TYPE_CHECKING:
    import rdflib

    from kgaug.api.results import PaperResult
    from kgaug.papers import Method as PaperMethod

DEFAULT_WORKSPACE = "kgaug-workspace"


class Workspace:
    """A folder that holds a KB, the pages read so far and their facts. It is made when first written to.

    Work is spread over `workers` processes, by default one a core, or over the Dask cluster at `scheduler`.
    """

    def __init__(
        self,
        path: PathLike = DEFAULT_WORKSPACE,
        *,
        workers: int | None = None,
        scheduler: str = "",
        progress: Progress | None = None,
    ) -> None:
        self.folder = Folder(Path(path))
        self.progress = progress or Progress()
        self._start_workers = partial(Workers, workers, scheduler)

    # Changing it

    def load(self, kb: KbSource = (), *, profile: str = "", graphs: Paths = (), replace: bool = False) -> Census:
        """Load and index a KB, copying an endpoint anew. The next `augment` brings the facts up to date with it."""
        choice = KbChoice(profile=profile, graphs=paths_of(graphs), replace=replace, remirror=True)
        return read_census(self._load(kb, choice))

    def augment(
        self,
        inputs: Inputs = (),
        kb: KbSource = (),
        *,
        profile: str = "",
        graphs: Paths = (),
        subject: str = "",
        threshold: float | None = None,
        method: Method | None = None,
        mappings: PathLike | None = None,
        interpretations: PathLike | None = None,
        patterns: PathLike | None = None,
        sites: Paths = (),
        relearn: bool = False,
        accept_losses: bool | Paths = False,
        dry_run: bool = False,
        ask: Ask | None = None,
    ) -> Run:
        """Do the main job. Inputs, KB and settings that are not given are those of the last run.

        `accept_losses` is true for all losses, or names the pages, files or folders whose losses are real.
        With `ask`, a language model is asked how to read the tables in doubt. That is not remembered.
        """
        if ask and not dry_run:
            from kgaug.asking.client import check_setup  # which needs the `ask` extra

            check_setup(ask)
        own = self._own_readings(interpretations, patterns)
        settings = Settings(
            threshold=None if threshold is None else probability(threshold),
            method=one_of(method, Method, "method") if method else None,
            overrides=read_overrides(Path(mappings)) if mappings else None,
            mappings=str(Path(mappings).absolute()) if mappings else "",
            sites=paths_of(sites) or None,
            relearn=relearn,
            losses=Losses(accept_losses) if isinstance(accept_losses, bool) else Losses.of(paths_of(accept_losses)),
            pins=own.pins if interpretations else None,
            patterns=own.patterns if patterns else None,
            guides=tuple(str(Path(file).absolute()) for file in (interpretations, patterns) if file),
            ask=ask,
        )
        given = inputs_of(inputs, subject, urls_too=True)
        with self.job("augment", dry_run, create=True) as job:
            if not dry_run:
                given = kept_in(self.folder.path, given)
            choice = KbChoice(kb_sources(kb, self.folder.path), profile, paths_of(graphs))
            return pipeline.augment(job, given, choice, settings)

    def results(
        self,
        papers: Paths,
        taxonomy: PathLike | None = None,
        kb: KbSource = (),
        *,
        everything: bool = False,
        method: "PaperMethod" = "default",
        threshold: float = 0.5,
        dry_run: bool = False,
    ) -> "tuple[Run, list[PaperResult]]":
        """Read the results out of LaTeX papers and record them. With `everything`, those of cited models too."""
        from kgaug.api.results import read_papers  # most runs have no papers, and need not load their code
        from kgaug.papers import Method as PaperMethod
        from kgaug.pipeline.papers import PaperOptions

        file = str(Path(taxonomy).absolute()) if taxonomy else ""
        options = PaperOptions(file, everything, one_of(method, PaperMethod, "method"), probability(threshold))
        paths = [paper.path for paper in inputs_of(papers, "")]
        with self.job("results", dry_run, create=True) as job:
            return read_papers(job, paths, options, KbChoice(kb_sources(kb, self.folder.path)))

    def undo(self, run: int) -> Run:
        """Take back what a run added and removed. Later runs do not apply it again."""
        with self.job(f"undo {run}") as job:
            return reviewing.undo(job, run)

    def forget(self, sources: Paths = (), *, missing: bool = False, dry_run: bool = False) -> Run:
        """Retract what came from files, folders or URLs, or from pages whose files are `missing`."""
        if not sources and not missing:
            raise UsageError("name the files, folders or URLs to forget, or give --missing")
        with self.job("forget", dry_run) as job:
            return reviewing.forget(job, paths_of(sources), missing)

    def review(self, author: str = "", *, dry_run: bool = False) -> Review:
        """Return the means to judge facts and to correct tables and entities, in the name of an author.

        In a `dry_run` it returns each decision without recording it, for `Review.effect` to weigh.
        """
        return Review(self.folder, self.job, author, dry_run)

    def push(
        self,
        url: str,
        *,
        query_url: str = "",
        replace: bool = False,
        accept_losses: bool = False,
        dry_run: bool = False,
    ) -> Pushed:
        """Bring the two named graphs of accepted facts and provenance up to date at a SPARQL Update endpoint."""
        return push(self.folder, url, query_url, replace, dry_run, self.progress, accept_losses)

    # Reading it

    def query(self, sparql: str) -> Answer:
        """Run a SPARQL query on the KB and the accepted facts. Read the answer on the thread that asked."""
        return run_query(Store.read_only(str(published(self.folder))), sparql)

    def facts(self, *statuses: Status) -> Iterator[Fact]:
        """Yield the accepted facts, or those of other statuses."""
        with self.folder.reading() as ledger:
            yield from map(FactRecord.of, read_facts(ledger, _statuses(statuses)))

    def explain(self, fact: str) -> Explanation:
        """Return the cells, evidence and scores behind the fact with an id."""
        with self.folder.reading() as ledger:
            return explain(ledger, _in_english(find_fact(ledger, fact)))

    def runs(self) -> list[Run]:
        with self.folder.reading() as ledger:
            return list(read_runs(ledger))

    def vocabulary(self, sssom: IO[bytes] | None = None) -> list[NewProperty]:
        """Return the new properties, the most used first. If asked, write them as SSSOM to edit and give back."""
        with self.folder.reading() as ledger:
            properties = new_properties(ledger, self.loaded_kb())
            if sssom:
                exporting.write_new_properties(properties, ledger.state.overrides, sssom)
        return properties

    def sample(self, size: int, seed: int = 0) -> list[Fact]:
        """Draw accepted facts at random, from as many tables as can be."""
        with self.folder.reading() as ledger:
            return list(map(_in_english, browse.sampled(ledger, size, seed)))

    def evaluate(self, pages: int = 500) -> evaluating.Evaluation:
        """Hide editors' links and some of the KB's facts, and measure what a sample of pages brings back."""
        with self.folder.reading() as ledger, self.progress.stage("Evaluating") as advance:
            if not (model := self._corpus_model()):
                raise WorkspaceError(f"{self.folder.path}: this kgaug has read no pages here; run `kgaug augment`")
            keys = Pages(ledger).sample(pages)
            articles = ((key, article) for key in counted(keys, advance) if (article := Pages(ledger).article(key)))
            figures = evaluating.evaluate(articles, self.loaded_kb(), model, policy_of(ledger))
            figures.coverage = evaluating.coverage(read_facts(ledger, ["accepted"]), self.loaded_kb())
            return figures

    def export(
        self,
        out: IO[bytes],
        form: exporting.Format = "nt",
        *statuses: Status,
        provenance: bool = False,
        whole: bool = False,
        latest: bool = False,
    ) -> None:
        """Write facts to a binary file; if asked, with their `provenance`, or after the `whole` KB.

        With `latest`, a figure by year has only its newest value, and that has a plain triple.
        """
        form = one_of(form, exporting.Format, "format")
        wanted = _statuses(statuses)
        with Outputs(self.folder).recorded(out) as recorded:
            left_out = exporting.write_facts(self.folder, recorded, form, wanted, provenance, whole, latest)
        if left_out:
            facts = "1 fact is" if left_out == 1 else f"{left_out:,} facts are"
            advice = "jsonl, csv, and RDF with --provenance have all"
            self.progress.say(f"{facts} true only with qualifiers, and so left out; {advice}")

    def export_changes(self, out: IO[bytes], since: int, form: PatchFormat = "update") -> None:
        """Write the triples added and removed after a run, as SPARQL Update or RDF Patch."""
        exporting.write_changes(self.folder, out, since, one_of(form, PatchFormat, "format for changes"))

    def graph(self, *, provenance: bool = False, whole: bool = False) -> "rdflib.Graph":
        """Return what `export` writes, as an `rdflib.Graph`."""
        import rdflib

        out = io.BytesIO()
        exporting.write_facts(self.folder, out, "nt", ["accepted"], provenance, whole)
        graph = rdflib.Graph().parse(data=out.getvalue(), format="nt")
        for prefix, namespace in rdf.PREFIXES.items():
            graph.bind(prefix, namespace)
        return graph

    def report(self, language: str = "en") -> str:
        """Return one self-contained HTML page about the workspace."""
        from kgaug.views import report

        with self.folder.reading() as ledger:
            return report(ledger, language)

    # Looking at tables

    def tables(
        self,
        inputs: Inputs,
        kb: KbSource = (),
        *,
        profile: str = "",
        subject: str = "",
        sites: Paths = (),
        interpretations: PathLike | None = None,
        patterns: PathLike | None = None,
    ) -> Iterator[inspecting.InspectedTable | Skipped]:
        """Yield how each table is read. A KB is not needed, but its property names help."""
        state = self.folder.state()
        pages = find_pages(inputs_of(inputs, subject), self.folder.path.resolve())
        setup = self._setup(kb, profile) if kb or state.kb.name else None
        markups = [read_site(Path(file)) for file in paths_of(sites) or state.sites]
        with self._start_workers() as workers:
            yield from inspecting.readings(
                pages, setup, self._own_readings(interpretations, patterns), workers, markups
            )

    def match(
        self,
        inputs: Inputs,
        kb: KbSource = (),
        *,
        profile: str = "",
        subject: str = "",
        method: Method = "default",
        mappings: PathLike | None = None,
        interpretations: PathLike | None = None,
    ) -> Iterator[Annotation | Skipped]:
        """Yield each table's entities, properties and class. Nothing is written back."""
        given, own = inputs_of(inputs, subject), self.folder.path.resolve()
        summary = msgspec.structs.replace(
            self._own_readings(interpretations, None),
            method=one_of(method, Method, "method"),
            overrides=read_overrides(Path(mappings)) if mappings else {},
        )
        loaded = self._setup(kb, profile).kb
        markups = [read_site(Path(file)) for file in self.folder.state().sites]
        with self._start_workers() as workers:
            yield from inspecting.annotations(lambda: find_pages(given, own), loaded, summary, workers, markups)

    def knowledge_base(self, kb: KbSource = (), *, profile: str = "") -> KnowledgeBase:
        """Return a KB for look-ups, loading it if need be. It holds nothing that kgaug has added."""
        return open_kb(self._setup(kb, profile).kb)

    # For the rest of kgaug

    def loaded_kb(self) -> KnowledgeBase:
        """Return the KB as it was last loaded, whatever has become of its files."""
        if not (name := self.folder.state().kb.name):
            raise WorkspaceError(message("{path}: no KB has been loaded; run `kgaug load`", path=str(self.folder.path)))
        return open_kb(self.folder.part("kb", name))

    @contextmanager
    def job(self, action: str, dry_run: bool = False, create: bool = False, brief: bool = False) -> Iterator[Job]:
        """Hold the workspace for one run."""
        if not create and not self.folder.state().snapshot:
            path = str(self.folder.path)
            raise WorkspaceError(message("{path}: no run has been made here; run `kgaug augment`", path=path))
        with (
            self.folder.writing(dry_run, brief) as ledger,
            self.folder.decisions() as decisions,
            self._start_workers() as workers,
        ):
            yield Job(action, self.folder, ledger, decisions, workers, self.progress)

    def _load(self, kb: KbSource, choice: KbChoice) -> Path:
        with self.folder.writing() as ledger:
            choice = structs.replace(choice, sources=kb_sources(kb, self.folder.path))
            loaded = ensure_kb(self.folder, ledger, choice, self.progress)
            ledger.commit()
        return loaded

    def _corpus_model(self) -> Path | None:
        """Return the corpus model, unless there is none or another release has learned it."""
        state = self.folder.state()
        model = self.folder.part("corpus", state.corpus)
        return model if state.corpus_code == code_version() and model.is_file() else None

    def _own_readings(self, interpretations: PathLike | None, patterns: PathLike | None) -> CorpusSummary:
        """Read the user's interpretations and patterns. Those that are not given are as the workspace remembers."""
        state = self.folder.state()
        own = read_patterns(Path(patterns)) if patterns else state.patterns
        pins = read_pins(Path(interpretations), built_in_patterns() | own) if interpretations else state.pins
        return CorpusSummary(pins=pins, patterns=own)

    def _setup(self, kb: KbSource, profile: str) -> WorkerSetup:
        """Return the KB, and the corpus model if there is one. The writer's lock is taken only to load."""
        loaded = None
        if self.folder.state().kb.name and not hasattr(kb, "triples"):
            with self.folder.reading() as ledger:
                loaded = current_kb(self.folder, ledger, KbChoice(paths_of(kb), profile))
        return WorkerSetup(loaded or self._load(kb, KbChoice(profile=profile)), self._corpus_model())


def _in_english(fact: Fact) -> Fact:
    return structs.replace(fact, why=str(fact.why))


def _statuses(given: tuple[Status, ...]) -> list[Status]:
    return [one_of(status, Status, "status") for status in given] or ["accepted"]
