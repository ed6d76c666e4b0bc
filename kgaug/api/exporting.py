"""Writing out what a workspace holds."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import IO, Literal

import msgspec
from pyoxigraph import Store

from kgaug.corpus.entities import new_property
from kgaug.errors import UsageError
from kgaug.fuse import Status
from kgaug.kb import KnowledgeBase
from kgaug.match.sssom import Mapping, write_mappings
from kgaug.pipeline.steps import open_kb
from kgaug.workspace import export, history, rdf
from kgaug.workspace.decisions import Decision, open_decisions
from kgaug.workspace.facts import read_facts
from kgaug.workspace.folder import Folder
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.runs import read_runs
from kgaug.workspace.snapshot import writer_for

Format = Literal["jsonl", "nt", "nq", "ttl", "csv", "cndbpedia", "decisions", "sssom"]


def write_facts(
    folder: Folder, out: IO[bytes], form: Format, statuses: Sequence[Status], provenance: bool, whole: bool
) -> None:
    if whole and form not in ("nt", "nq", "ttl", "cndbpedia"):
        raise UsageError(f"the whole KB cannot be written as {form}; give nt, nq, ttl or cndbpedia")
    with folder.reading() as ledger, open_decisions(folder) as decisions:
        facts = read_facts(ledger, statuses)
        kb = folder.part("kb", ledger.get("published_kb") or ledger.get("kb"))
        match form:
            case "jsonl":
                export.write_jsonl(facts, out)
            case "csv":
                export.write_csv(facts, out)
            case "cndbpedia":
                export.write_dump(facts, open_kb(kb) if whole else None, out)
            case "decisions":
                out.writelines(msgspec.json.encode(each) + b"\n" for each in decisions.since(0))
            case "sssom":
                write_mappings(_mappings(decisions.standing(), open_kb(kb)), out)
            case _:
                export.write_rdf(
                    _blocks(ledger, statuses, provenance, whole), open_kb(kb).store if whole else (), form, out
                )


def write_changes(folder: Folder, out: IO[bytes], since: int, form: history.PatchFormat) -> None:
    with folder.reading() as ledger:
        name = ledger.get("snapshot")
        history.write_changes(
            ledger, Store.read_only(str(folder.part("snapshots", name))) if name else Store(), since, form, out
        )


def _blocks(ledger: Ledger, statuses: Sequence[Status], provenance: bool, whole: bool) -> Iterator[rdf.Block]:
    writer, facts = writer_for(ledger), read_facts(ledger, statuses)
    if not provenance:
        return (block for fact in facts for block in writer.plain(fact, qualified_too=whole))
    # Beside its provenance, only an accepted fact's plain triple is asserted.
    facts = (fact if fact.asserted else msgspec.structs.replace(fact, holds_alone=False) for fact in facts)
    runs = (rdf.run_block(run.id, run.started) for run in read_runs(ledger))
    return chain((block for fact in facts for block in writer.blocks(fact)), runs)


def _mappings(decisions: Sequence[Decision], kb: KnowledgeBase) -> Iterator[Mapping]:
    for each in (each for each in decisions if each.property):
        named = [each.property] if ":" in each.property else kb.properties.named(each.property)
        yield Mapping(each.header, next(iter(named), new_property(each.property, kb.profile).iri), "user", 1.0)
