"""Rows as a table on a terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from tqdm import tqdm

_FIXED = {"label": 9, "score": 5}


def printable(value: str) -> str:
    """Text that the terminal can only show: no escape sequence or line break."""
    return " ".join("".join(c if c.isprintable() else " " for c in value).split())


class TerminalWriter:
    """Prints rows as they come. Each column has a share of the width, or 0 for a narrow one."""

    def __init__(self, shares: Mapping[str, int]) -> None:
        self._shares = shares
        self._console = Console()
        self._started = False

    def __call__(self, rows: list[dict[str, Any]]) -> None:
        if not rows:
            return
        table = Table(
            box=box.SIMPLE_HEAD, expand=True, show_edge=False, show_header=not self._started
        )
        for name, share in self._shares.items():
            width = None if share else _FIXED.get(name, len(name))
            table.add_column(name, ratio=share or None, width=width, overflow="fold")
        for row in rows:
            shown = row | {"score": f"{row['score']:.2f}"}
            cells = {name: Text(printable(str(shown[name]))) for name in self._shares}
            cells["sentence"].highlight_words([cells["drug1"].plain, cells["drug2"].plain], "bold")
            table.add_row(*cells.values())
        with tqdm.external_write_mode():
            self._console.print(table)
        self._started = True
