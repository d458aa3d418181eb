"""JSON Lines, to a file that is replaced only once it is whole."""

import gzip
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ddie_spacy.errors import DdieError

_OTHER_SUFFIXES = {".csv", ".html", ".parquet", ".tsv", ".xls", ".xlsx", ".xml"}


def write_row(stream: TextIO, row: dict[str, Any]) -> None:
    line = json.dumps(row, ensure_ascii=False)
    # JSON allows these raw, but many programs end a line at them.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    stream.write(line + "\n")


@contextmanager
def open_output(path: Path) -> Iterator[TextIO]:
    """Gzipped if the name ends in .gz. If the block fails, an existing file stays as it was."""
    if Path(path.name.lower().removesuffix(".gz")).suffix in _OTHER_SUFFIXES:
        raise DdieError(f"Cannot write {path}: the output is JSON Lines, so name it *.jsonl.")
    if path.is_dir():
        raise DdieError(f"Cannot write {path}: it is a folder, so name a file in it.")
    if not path.parent.is_dir():
        raise DdieError(f"Cannot write {path}: create the folder {path.parent} first.")
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with opener(path, "wt", encoding="utf-8") as stream:
            yield stream
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with opener(draft, "wt", encoding="utf-8") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
