"""Statements checked against tables: each is linked to a table, read as programs, and judged by the likeliest.

Start reading at `checking.py`.
"""

from kgaug.statements.builder import Limits
from kgaug.statements.checking import Checker
from kgaug.statements.table_index import ReadingRules, SourceTable, TableIndex, source_tables
from kgaug.statements.verdicts import Derivation, Method, Statement, Verdict

__all__ = [
    "Checker",
    "Derivation",
    "Limits",
    "Method",
    "ReadingRules",
    "SourceTable",
    "Statement",
    "TableIndex",
    "Verdict",
    "source_tables",
]
