"""From a model's reply to a decision on a table, with the confidence that the reply has earned."""

from msgspec import Struct
from msgspec.structs import replace

from kgaug.asking.answers import Certainty, check_reading, parse, pin_of
from kgaug.corpus import PageView
from kgaug.interpret import Knowledge, with_meaning, with_structure
from kgaug.interpret.answered import as_seen
from kgaug.interpret.recording import CaseRecorder
from kgaug.tables import Article
from kgaug.workspace.decisions import Decision
from kgaug.workspace.table_decisions import table_decision

# Of an answer that the scorers find plausible. docs/asking.md compares the confidences that follow with the truth.
_CONFIDENCE: dict[Certainty, float] = {"sure": 0.98, "likely": 0.95, "unsure": 0.75}
_WEIGHT_OF_ANSWER = 200  # the factor by which it raises the odds of what it says
# The choices that give facts, by decision. To take less from a table is never held against an answer.
_BOLD_CHOICES = {
    "shape": ("rows", "columns", "pairs", "list"),
    "subject": ("yes",),
    "key": ("yes",),
    "pattern": ("yes",),
    "role": ("relation", "measure", "series"),
}


class Question(Struct, frozen=True):
    """A table to ask about, on its page as kgaug reads that."""

    page: PageView
    article: Article
    position: int
    is_shared: bool  # the answer is for all tables of its signature


def decide(model: str, question: Question, reply: str, knowledge: Knowledge) -> Decision:
    """Return the decision that a reply amounts to, or raise `BadAnswerError`."""
    page, own = question.page, question.page.readings[question.position]
    answer = parse(reply)
    pin = pin_of(answer, own.table, knowledge.patterns)
    recorder = CaseRecorder(knowledge, _BOLD_CHOICES)
    reading = with_structure(own.table, page.info.language, "", recorder.knowledge, pin)
    check_reading(pin, reading)
    with_meaning(reading, page.info, recorder.knowledge, pin)
    confidence = _CONFIDENCE[answer.certainty] * _plausibility(recorder)
    decision = table_decision(
        model, page.key, question.article, question.position, own, pin, everywhere=question.is_shared, by_model=True
    )
    return replace(decision, pin=replace(pin, confidence=round(confidence, 3)), outlines=as_seen(reading))


def _plausibility(recorder: CaseRecorder) -> float:
    """Weigh an answer against the scorers. Where they merely doubt, it prevails; where they are sure, it does not.

    Any model says that it is sure. A weak one gives itself away by choices that the scorers rule out.
    """
    least: dict[str, float] = {}
    for heard in recorder.recorded:
        name = heard.decision.name
        if heard.label in _BOLD_CHOICES[name]:
            least[name] = min(least.get(name, 1.0), heard.probabilities[heard.number])
    plausibility = 1.0
    for probability in least.values():
        raised = probability * _WEIGHT_OF_ANSWER
        plausibility *= raised / (raised + 1 - probability)
    return plausibility
