"""Chooses the writer by the name of the output."""

import gzip
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ddie_spacy.errors import DdieError
from ddie_spacy.writers.atomic import replacing
from ddie_spacy.writers.delimited import start_table
from ddie_spacy.writers.excel import open_workbook
from ddie_spacy.writers.jsonl import write_row
from ddie_spacy.writers.parquet import open_parquet

WriteRows = Callable[[list[dict[str, Any]]], None]

# Any other name gets JSON Lines.
_KINDS = {".csv": "csv", ".tsv": "tsv", ".xlsx": "excel", ".parquet": "parquet"}
_KINDS |= {".bioc.json": "bioc-json", ".xml": "bioc-xml", ".bioc": "bioc-xml"}
_UNWRITTEN = (".xls", ".html", ".htm", ".ods", ".pdf", ".docx", ".zip", ".xlsx.gz", ".parquet.gz")


def kind_of(path: Path | None) -> str:
    name = path.name.lower() if path else ""
    if name.endswith(_UNWRITTEN):
        raise DdieError(
            f"Cannot write {path}: name it *.jsonl, *.csv, *.tsv, *.xlsx, *.parquet, *.bioc.xml "
            "or *.bioc.json."
        )
    name = name.removesuffix(".gz")
    return next((kind for suffix, kind in _KINDS.items() if name.endswith(suffix)), "jsonl")


@contextmanager
def open_text(path: Path | None) -> Iterator[TextIO]:
    """Standard output for None. A file is gzipped if its name ends in .gz."""
    if path is None:
        stdout: Any = sys.stdout
        stdout.reconfigure(encoding="utf-8")
        yield stdout
        return
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with replacing(path) as draft, opener(draft, "wt", encoding="utf-8", newline="") as stream:
        yield stream


@contextmanager
def open_rows(
    path: Path | None, columns: Mapping[str, type], report: Callable[[str], None]
) -> Iterator[WriteRows]:
    kind = kind_of(path)
    if kind.startswith("bioc"):
        raise DdieError(f"Cannot write {path}: only `ddie extract` writes BioC, so name it *.csv.")
    if path and kind in ("excel", "parquet"):
        with (
            replacing(path) as draft,
            open_workbook(draft, columns, report)
            if kind == "excel"
            else open_parquet(draft, columns) as write,
        ):
            yield write
        return
    with open_text(path) as stream:

        def write_lines(rows: list[dict[str, Any]]) -> None:
            for row in rows:
                write_row(stream, row)
            if rows and path is None:
                stream.flush()

        separator = {"csv": ",", "tsv": "\t"}.get(kind)
        yield start_table(stream, columns, separator) if separator else write_lines
