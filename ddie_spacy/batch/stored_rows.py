"""Reads back what `ddie extract` wrote, in any of its tables, also after a spreadsheet saved it."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import archives, delimited, excel, jsonl
from ddie_spacy.readers.columns import Row, field_names
from ddie_spacy.readers.source import Allowance, Source, open_source
from ddie_spacy.schema import RELATION_LABELS
from ddie_spacy.writers.delimited import unguard

_NEEDED = ("doc_id", "sentence", "drug1", "drug2", "label", "score")
_OPTIONAL = ("drug1_name", "drug2_name", "row_id")

Placed = Iterator[tuple[str, dict[str, Any]] | DdieError]


def read_stored(path: Path) -> Iterator[dict[str, Any] | DdieError]:
    """The columns that a summary needs. A fault is yielded, and reading goes on if it can."""
    try:
        with open_source(path) as source:
            for item in _read(source):
                yield item if isinstance(item, DdieError) else _checked(*item)
    except DdieError as error:
        yield error


def _not_rows(name: str) -> DdieError:
    return DdieError(
        f"{name} lacks one of the columns {', '.join(_NEEDED)}: give what `ddie extract` wrote "
        "as JSON Lines, CSV, TSV, Excel or Parquet."
    )


def _read(source: Source) -> Placed:
    start = source.start
    if start.startswith(b"PAR1"):
        yield from _parquet(source)
    elif start.startswith(b"PK"):
        with source.seekable() as file, archives.open_zip(file, Allowance(source.name)):
            for name, rows in excel.xlsx_sheets(source.name, file):
                yield from _table(name, rows)
    elif start.startswith(b"{"):
        for count, (number, row) in enumerate(jsonl.objects(source)):
            if count == 0 and isinstance(row, dict) and "drug1" not in row:
                raise _not_rows(source.name)
            yield row if isinstance(row, DdieError) else (f"{source.name}:{number}", row)
    elif start:
        lines = delimited.rows_of(source, lambda cells: len({*field_names(cells)} & {*_NEEDED}))
        yield from _table(source.name, lines, unguard)


def _table(name: str, rows: Iterable[Row | DdieError], text: Callable[[str], str] = str) -> Placed:
    header: list[str] = []
    for row in rows:
        if isinstance(row, DdieError):
            if header:
                yield row
        elif not header:
            header = field_names(row[1]) if {*_NEEDED} <= {*field_names(row[1])} else []
        elif any(map(str.strip, row[1])):
            yield row[0], dict(zip(header, map(text, row[1]), strict=False))
    if not header:
        yield _not_rows(name)


def _parquet(source: Source) -> Placed:
    import pyarrow
    from pyarrow import parquet

    with source.seekable() as file:
        try:
            table = parquet.ParquetFile(file)
            if not {*_NEEDED} <= {*table.schema.names}:
                raise _not_rows(source.name)
            batches = table.iter_batches(10_000, columns=[*_NEEDED, *_OPTIONAL])
            rows = (row for batch in batches for row in batch.to_pylist())
            yield from ((f"{source.name}, row {n}", row) for n, row in enumerate(rows, start=1))
        except pyarrow.ArrowException as error:
            raise DdieError(f"{source.name} is damaged Parquet: write it again.") from error


def _checked(place: str, row: dict[str, Any]) -> dict[str, Any] | DdieError:
    texts = ((name, row.get(name)) for name in (*_NEEDED, *_OPTIONAL))
    kept: dict[str, Any] = {name: str(value).strip() for name, value in texts if value is not None}
    if missing := [name for name in _NEEDED if not kept.get(name)]:
        return DdieError(f"{place}: the row has no {missing[0]}: fill it in, or delete the row.")
    kept["label"] = kept["label"].lower()
    if kept["label"] not in RELATION_LABELS:
        return DdieError(
            f"{place}: the label is {row['label']!r}: use {', '.join(RELATION_LABELS)}."
        )
    try:
        score = float(kept["score"].replace(",", "."))  # No probability has thousands.
    except ValueError:
        score = -1
    if not 0 <= score <= 1:
        return DdieError(f"{place}: the score is {row['score']!r}: use a number from 0 to 1.")
    return kept | {"score": score}
