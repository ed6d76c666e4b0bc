"""Phase 4, if the user wants it: ask a language model about the tables in doubt, and extract again by its answers."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from multiprocessing.pool import AsyncResult, ThreadPool
from typing import TYPE_CHECKING

from kgaug.asking.choosing import DoubtfulTables, table_name, tables_in_doubt
from kgaug.asking.deciding import Question, decide
from kgaug.asking.options import Ask
from kgaug.asking.prompt import Prompt, can_be_shown, instructions, table_text
from kgaug.corpus import Corpus, view
from kgaug.interpret.pins import Pins, UserPin
from kgaug.pipeline.extracting import extract_corrected
from kgaug.pipeline.job import Job
from kgaug.pipeline.steps import WorkerSetup, guarded
from kgaug.sources import Skipped
from kgaug.workspace.decision_index import positions_of
from kgaug.workspace.runs import Asked

if TYPE_CHECKING:
    from kgaug.asking.client import ChatClient, Failure, Reply

_FAILURES_IN_A_ROW = 5  # after which the server is taken to be down for this run
_TABLES_TRIED = 5  # of a signature, for one that fits a prompt
_ANSWER_TOKENS = 150  # of a usual answer
_MOST_REASONS = 10

_Asking = tuple[DoubtfulTables, Question, Prompt]


def ask_about_doubts(job: Job, setup: WorkerSetup, ask: Ask, anew: bool = False) -> None:
    """`anew`, it asks again where this model's answer was dropped. A dry run only counts."""
    asked = job.run.asked = Asked(ask.model)
    if anew:
        job.ledger.state.unanswered.pop(ask.model, None)
    waiting = deque(tables_in_doubt(job.pages.yields(), ask.doubt, _asked_before(job, ask.model)))
    questions = _questions(job, setup, waiting)
    if job.run.dry_run:
        for _, _, prompt in islice(questions, ask.limit):
            asked.requests += 1
            asked.tokens += prompt.tokens + _ANSWER_TOKENS
    elif waiting:
        _Interview(job, setup, ask, asked).hold(questions, min(len(waiting), ask.limit))
        extract_corrected(job, setup)
    asked.waiting += len(waiting)


class _Interview:
    """Each answer is stored as it comes, so a run that is killed has lost no more than the requests under way."""

    def __init__(self, job: Job, setup: WorkerSetup, ask: Ask, asked: Asked) -> None:
        self._job, self._ask, self._asked = job, ask, asked
        self._knowledge = setup.open().knowledge
        self._failures_in_a_row = 0

    def hold(self, questions: Iterator[_Asking], total: int) -> None:
        from kgaug.asking.client import ChatClient

        with ChatClient(self._ask) as client, self._job.progress.stage(f"Asking {self._ask.model}", total) as advance:
            for doubt, question, reply in self._replies(client, questions):
                self._take(doubt, question, reply)
                self._job.checkpoint()
                advance(1)
        self._asked.requests, self._asked.tokens = client.requests, client.tokens

    def _replies(
        self, client: "ChatClient", questions: Iterator[_Asking]
    ) -> Iterator[tuple[DoubtfulTables, Question, "Reply | Failure"]]:
        """Yield the replies in the order of the questions, while a few more are under way."""
        under_way: deque[tuple[DoubtfulTables, Question, AsyncResult[Reply | Failure]]] = deque()
        sent = 0
        with ThreadPool(self._ask.parallel) as pool:  # unlike an executor's, its threads do not hold up Ctrl-C
            while True:
                has_room = len(under_way) < self._ask.parallel and max(sent, client.requests) < self._ask.limit
                if has_room and self._failures_in_a_row < _FAILURES_IN_A_ROW and (asking := next(questions, None)):
                    doubt, question, prompt = asking
                    under_way.append((doubt, question, pool.apply_async(client.reply, [prompt])))
                    sent += 1
                elif under_way:
                    doubt, question, coming = under_way.popleft()
                    yield doubt, question, coming.get()
                else:
                    return

    def _take(self, doubt: DoubtfulTables, question: Question, reply: "Reply | Failure") -> None:
        from kgaug.asking.client import Failure

        asked = self._asked
        if isinstance(reply, Failure):
            if reply.cause == "limit":
                asked.waiting += 1
                return
            asked.failed += 1
            if reply.cause == "server":
                self._failures_in_a_row += 1
            self._note(reply.reason)
            return
        self._failures_in_a_row = 0
        model = self._ask.model
        made = guarded(doubt.name, lambda: decide(model, question, reply.text, self._knowledge))
        if reply.is_cut or isinstance(made, Skipped):
            reason = made.reason if isinstance(made, Skipped) and not reply.is_cut else "it was cut short"
            self._job.ledger.state.unanswered.setdefault(model, []).append(doubt.name)
            asked.dropped += 1
            self._note(f"an answer was dropped, since {reason}")
        else:
            self._job.decisions.add(made)
            asked.answered += 1

    def _note(self, reason: str) -> None:
        reasons = self._asked.reasons
        if reason in reasons or len(reasons) < _MOST_REASONS:
            reasons[reason] = reasons.get(reason, 0) + 1


def _asked_before(job: Job, model: str) -> set[str]:
    """Name the doubts on which a model's answer was dropped or has been undone. It would only give the same."""
    names = set(job.ledger.state.unanswered.get(model, ()))
    made = job.decisions.since(0)
    undone = {decision.undoes for decision in made}
    for decision in made:
        if decision.id not in undone or not decision.by_model or decision.author != model:
            continue
        if decision.everywhere:
            names.add(decision.signature)
        elif article := job.pages.article(decision.page):
            names.update(table_name(decision.page, position) for position in positions_of(decision, article))
    return names


def _questions(job: Job, setup: WorkerSetup, waiting: deque[DoubtfulTables]) -> Iterator[_Asking]:
    """Take doubts off the queue, and yield each that has a table to show."""
    corpus = setup.open()
    told = instructions(corpus.knowledge.patterns)
    while waiting:
        doubt = waiting.popleft()
        question = guarded(doubt.name, partial(_question, job, corpus, doubt))
        if isinstance(question, Question):  # extraction has reported a page that cannot be read
            table = question.article.tables[question.position]
            yield doubt, question, Prompt(told, table_text(table, question.page.subject))


def _question(job: Job, corpus: Corpus, doubt: DoubtfulTables) -> Question | None:
    """Choose a table that fits a prompt, and that the user has given no interpretation for."""
    for key, position in doubt.tables[:_TABLES_TRIED]:
        capture = job.pages.capture(key)
        assert capture
        article, pins = job.captures.article(capture), Pins(corpus.summary.pins, capture.file)
        table = article.tables[position]
        if can_be_shown(table) and not isinstance(pins.of_table(position, table), UserPin):
            page = view(key, article, corpus.knowledge)
            is_pinned = isinstance(pins.of_signature(page.readings[position].signature), UserPin)
            return None if is_pinned else Question(page, article, position, doubt.is_shared)
    return None
