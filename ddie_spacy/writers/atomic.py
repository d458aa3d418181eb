"""Replaces a file only once its new content is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ddie_spacy.errors import DdieError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """The path to write to. If the block fails, an existing file stays as it was."""
    if path.is_dir():
        raise DdieError(f"Cannot write {path}: it is a folder, so name a file in it.")
    if not path.parent.is_dir():
        raise DdieError(f"Cannot write {path}: create the folder {path.parent} first.")
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        yield path
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.touch()
        if path.exists():
            shutil.copymode(path, draft)
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
