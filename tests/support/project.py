"""A user's folder, with a KB, pages and a workspace."""

import io
import json
import subprocess
import tarfile
from contextlib import chdir
from pathlib import Path
from typing import get_args

import kgaug
from kgaug.fuse import Status
from kgaug.kb import KnowledgeBase
from support.commands import KGAUG, run_command
from support.pages import page

EXAMPLES = Path(__file__).parents[2] / "examples"
EX = "http://example.org/"
PREFIXES = f"""@prefix : <{EX}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""


def triple(fact):
    return fact.subject.label, fact.predicate.label, fact.object_label


class Project:
    """A folder with a KB, pages and a workspace."""

    def __init__(self, folder):
        self.folder, self.pages, self.kb_file = folder, folder / "pages", folder / "kb.ttl"
        self.pages.mkdir(parents=True)
        self.workspace = kgaug.Workspace(folder / "kgaug-workspace", workers=1)
        self.kb(':青石县 rdfs:label "青石县" .')

    def kb(self, turtle):
        self.kb_file.write_text(PREFIXES + turtle, "utf-8")
        return self

    def loaded(self):
        self.workspace.load(self.kb_file)
        return self.workspace.knowledge_base()

    def page(self, title, *body, file=None, url=""):
        path = self.pages / (file or f"{title}.html")
        path.write_text(page(title, *body, url=url), "utf-8")
        return path

    def pins(self, *lines):
        """Write a file for `--interpretations`, with one dictionary on each line."""
        file = self.folder / "pins.jsonl"
        file.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8")
        return file

    def augment(self, **options):
        return self.workspace.augment(self.pages, self.kb_file, **options)

    def facts(self, *statuses):
        """Return the facts by their labels: accepted ones, or `all`."""
        statuses = get_args(Status) if statuses == ("all",) else statuses
        return {triple(fact): fact for fact in self.workspace.facts(*statuses)}

    def extracted(self, title, *body):
        self.page(title, *body)
        self.augment()
        return self.facts("all")

    def exported(self, form="nt", *statuses, **options):
        self.workspace.export(out := io.BytesIO(), form, *statuses, **options)
        return out.getvalue().decode()

    def ids(self, *statuses):
        return {fact.id for fact in self.workspace.facts(*statuses)}

    def select(self, sparql):
        return [tuple(term and term.value for term in row) for row in self.workspace.query(f"PREFIX : <{EX}> {sparql}")]

    def run(self, *arguments):
        """Run a command in the project's folder, within the test's process."""
        with chdir(self.folder):
            return run_command(*arguments)

    def run_process(self, *arguments, **options):
        """Run a command as a process of its own. That costs a second or two, so it is for what `run` cannot show."""
        command = [*KGAUG, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=120, **options)

    def lines(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]


def loaded(folder, *files, **options):
    workspace = kgaug.Workspace(folder / "workspace")
    workspace.load(files, **options)
    kb = workspace.knowledge_base()
    assert isinstance(kb, KnowledgeBase)
    return kb


def unpack(stored, folder):
    """Unpack a workspace or a project that an earlier release made."""
    with tarfile.open(stored) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        archive.extractall(folder)
