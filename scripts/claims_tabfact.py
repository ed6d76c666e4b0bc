"""TabFact's tables, for training and measuring `kgaug verify`."""

from pathlib import Path
from typing import Any

from datasets import json_lines
from learning import fold_of

from kgaug.claims import Source
from kgaug.tables.sheets import JsonTable


def tables_of(folder: Path, split: str) -> list[dict[str, Any]]:
    return json_lines(folder / f"{split}.tables.jsonl.xz")


def is_set_aside(table: dict[str, Any]) -> bool:
    """Tell the training tables that the design is tuned on, and that no model learns from."""
    return fold_of(table["table_id"], 10) == 0


def source_of(table: dict[str, Any]) -> Source:
    given = JsonTable(table["table_id"], [table["header"], *table["rows"]], caption=table["caption"])
    return Source(table["table_id"], "", "", given.table)
