"""Writing out what a workspace holds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import IO, Literal

import msgspec

from kgaug.corpus.corrections import is_iri
from kgaug.corpus.entities import new_property
from kgaug.errors import UsageError
from kgaug.fuse import Fact, Status
from kgaug.kb import KnowledgeBase
from kgaug.match.sssom import NO_TERM, HeaderMapping, mappings_in, write_mappings, write_vocabulary
from kgaug.pipeline.steps import open_kb
from kgaug.remote.updates import Verb, operations
from kgaug.remote.virtuoso import storable
from kgaug.workspace import export, history, rdf
from kgaug.workspace.decision_index import expanded
from kgaug.workspace.decisions import Decision
from kgaug.workspace.facts import read_facts
from kgaug.workspace.folder import Folder
from kgaug.workspace.latest import flattened, only_latest
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.redirects import redirects
from kgaug.workspace.removals import overruled
from kgaug.workspace.runs import read_runs
from kgaug.workspace.snapshot import open_snapshot
from kgaug.workspace.vocabulary import NewProperty

Format = Literal["jsonl", "nt", "nq", "ttl", "csv", "cndbpedia", "decisions", "sssom", "removals"]
PatchFormat = Literal["update", "patch"]


class _CountingFacts:
    """Passes facts on, and counts those that have no plain triple."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self._facts = facts
        self.left_out = 0

    def __iter__(self) -> Iterator[Fact]:
        for fact in self._facts:
            if not fact.holds_alone:
                self.left_out += 1
            yield fact


def write_facts(
    folder: Folder,
    out: IO[bytes],
    form: Format,
    statuses: Sequence[Status],
    provenance: bool,
    whole: bool,
    latest: bool = False,
) -> int:
    """Write facts, and return how many the format had no place for."""
    if whole and form not in ("nt", "nq", "ttl", "cndbpedia"):
        raise UsageError(f"the whole KB cannot be written as {form}; give nt, nq, ttl or cndbpedia")
    if latest and (provenance or form in ("decisions", "sssom", "removals")):
        raise UsageError("--latest is for facts in a flat format; with --provenance, each value has its time")
    with folder.reading() as ledger:
        facts = read_facts(ledger, statuses)
        if latest:
            facts = only_latest(ledger, facts)
        if latest and form not in ("jsonl", "csv"):  # whose records have a place for the time
            facts = map(flattened, facts)
        counting = _CountingFacts(facts)
        kb = folder.part("kb", ledger.state.published_kb or ledger.state.kb.name)
        match form:
            case "jsonl":
                export.write_jsonl(facts, out)
            case "csv":
                export.write_csv(facts, out)
            case "cndbpedia":
                export.write_dump(counting, open_kb(kb) if whole else None, out, overruled(ledger))
            case "decisions":
                with folder.decisions() as decisions:
                    out.writelines(msgspec.json.encode(decision) + b"\n" for decision in decisions.since(0))
            case "sssom":
                with folder.decisions() as decisions:
                    write_mappings(_mappings(decisions.standing(), open_kb(kb)), out)
            case "removals":
                export.write_removals(overruled(ledger), open_kb(kb), out)
            case _:
                blocks = _with_provenance(folder, ledger, facts) if provenance else _triples(ledger, counting, whole)
                kb_triples = export.kb_triples(open_kb(kb), overruled(ledger)) if whole else ()
                export.write_rdf(blocks, kb_triples, form, out)
    return counting.left_out


def write_changes(folder: Folder, out: IO[bytes], since: int, form: PatchFormat) -> None:
    """Write what turns the new triples as they stood after a run into those of now."""
    with folder.reading() as ledger:
        changes = history.changes_since(ledger, open_snapshot(folder, ledger), since)
        out.writelines(map(str.encode, _patch(changes) if form == "patch" else _update(changes)))


def write_new_properties(properties: Iterable[NewProperty], overrides: dict[str, str], out: IO[bytes]) -> None:
    """Write a row without effect for each property that is undecided, and then the user's mappings so far."""
    decided = list(mappings_in(overrides))
    settled = {mapping.new_property for mapping in decided}
    rows = []
    for minted in properties:
        if not minted.ruling and minted.iri not in settled:
            nearest, comment = minted.nearest or NO_TERM, f"facts: {minted.facts}, such as {minted.example}"
            rows.append(
                HeaderMapping(minted.label, nearest, "header", 0.0, "none", minted.iri, minted.nearest_label, comment)
            )
    write_vocabulary(rows + decided, out)


def _patch(changes: Iterator[tuple[bool, str]]) -> Iterator[str]:
    yield "TX .\n"
    yield from (f"{'A' if added else 'D'} {triple} .\n" for added, triple in changes)
    yield "TC .\n"


def _update(changes: Iterator[tuple[bool, str]]) -> Iterator[str]:
    """Name the graph that `push` writes to, since many stores have no default graph that can be written."""
    separator = ""
    for added, alike in groupby(changes, lambda change: change[0]):
        triples = (str(storable(quad.triple)) for _, triple in alike for quad in rdf.quads(f"{triple} ."))
        verb: Verb = "INSERT" if added else "DELETE"
        for operation in operations(verb, rdf.FACTS, triples):
            yield f"{separator}{operation}\n"
            separator = ";\n"


def _triples(ledger: Ledger, facts: Iterable[Fact], all_names: bool) -> Iterator[rdf.TripleGroup]:
    writer = rdf.writer_for(ledger.state)
    return (rdf.TripleGroup(rdf.FACTS, writer.plain(fact, qualified_too=all_names)) for fact in facts)


def _with_provenance(folder: Folder, ledger: Ledger, facts: Iterable[Fact]) -> Iterator[rdf.TripleGroup]:
    writer = rdf.writer_for(ledger.state)
    for fact in facts:  # beside its provenance, only an accepted fact's plain triple is asserted
        yield from writer.groups(fact if fact.asserted else msgspec.structs.replace(fact, holds_alone=False))
    yield from (rdf.run_triples(run.id, run.started) for run in read_runs(ledger))
    yield from redirects(ledger, open_snapshot(folder, ledger))


def _mappings(decisions: Sequence[Decision], kb: KnowledgeBase) -> Iterator[HeaderMapping]:
    for decision in decisions:
        if not decision.property:
            continue
        name = expanded(decision.property)
        named = [name] if is_iri(name) else kb.properties.named(name)
        iri = next(iter(named), new_property(name, kb.profile).iri)
        yield HeaderMapping(decision.wording or decision.header, iri, "user", 1.0)
