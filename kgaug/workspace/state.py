"""What a workspace remembers as a whole: its settings, and which projections are in force."""

from msgspec import Struct

from kgaug.fuse import THRESHOLD, Status
from kgaug.fuse.calibration import Calibration
from kgaug.interpret.patterns import Patterns
from kgaug.interpret.pins import UserPin
from kgaug.match import Method
from kgaug.tables import Kind


class LoadedKb(Struct, frozen=True):
    """The KB in force."""

    name: str = ""  # of its folder
    sources: tuple[str, ...] = ()  # absolute paths, and URLs
    profile: str = ""  # a built-in one's name or a file's path, unless it was detected
    graphs: tuple[str, ...] = ()  # of an endpoint
    content: str = ""  # a digest of its files
    triples: int = 0


class WorkspaceState(Struct):
    """Changes to it are stored when the ledger commits."""

    home: str = ""  # where the workspace lay when its paths were noted

    kb: LoadedKb = LoadedKb()
    shrunk_kb: tuple[str, int] = ("", 0)  # the name and size of a KB that was held back

    threshold: float = THRESHOLD
    calibration: Calibration = Calibration()
    method: Method = "default"
    overrides: dict[str, str] = {}
    mappings: str = ""  # the file that the overrides came from
    pins: tuple[UserPin, ...] = ()  # the user's interpretations
    patterns: Patterns = {}
    guides: tuple[str, ...] = ()  # the files that those two came from
    sites: tuple[str, ...] = ()  # the user's site files

    corpus: str = ""  # the name of the corpus model
    corpus_code: str = ""  # the version of kgaug that learned it
    corpus_basis: str = ""  # all else that it depends on
    kb_drift: int = 0  # how many of the KB's entities have changed since it was learned
    corpus_size: int = 0
    corpus_lacks: tuple[str, ...] = ()  # the pages that it failed to learn from
    taught_by: tuple[int, ...] = ()  # the decisions that it learned from

    unanswered: dict[str, list[str]] = {}  # by language model: the doubts on which its answer was dropped

    settled: str = ""  # the version of the claims that the last whole refresh left
    decisions_applied: int = 0  # the last decision that the graph follows
    fact_counts: dict[Status, int] | None = None  # once they have been counted
    table_counts: dict[Kind, int] | None = None  # of the pages in force, once they have been counted

    first_run: int = 0  # with the present terms. Any run before it was made by version 0.1.0
    terms_compared: bool = False  # a refresh has told the user what became of that version's terms

    snapshot: str = ""
    previous_snapshot: str = ""
    published_kb: str = ""  # the KB in the snapshot
    published_code: str = ""  # the version of kgaug that spelled its triples
    redirects_published: bool = False  # none has changed since the snapshot was built
    hidden: tuple[str, ...] = ()  # the KB's triples that it lacks, since review has overruled them
    uncompacted: int = 0  # how many facts have changed in the store since it was compacted
    label_property: str = ""
    type_property: str = ""
