"""The guards: which changes to pages are believed, and which look like faults of the crawl or of a copy.

A page that is held back keeps its facts. Each run looks at it again, until it recovers or the user accepts its loss.
"""

from collections import defaultdict
from urllib.parse import urlsplit

from kgaug.messages import Message, Translatable, message, phrase
from kgaug.pipeline.job import Job, Losses
from kgaug.sources import Skipped
from kgaug.workspace.captures import Capture
from kgaug.workspace.keys import key_of, resembles
from kgaug.workspace.pending import NIGHTS_GONE, Trouble, Update
from kgaug.workspace.runs import LARGE_SHARE, MANY_PAGES


class Guards:
    def __init__(self, job: Job, losses: Losses) -> None:
        self._job, self._losses = job, losses
        self._held: set[str] = set()
        self._changed = 0  # pages with facts whose new capture has been weighed
        self._losers: list[Update] = []

    # Before extraction

    def sift(self) -> None:
        """Settle the updates that need no extraction: pages that read as before, and those that have left."""
        job = self._job
        leaving: dict[str | int, list[Update]] = defaultdict(list)
        for update in job.pending:
            old, new = update.old, update.new
            if old and new and new.reads_as(old):
                job.pages.put(update.key, new)
                job.pending.settle(update.name)
            elif old and not self.trusts(update) and self._is_displaced(update, old):
                continue
            elif old and not new and not self.trusts(update):
                leaving[_site(old) if update.is_gone else old.source].append(update)
            elif not new:
                self._drop(update)
        for origin, updates in leaving.items():
            self._let_leave(origin, updates)

    def trusts(self, update: Update) -> bool:
        """Tell whether an update is safe: it has no facts to lose, its bytes are the same, or it is accepted."""
        old, new = update.old, update.new
        if not old or (new and new.has_bytes_of(old)) or not self._job.pages.topics(update.key):
            return True
        return any(self._is_accepted(capture) for capture in (old, new) if capture)

    def holds(self, update: Update) -> bool:
        return update.name in self._held

    def _is_displaced(self, update: Update, old: Capture) -> bool:
        """Hold back a page whose place is now taken by another, or is empty in a file that may be damaged."""
        job, new = self._job, update.new
        if update.is_gone or (new and (new.place == old.place or new.time > old.time)):
            return False
        other = job.captures.at(old.place)
        if other and other.page_name != update.name and not resembles(job.captures, old, other):
            newcomer = key_of(job.ledger, other.page_name) or ""
            if not other.parse.address and job.pages.topics(newcomer):
                return False  # a page with facts has been moved here, as when a line moves up
            self._hold(update, Trouble.ANOTHER_PAGE, _retitled(old, other))
            if not job.pages.capture(newcomer):
                job.pending.hold(other.page_name, Trouble.IN_ANOTHERS_PLACE)
                self._held.add(other.page_name)
            return True
        if not other and (flaw := job.files.numbered(old.source).flaw):
            self._hold(update, Trouble.DAMAGED_FILE, message("its file {flaw}", flaw=Message(flaw)))
            return True
        return False

    def _let_leave(self, origin: str | int, updates: list[Update]) -> None:
        """Retract pages that have left a file or a site, unless too many of its pages have."""
        pages = self._job.pages
        size = pages.count_in_file(origin) if isinstance(origin, int) else pages.count_on_site(origin)
        for update in updates:
            if _is_mass(len(updates), size) or update.trouble == Trouble.MASS_LOSS:
                loss = message("it answers 404 or 410") if update.is_gone else message("it is no longer in its file")
                self._hold(update, Trouble.MASS_LOSS, _like_many(loss))
            else:
                self._drop(update)

    def _drop(self, update: Update) -> None:
        job = self._job
        if update.old:
            job.pages.drop(update.key)
        if update.old and update.is_gone:
            job.run.gone += 1
            job.run.note(_problem(update.old, phrase("it has kept answering 404 or 410; its facts are retracted")))
        job.pending.settle(update.name)

    # After extraction

    def believes(self, update: Update, claims: int) -> bool:
        """Weigh a changed page by its number of claims. One that has lost most of them waits for `few_losers`."""
        old, new = update.old, update.new
        assert old and new
        self._changed += 1
        if not claims:
            self._hold(update, Trouble.NO_FACTS, message("it no longer gives any fact"))
        elif old.parse.complete and not new.parse.complete:
            self._hold(update, Trouble.CUT_SHORT, message("it is cut short"))
        elif old.title and old.title != new.title and not self._is_retitled(old, new):
            self._hold(update, Trouble.ANOTHER_TITLE, _retitled(old, new))
        elif claims * 2 < len(self._job.pages.topics(update.key)):
            self._losers.append(update)
        else:
            return True
        return False

    def _is_retitled(self, old: Capture, new: Capture) -> bool:
        """A new title is believed where both the address and the rows say that the page is the same."""
        return bool(new.parse.address) and not new.shares_address and resembles(self._job.captures, old, new)

    def few_losers(self) -> list[Update]:
        """Return the pages that have lost most of their facts by an edit. Where many have, it is a redesign."""
        is_mass = _is_mass(len(self._losers), self._changed)
        for update in self._losers:
            if is_mass or update.trouble == Trouble.MASS_LOSS:
                self._hold(update, Trouble.MASS_LOSS, _like_many(message("it has lost most of its facts")))
        return [update for update in self._losers if not self.holds(update)]

    def report_going(self) -> None:
        """List the pages that will be retracted if they keep answering 404 or 410."""
        for _, capture in self._job.pages.going():
            if capture.page_name not in self._held:
                cause = message(
                    "it answers 404 or 410; this is night {night} of the {nights} after which its facts are retracted",
                    night=capture.nights_gone,
                    nights=NIGHTS_GONE,
                )
                self._job.run.gone += 1
                self._job.run.note(_problem(capture, cause))

    def _hold(self, update: Update, trouble: Trouble, cause: Message) -> None:
        assert update.old
        run = self._job.run
        self._held.add(update.name)
        run.kept += 1
        run.newly_kept += self._job.pending.hold(update.name, trouble)
        file = (update.new or update.old).file
        run.note(
            Skipped.because(file, message("{doubt}; its facts stay", doubt=cause), update.old.label, update.old.title)
        )

    def _is_accepted(self, capture: Capture) -> bool:
        if self._losses.all or not self._losses.names:
            return self._losses.all
        path = self._job.files.numbered(capture.source).path
        return self._losses.cover(path, capture.label, capture.file, capture.fetched, capture.title)


def _is_mass(count: int, among: int) -> bool:
    return count >= MANY_PAGES and count >= LARGE_SHARE * among


def _site(capture: Capture) -> str:
    parts = urlsplit(capture.url)
    return f"{parts.scheme}://{parts.netloc}"


def _retitled(old: Capture, new: Capture) -> Message:
    nothing = message("nothing")
    return message("it is now titled {new}, not {old}", new=new.title or nothing, old=old.title or nothing)


def _like_many(loss: Message) -> Message:
    return message("{loss}, like many other pages", loss=loss)


def _problem(capture: Capture, cause: Translatable) -> Skipped:
    return Skipped.because(capture.file, cause, capture.label, capture.title)
