"""Which KB a workspace uses, and loading it when it has changed."""

from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from pyoxigraph import Quad

from kgaug.errors import UsageError, WorkspaceError
from kgaug.kb import read_profile
from kgaug.kb.load import fingerprint, kb_files, load
from kgaug.kb.profile import BUILT_IN
from kgaug.progress import Progress
from kgaug.remote.endpoint import authorization, checked, is_url
from kgaug.remote.mirror import mirror, mirror_of
from kgaug.workspace import rdf
from kgaug.workspace.facts import ever_accepted
from kgaug.workspace.folder import Folder, built_aside
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.runs import read_runs
from kgaug.workspace.snapshot import quads, writer_for


class KbChoice(msgspec.Struct, frozen=True):
    """A KB as the user names it. What is left empty is as the workspace remembers."""

    sources: tuple[str, ...] = ()
    profile: str = ""
    replace: bool = False
    remirror: bool = False  # copy endpoints again
    optional: bool = False  # papers need no KB: then kgaug's own vocabulary stands for one


def current_kb(folder: Folder, ledger: Ledger, choice: KbChoice) -> Path | None:
    """Return the workspace's loaded KB, if it is the one chosen and is up to date."""
    choice = _completed(ledger, choice)
    if not all(
        path.exists() for path, source in zip(_paths(folder, choice), choice.sources, strict=True) if is_url(source)
    ):
        return None
    loaded = folder.part("kb", ledger.get("kb"))
    return loaded if ledger.get("kb") and loaded.name == _name(folder, ledger, choice) and loaded.exists() else None


def ensure_kb(folder: Folder, ledger: Ledger, choice: KbChoice, progress: Progress) -> Path:
    """Return the chosen KB, loaded. Until that is done, the workspace keeps the one it had."""
    remirror, choice = choice.remirror, _completed(ledger, choice)
    urls = list(filter(is_url, choice.sources))
    if authorization("KB") and len({urlsplit(url).netloc for url in urls}) > 1:
        raise UsageError("the KB's credentials would go to several hosts; give the other endpoints as dumps")
    for url in urls:
        if remirror or not mirror_of(folder.path, url).exists():
            mirror(url, mirror_of(folder.path, url), progress)
    target = folder.part("kb", _name(folder, ledger, choice))
    if not target.exists():
        files = kb_files(_paths(folder, choice))
        with (
            built_aside(target) as scratch,
            progress.stage("Loading the KB", sum(file.stat().st_size for file in files)) as advance,
        ):
            census = load(
                files, scratch, read_profile(choice.profile) if choice.profile else None, _ours(ledger), advance
            )
        rejects = f"; {census.rejected:,} bad lines are listed in {target / 'rejects.tsv'}" if census.rejected else ""
        progress.say(f"Loaded {census.triples:,} triples with the profile {census.profile.name}{rejects}")
    ledger.set(kb=target.name, kb_choice=msgspec.json.encode(choice).decode())
    return target


def _completed(ledger: Ledger, choice: KbChoice) -> KbChoice:
    known = msgspec.json.decode(ledger.get("kb_choice") or "{}", type=KbChoice)
    sources = tuple(sorted(set(map(_absolute, choice.sources)))) or known.sources
    if not sources and not choice.optional:
        raise UsageError("no KB has been named; give --kb")
    same = _resolved(sources) == _resolved(known.sources)
    if (
        not same
        and known.sources
        and not choice.replace
        and ledger.value("SELECT 1 FROM pages LIMIT 1")
        and ledger.value("SELECT 1 FROM facts LIMIT 1")
    ):
        advice = "run `kgaug load --replace --kb …`, or name another workspace"
        raise WorkspaceError(
            f"this workspace holds facts for {', '.join(each.partition('?')[0] for each in known.sources)}; {advice}"
        )
    profile = choice.profile if choice.profile in ("", *BUILT_IN) else str(Path(choice.profile).absolute())
    return KbChoice(sources, profile or (known.profile if same else ""))


def _absolute(source: str) -> str:
    if is_url(source):
        return checked(source)
    kb_files([Path(source)])  # so that a mistake is reported under the name that was typed
    return str(Path(source).absolute())


def _resolved(sources: Sequence[str]) -> set[Path]:
    return {Path(source).resolve() for source in sources}


def _paths(folder: Folder, choice: KbChoice) -> list[Path]:
    paths = [mirror_of(folder.path, source) if is_url(source) else Path(source) for source in choice.sources]
    return paths or [Path(str(resources.files("kgaug.ontology") / "kgaug.ttl"))]


def _name(folder: Folder, ledger: Ledger, choice: KbChoice) -> str:
    paths = _paths(folder, choice)
    if not any(path.exists() for path in paths):  # a dump may be deleted once it is loaded
        same = choice.sources == msgspec.json.decode(ledger.get("kb_choice") or "{}", type=KbChoice).sources
        if same and folder.part("kb", ledger.get("kb")).exists():
            return ledger.get("kb")
    return fingerprint(kb_files(paths), read_profile(choice.profile) if choice.profile else None)


def _ours(ledger: Ledger) -> Iterator[Quad]:
    """Yield all that this workspace has ever published. If it comes back in a dump, it is still no evidence."""
    writer = writer_for(ledger)
    for fact in ever_accepted(ledger):
        published = msgspec.structs.replace(fact, status="accepted")
        yield from quads("".join(rdf.lines(block, named=False) for block in writer.blocks(published)))
    for run in read_runs(ledger):
        yield from quads(rdf.lines(rdf.run_block(run.id, run.started), named=False))
