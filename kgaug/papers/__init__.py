"""Results from the LaTeX of machine-learning papers: (task, dataset, metric, value, model)."""

from kgaug.papers.find import Method, find_results
from kgaug.papers.latex.document import parse_paper
from kgaug.papers.model import Paper, Passage, ReportedResult
from kgaug.papers.sources import load_paper, paper_name
from kgaug.papers.taxonomy import Leaderboard, Taxonomy, leaderboards_of, read_leaderboards

__all__ = [
    "Leaderboard",
    "Method",
    "Paper",
    "Passage",
    "ReportedResult",
    "Taxonomy",
    "find_results",
    "leaderboards_of",
    "load_paper",
    "paper_name",
    "parse_paper",
    "read_leaderboards",
]
