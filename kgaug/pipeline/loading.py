"""Which KB a workspace uses, and loading it when it has changed. A KB is known by its content."""

from importlib import resources
from pathlib import Path, PurePath

from msgspec import Struct
from msgspec.structs import replace

from kgaug.errors import InputError, UsageError, WorkspaceError
from kgaug.identity import digest, public_url
from kgaug.kb import Profile, read_census, read_profile
from kgaug.kb.load import fingerprint, kb_files, load, may_be_dump
from kgaug.kb.profile import BUILT_IN
from kgaug.messages import message, text_of
from kgaug.pipeline.job import Job, Losses
from kgaug.progress import Progress
from kgaug.remote.endpoint import checked, is_url, require_one_host
from kgaug.remote.mirror import mirror, mirror_of
from kgaug.sources import Skipped
from kgaug.workspace.facts import any_facts
from kgaug.workspace.files import kb_digests, real_path
from kgaug.workspace.folder import Folder, built_aside
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.published_facts import PublishedFacts
from kgaug.workspace.relocation import path_finder
from kgaug.workspace.state import LoadedKb

# Releases of a KB seldom lose this share of its triples, while a half-copied file does. A tiny KB may lose a few.
_SHARP_LOSS = 0.1
_FEW_TRIPLES = 10


class KbChoice(Struct, frozen=True):
    """A KB as the user names it. What is left empty is as the workspace remembers."""

    sources: tuple[str, ...] = ()
    profile: str = ""
    graphs: tuple[str, ...] = ()  # of an endpoint
    replace: bool = False  # take it though it is another KB, or has shrunk
    remirror: bool = False  # copy endpoints again
    optional: bool = False  # papers need no KB: then kgaug's own vocabulary stands for one


class ShrunkError(InputError):
    """The KB has lost so much that its files may be cut short."""


def current_kb(folder: Folder, ledger: Ledger, choice: KbChoice) -> Path | None:
    """Return the workspace's loaded KB, if it is the one chosen and is up to date. This writes nothing."""
    known, sources = _known(folder, ledger), _sources(folder, ledger, choice)
    graphs = _graphs(ledger, choice, sources)
    if not all(mirror_of(folder.path, source, graphs).exists() for source in sources if is_url(source)):
        return None
    wanted = _wanted(folder, ledger, choice, sources, keep=False)
    loaded = folder.part("kb", known.name)
    return loaded if known.name and wanted.name in (known.name, ledger.state.shrunk_kb[0]) and loaded.exists() else None


def refresh_kb(job: Job, choice: KbChoice, losses: Losses) -> Path:
    """Return the KB for a run: the one chosen, or if that has shrunk sharply, the one before."""
    known = job.ledger.state.kb
    is_accepted = any(losses.cover(real_path(source), source) for source in choice.sources or known.sources)
    try:
        return ensure_kb(job.folder, job.ledger, choice, job.progress, may_shrink=is_accepted)
    except ShrunkError as error:
        if not job.folder.part("kb", known.name).exists():
            raise
        job.run.kb_kept = True
        job.run.note(Skipped.because(_listed(choice.sources or known.sources), text_of(error)))
        return job.folder.part("kb", known.name)


def ensure_kb(folder: Folder, ledger: Ledger, choice: KbChoice, progress: Progress, may_shrink: bool = False) -> Path:
    """Return the chosen KB, loaded. Until that is done, the workspace keeps the one it had."""
    state, sources = ledger.state, _sources(folder, ledger, choice)
    urls = list(filter(is_url, sources))
    require_one_host(urls)
    if urls:  # before the copy, which may take hours
        _require_same(ledger, choice, LoadedKb(sources=tuple(map(_public, sources))))
    graphs = _graphs(ledger, choice, sources)
    for url in urls:
        if choice.remirror or not mirror_of(folder.path, url, graphs).exists():
            mirror(url, mirror_of(folder.path, url, graphs), progress, graphs)
    wanted = _wanted(folder, ledger, choice, sources, keep=True)
    _require_same(ledger, choice, wanted)
    target, is_guarded = folder.part("kb", wanted.name), not (may_shrink or choice.replace) and any_facts(ledger)
    if is_guarded and wanted.name == state.shrunk_kb[0]:  # it need not be loaded each night
        _require_size(folder, ledger, wanted.name, state.shrunk_kb[1])
    if not target.exists():
        _load(folder, ledger, wanted, progress)
    triples = read_census(target).triples
    if is_guarded:
        _require_size(folder, ledger, wanted.name, triples)
    state.kb, state.shrunk_kb = replace(wanted, triples=triples), ("", 0)
    return target


