"""An open input, with a look at its first bytes and a limit on decompression."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import MAX_RECORD, too_large

STANDARD_INPUT = Path("-")
MAX_RATIO = 250

_HEAD = 2**17
_FREE_BYTES = MAX_RATIO * _HEAD
# A line of JSON from a pipe must not wait for more.
_JSON_LINE = re.compile(rb'\s*\{\s*"[^\n]*\}\s*\n')


class Tapped(io.RawIOBase):
    """Gives `head` and then the rest of a stream, telling `tap` the size of each read of that."""

    def __init__(self, stream: Any, tap: Callable[[int], Any] = int, head: bytes = b"") -> None:
        self._stream = stream
        self._tap = tap
        self._head = io.BytesIO(head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._head.readinto(buffer):
            return count
        data = self._stream.read1(len(buffer))
        self._tap(len(data))
        buffer[: len(data)] = data
        return len(data)


class _Seekable(Tapped):
    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(self._stream.seek(offset, whence))


class Allowance:
    """How far one file, with all that is packed inside it, may expand."""

    def __init__(self, name: str, progress: Callable[[int], Any] = int) -> None:
        self._name = name
        self._progress = progress
        self._packed = self._expanded = 0

    def read(self, count: int) -> None:
        self._packed += count
        self._progress(count)

    def expanded(self, count: int) -> None:
        self._expanded += count
        self.check(self._expanded, self._packed)

    def check(self, expanded: int, packed: int) -> None:
        if expanded > max(_FREE_BYTES, MAX_RATIO * packed):
            raise DdieError(
                f"{self._name} expands to over {MAX_RATIO} times its size, which is the limit: "
                "if you trust it, unpack it first."
            )


class Source:
    """`stream` still begins with `head`. Where the name is a path in a zip, it has both."""

    def __init__(self, name: str, stream: Any, tap: Callable[[int], Any], encoding: str) -> None:
        self.name = name
        self.encoding = encoding
        # How `lines` treats bytes that are not in the encoding.
        self.errors = "strict"
        self._origin = (stream, tap)
        self.head = b""
        while len(self.head) < _HEAD and not _JSON_LINE.match(self.head):
            try:
                chunk = stream.read1(_HEAD - len(self.head))
            except EOFError:  # A cut gzip file says so again when the reader gets there.
                if not self.head:
                    raise
                break
            if not chunk:
                break
            tap(len(chunk))
            self.head += chunk
        self.stream: Any = io.BufferedReader(Tapped(stream, tap, self.head), _HEAD)

    @property
    def start(self) -> bytes:
        """The head, without a byte-order mark and white space before it."""
        return self.head.removeprefix(b"\xef\xbb\xbf").lstrip()

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def text(self, errors: str = "strict") -> TextIO:
        """Every kind of line end is read as "\\n"."""
        return io.TextIOWrapper(self.stream, self.encoding, errors)

    def lines(self) -> Iterator[tuple[int, str]]:
        stream = self.text(self.errors)
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD + 1), ""), start=1):
            if len(line) > MAX_RECORD:
                raise too_large(f"{self.name}:{number}")
            # Files that were joined end to end have a byte-order mark at the start of each.
            yield number, line.removeprefix("\ufeff")

    def utf8(self) -> Any:
        """The bytes, for parsers that take those: recoded if the user named an encoding."""
        if self.encoding == "utf-8-sig":
            self.stream.read(3 * self.head.startswith(b"\xef\xbb\xbf"))
            return self.stream
        return io.BufferedReader(Tapped(_Recoded(self.text())))

    @contextmanager
    def seekable(self) -> Iterator[Any]:
        """The file itself, or a temporary copy of what comes from a pipe or is packed."""
        stream, tap = self._origin
        if isinstance(stream, io.BufferedReader) and stream.seekable():
            stream.seek(0)
            yield io.BufferedReader(_Seekable(stream, tap))
            return
        with tempfile.SpooledTemporaryFile(2**24) as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy

    def gunzipped(self, allowance: Allowance) -> "Source":
        if not self.head.startswith(b"\x1f\x8b"):
            return self
        # A look ahead, so that no work is spent on the first part of a file that will be refused.
        ahead = zlib.decompressobj(wbits=31).decompress(self.head, _FREE_BYTES + 1)
        allowance.check(len(ahead), len(self.head))
        inner = gzip.GzipFile(fileobj=self.stream)
        return Source(self.name, inner, allowance.expanded, self.encoding)


class _Recoded:
    def __init__(self, text: TextIO) -> None:
        self._text = text

    def read1(self, size: int) -> bytes:
        return self._text.read(size // 4).encode()


def name_of(path: Path) -> str:
    """Valid Unicode, which a file's name need not be."""
    return "stdin" if path == STANDARD_INPUT else str(path).encode(errors="replace").decode()


def check_exists(path: Path) -> None:
    if path != STANDARD_INPUT and not path.exists():
        raise DdieError(f"{path} does not exist: check the name and the working folder.")


def open_binary(path: Path) -> Any:
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")


def wrong_encoding(name: str, encoding: str) -> DdieError:
    return DdieError(
        f"{name} is not {encoding.removesuffix('-sig')} text: save it in UTF-8, "
        "or name its encoding, as in --encoding cp1252 or --encoding utf-16."
    )


@contextmanager
def named_faults(name: str, encoding: str) -> Iterator[None]:
    """Turns what can go wrong in reading bytes into a `DdieError` that names the file."""
    try:
        yield
    except UnicodeError as error:
        raise wrong_encoding(name, encoding) from error
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise DdieError(
            f"{name} is a damaged gzip or zip file ({error}): download or compress it again."
        ) from error
    except OSError as error:
        raise DdieError(f"Cannot read {name} ({error.strerror or error}): check it.") from error


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """One file in UTF-8, gzipped or not."""
    check_exists(path)
    name, encoding = name_of(path), "utf-8-sig"
    allowance = Allowance(name)
    with named_faults(name, encoding), open_binary(path) as stream:
        yield Source(name, stream, allowance.read, encoding).gunzipped(allowance)
