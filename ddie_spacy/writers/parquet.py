"""Parquet, with a type for each column."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_ROW_GROUP = 10_000


@contextmanager
def open_parquet(
    path: Path, columns: Mapping[str, type]
) -> Iterator[Callable[[list[dict[str, Any]]], None]]:
    import pyarrow
    from pyarrow import parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema({name: types[kind] for name, kind in columns.items()})
    waiting: list[dict[str, Any]] = []

    def flush() -> None:
        writer.write_table(pyarrow.Table.from_pylist(waiting, schema))
        waiting.clear()

    def write(rows: list[dict[str, Any]]) -> None:
        waiting.extend(rows)
        if len(waiting) >= _ROW_GROUP:
            flush()

    with path.open("wb") as file, parquet.ParquetWriter(file, schema) as writer:
        yield write
        flush()
