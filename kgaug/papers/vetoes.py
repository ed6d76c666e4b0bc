"""Links that a table contradicts. A ranker only compares, so it would pick one if the taxonomy had nothing better."""

from itertools import pairwise

from kgaug.papers import words
from kgaug.papers.contexts import Contexts
from kgaug.papers.mentions import Lexicon, covered


def contradicted(contexts: Contexts, lexicon: Lexicon, board: int) -> bool:
    """Tell whether the labels and the caption of a score name another dataset or metric than a leaderboard's."""
    task, dataset, metric = lexicon.boards[board]
    texts = (contexts.test, contexts.model, contexts.around.caption)
    tokens = [token for text in texts for token in (*text.tokens, "")]
    if _other_version(lexicon.entities[dataset].tokens, tokens):
        return True
    if covered(metric, *texts) or contexts.test.abbreviates(lexicon.entities[metric]):
        return False
    # A metric often goes without saying, but not in a paper that never speaks of the task.
    other_metric = words.has("metric", lexicon.entities[metric].name) and words.has("metric", " ".join(tokens))
    return other_metric or not covered(task, contexts.around.paper)


def _other_version(name: list[str], text: list[str]) -> bool:
    """Tell whether a text has a word of a name, but with another number: `CIFAR-10` for `CIFAR-100`."""
    numbered = {word for word, after in pairwise(text) if after.isdigit()}
    return any(
        word in numbered and after.isdigit() and {after, words.short_year(after)}.isdisjoint(text)
        for word, after in pairwise(name)
        if word.isalpha()
    )
