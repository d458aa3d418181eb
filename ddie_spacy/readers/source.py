"""Opens a file or standard input as text, gzipped or not."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from ddie_spacy.errors import DdieError

STANDARD_INPUT = Path("-")
# The most characters that a line of JSON, or a text with no sentence end, may have.
MAX_LENGTH = 1_000_000


class _Counted(io.RawIOBase):
    """Tells `progress` how many bytes each read took from the file."""

    def __init__(self, file: Any, progress: Callable[[int], Any]) -> None:
        self._file = file
        self._progress = progress

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._file.readinto1(buffer)
        self._progress(count)
        return count


def name_of(path: Path) -> str:
    return "stdin" if path == STANDARD_INPUT else str(path)


def check_exists(path: Path) -> None:
    if path.is_dir():
        raise DdieError(f"{path} is a folder: name the files in it, as in {path / '*.txt'}.")
    if path != STANDARD_INPUT and not path.exists():
        raise DdieError(f"{path} does not exist: check the name and the working folder.")


@contextmanager
def open_text(
    path: Path, encoding: str = "utf-8-sig", progress: Callable[[int], Any] = int
) -> Iterator[TextIO]:
    """Every kind of line end is read as "\\n". Faults in reading become a `DdieError`."""
    check_exists(path)
    try:
        with ExitStack() as stack:
            file = (
                sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
            )
            binary: Any = io.BufferedReader(_Counted(file, progress))
            if binary.peek(2).startswith(b"\x1f\x8b"):
                binary = gzip.GzipFile(fileobj=binary)
            yield io.TextIOWrapper(binary, encoding)
    except UnicodeError as error:
        raise DdieError(
            f"{name_of(path)} is not {encoding.removesuffix('-sig')} text: save it as plain text "
            "in UTF-8, or name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DdieError(
            f"{name_of(path)} is a damaged gzip file ({error}): download or compress it again."
        ) from error
    except OSError as error:
        raise DdieError(
            f"Cannot read {name_of(path)} ({error.strerror}): check the file."
        ) from error