def _load(folder: Folder, ledger: Ledger, kb: LoadedKb, progress: Progress) -> None:
    target, own = folder.part("kb", kb.name), PublishedFacts(ledger)
    files = kb_files(_paths(folder, kb.sources, kb.graphs), own)
    if any(map(may_be_dump, files)):
        own.gather_lines()
    earlier = folder.part("kb", ledger.state.kb.name) if ledger.state.kb.name else None
    size = sum(file.stat().st_size for file in files)
    with built_aside(target) as scratch, progress.stage("Loading the KB", size) as advance:
        census = load(files, scratch, _profile(kb.profile), own, advance, earlier)
    rejects = f"; {census.rejected:,} bad lines are listed in {target / 'rejects.tsv'}" if census.rejected else ""
    progress.say(f"Loaded {census.triples:,} triples with the profile {census.profile.name}{rejects}")


def _known(folder: Folder, ledger: Ledger) -> LoadedKb:
    """Return the KB in force, with its files where they are now."""
    kb, located = ledger.state.kb, path_finder(ledger.state.home, folder.path.resolve())
    return replace(kb, sources=tuple(map(located, kb.sources)), profile=located(kb.profile))


def _sources(folder: Folder, ledger: Ledger, choice: KbChoice) -> tuple[str, ...]:
    sources = tuple(sorted(set(map(_absolute, choice.sources)))) or _known(folder, ledger).sources
    if not sources and not choice.optional:
        raise UsageError("no KB has been named; give --kb")
    return sources


def _graphs(ledger: Ledger, choice: KbChoice, sources: tuple[str, ...]) -> tuple[str, ...]:
    """Return the graphs chosen, or those remembered for the same endpoints. `all` takes a choice back."""
    urls, known = {public_url(source) for source in sources if is_url(source)}, ledger.state.kb
    if choice.graphs and not urls:
        raise UsageError("--graph chooses among the graphs of an endpoint, and the KB has none")
    is_remembered = bool(urls) and urls.issubset(known.sources)
    graphs = tuple(sorted(set(choice.graphs))) or (known.graphs if is_remembered else ())
    return () if "all" in graphs else graphs


def _wanted(folder: Folder, ledger: Ledger, choice: KbChoice, sources: tuple[str, ...], keep: bool) -> LoadedKb:
    """Work out which KB some files hold. With `keep`, their digests are noted for the next time."""
    known, graphs = _known(folder, ledger), _graphs(ledger, choice, sources)
    paths = _paths(folder, sources, graphs)
    if not any(path.exists() for path in paths) and folder.part("kb", known.name).exists():
        return known  # a dump may be deleted once it is loaded
    files = kb_files(paths, PublishedFacts(ledger))
    digests = kb_digests(ledger, files, keep)
    kb = LoadedKb(sources=tuple(map(_public, sources)), graphs=graphs, content=digest(*sorted(digests)))
    profile = choice.profile if choice.profile in ("", *BUILT_IN) else str(Path(choice.profile).absolute())
    profile = profile or (known.profile if _is_same(known, kb) else "")
    return replace(kb, name=fingerprint(files, digests, _profile(profile)), profile=profile)


def _is_same(known: LoadedKb, kb: LoadedKb) -> bool:
    """A KB is the same with the same content, at the same place, or if its files have moved."""
    if kb.content and kb.content == known.content:
        return True
    before, now = ({source if is_url(source) else real_path(source) for source in one.sources} for one in (known, kb))
    left, come = before - now, now - before
    has_moved = not any(is_url(source) or Path(source).exists() for source in left)
    return has_moved and sorted(PurePath(source).name for source in left) == sorted(
        PurePath(source).name for source in come
    )


def _require_same(ledger: Ledger, choice: KbChoice, kb: LoadedKb) -> None:
    known = ledger.state.kb
    if known.sources and not choice.replace and not _is_same(known, kb) and any_facts(ledger):
        advice = "run `kgaug load --replace --kb …`, or name another workspace"
        raise WorkspaceError(f"this workspace holds facts for {_listed(known.sources)}; {advice}")


def _require_size(folder: Folder, ledger: Ledger, name: str, triples: int) -> None:
    known = ledger.state.kb
    loaded = folder.part("kb", known.name)
    had = read_census(loaded).triples if known.name and loaded.exists() else known.triples
    if known.sources and had - triples > max(_SHARP_LOSS * had, _FEW_TRIPLES):
        ledger.state.shrunk_kb = name, triples
        raise ShrunkError(
            message(
                "the KB has shrunk from {had:,} triples to {triples:,}, so the earlier one stays;"
                " if that is right, run `kgaug load --replace`",
                had=had,
                triples=triples,
            )
        )


def _absolute(source: str) -> str:
    if is_url(source):
        return checked(source)
    kb_files([Path(source)])  # so that a mistake is reported under the name that was typed
    return str(Path(source).absolute())


def _public(source: str) -> str:
    return public_url(source) if is_url(source) else source


def _listed(sources: tuple[str, ...]) -> str:
    return ", ".join(_public(source) for source in sources)


def _paths(folder: Folder, sources: tuple[str, ...], graphs: tuple[str, ...]) -> list[Path]:
    paths = [mirror_of(folder.path, source, graphs) if is_url(source) else Path(source) for source in sources]
    return paths or [Path(str(resources.files("kgaug.ontology") / "kgaug.ttl"))]


def _profile(name: str) -> Profile | None:
    return read_profile(name) if name else None
