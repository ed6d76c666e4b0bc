"""What the steps of review share: one reading of the ledger, the log of decisions, and who decides."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from kgaug.corpus import Corpus
from kgaug.errors import UsageError, WorkspaceError
from kgaug.fuse import Fact
from kgaug.identity import code_version
from kgaug.kb import KnowledgeBase
from kgaug.messages import message, phrase
from kgaug.pipeline.steps import WorkerSetup, open_kb
from kgaug.workspace import browse
from kgaug.workspace.decisions import Decision, standing
from kgaug.workspace.facts import find_fact
from kgaug.workspace.folder import Folder
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.support import Supports
from kgaug.workspace.table_decisions import table_title

_LISTED_PAGES = 5


class ReviewContext:
    def __init__(self, folder: Folder, ledger: Ledger, log: Sequence[Decision], author: str) -> None:
        self._folder = folder
        self.ledger = ledger
        self.log = log
        self.author = author
        self.pages = Pages(ledger)
        self.supports = Supports(ledger)

    @cached_property
    def standing(self) -> list[Decision]:
        return standing(self.log)

    @property
    def pending(self) -> list[Decision]:
        """The decisions, undoing ones too, that the graph does not follow yet."""
        return [decision for decision in self.log if decision.id > self.ledger.state.decisions_applied]

    @cached_property
    def kb(self) -> KnowledgeBase:
        if not self.ledger.state.kb.name:
            raise WorkspaceError(phrase("no KB has been loaded; run `kgaug augment` with --kb"))
        return open_kb(self._folder.part("kb", self.ledger.state.kb.name))

    @cached_property
    def corpus(self) -> Corpus:
        return WorkerSetup(self.kb.folder, self.require_model()).open()

    def require_model(self) -> Path:
        """Return the corpus model. Without one that this version has learned, nothing says how it reads a table."""
        state = self.ledger.state
        model = self._folder.part("corpus", state.corpus)
        if state.corpus_code != code_version() or not model.is_file():
            raise WorkspaceError(phrase("this version of kgaug has not read the pages yet; run `kgaug augment`"))
        return model

    def live_fact(self, name: str) -> Fact:
        """Return the fact with an id or, if a correction has replaced it, the one that its cell gives now."""
        fact = find_fact(self.ledger, name)
        return browse.successor(self.ledger, fact) or fact

    def page_key(self, name: str) -> str:
        """Return the key of the one page with a file's name, a URL or a title, or with a part of one."""
        keys = browse.pages_named(self.ledger, name)
        if not keys:
            raise UsageError(message("{name}: the workspace has no such page", name=name))
        if len(keys) > 1:
            labels = ", ".join(map(self.page_label, keys[:_LISTED_PAGES]))
            raise UsageError(message("{name} could be several pages, such as {pages}", name=name, pages=labels))
        return keys[0]

    def page_title(self, key: str) -> str:
        capture = self.pages.capture(key)
        return (capture.title or capture.label) if capture else key

    def table_title(self, key: str, position: int) -> str:
        article = self.pages.article(key)
        return table_title(article, position) if article and position < len(article.tables) else self.page_title(key)

    def page_label(self, key: str) -> str:
        """Return the name by which a command finds a page."""
        capture = self.pages.capture(key)
        if capture:
            for name in (capture.file, capture.label):
                if browse.pages_named(self.ledger, name) == [key]:
                    return name
        return key


def in_words(fact: Fact) -> str:
    """Spell a fact with its qualifiers, which may be all that tells it from another."""
    qualifiers = f" ({'; '.join(fact.qualifiers.values())})" if fact.qualifiers else ""
    return f"{fact.subject.label} · {fact.predicate.label} · {fact.object_label}{qualifiers}"
