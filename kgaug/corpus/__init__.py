"""What spans the corpus: the schema library, the table clusters, and the entity of each page."""

from kgaug.corpus.entities import Node
from kgaug.corpus.learn import Survey, learn, survey
from kgaug.corpus.model import Corpus
from kgaug.corpus.pages import PageView, view

__all__ = ["Corpus", "Node", "PageView", "Survey", "learn", "survey", "view"]
