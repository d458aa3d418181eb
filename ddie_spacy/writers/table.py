"""Interactions as a table on a terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Each column's heading and its share of the width.
_COLUMNS = {"doc_id": 3, "drug1": 3, "drug2": 3, "label": 0, "score": 0, "sentence": 8}
_FIXED = {"label": 9, "score": 5}


def _cell(value: str) -> Text:
    """Text that the terminal can only show: no markup, escape sequence or line break."""
    return Text(" ".join("".join(c if c.isprintable() else " " for c in value).split()))


class TableWriter:
    """Prints each document's rows at once. The columns have set widths, so they line up."""

    def __init__(self) -> None:
        self._console = Console()
        self._started = False

    def __call__(self, rows: list[dict[str, Any]]) -> None:
        table = Table(
            box=box.SIMPLE_HEAD, expand=True, show_edge=False, show_header=not self._started
        )
        for name, ratio in _COLUMNS.items():
            table.add_column(name, ratio=ratio or None, width=_FIXED.get(name), overflow="fold")
        for row in rows:
            shown = row | {"score": f"{row['score']:.2f}"}
            cells = {name: _cell(shown[name]) for name in _COLUMNS}
            cells["sentence"].highlight_words([cells["drug1"].plain, cells["drug2"].plain], "bold")
            table.add_row(*cells.values())
        self._console.print(table)
        self._started = True
