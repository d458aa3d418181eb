"""One pass over the input files: their options, progress, faults, and the output stream."""

import codecs
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.jsonl import ID_FIELDS
from ddie_spacy.readers.passages import FORMATS, read_passages
from ddie_spacy.readers.source import STANDARD_INPUT, check_exists
from ddie_spacy.schema import Passage
from ddie_spacy.writers.jsonl import open_output


def add_file_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="text or JSON Lines; - is standard input",
    )
    add("-o", "--output", type=Path, help="a JSON Lines file (default: standard output)")
    add(
        "--format", choices=FORMATS, help="default: told from each file's name and first characters"
    )
    add("--encoding", default="utf-8", help="of the input (default: utf-8)")
    add("--text-field", action="append", help="the JSON field to read; repeat for several (text)")
    add("--id-field", help=f"the JSON field that names a document ({', '.join(ID_FIELDS)})")


class Run:
    """Checks all that can be checked before any work, then reports each fault and goes on."""

    def __init__(self, options: Namespace) -> None:
        if not options.files and sys.stdin.isatty():
            raise DdieError("There is no input: name a file, or pipe text in.")
        self.files: list[Path] = options.files or [STANDARD_INPUT]
        self.target: Path | None = None if options.output == STANDARD_INPUT else options.output
        for path in self.files:
            check_exists(path)
            if (
                self.target
                and self.target.is_file()
                and path.exists()
                and self.target.samefile(path)
            ):
                raise DdieError(f"{path} is both input and output: give -o another name.")
        try:
            "".encode(options.encoding)
        except LookupError as error:
            raise DdieError(f"Unknown encoding {options.encoding!r}: try cp1252.") from error
        is_utf8 = codecs.lookup(options.encoding).name == "utf-8"
        self._settings: dict[str, Any] = {
            "format": options.format,
            "encoding": "utf-8-sig" if is_utf8 else options.encoding,
            "text_fields": options.text_field or ["text"],
            "id_fields": [options.id_field] if options.id_field else ID_FIELDS,
        }
        self.documents = self.empty = self.faults = 0

    def report(self, fault: object) -> None:
        self.faults += 1
        tqdm.write(f"error: {fault}", file=sys.stderr)

    def passages(self) -> Iterator[Passage]:
        sized = all(path.is_file() for path in self.files)
        total = sum(path.stat().st_size for path in self.files) if sized else None
        with tqdm(total=total, unit="B", unit_scale=True, leave=False, disable=None) as bar:
            for path in self.files:
                for item in read_passages(path, progress=bar.update, **self._settings):
                    if isinstance(item, DdieError):
                        self.report(item)
                        continue
                    if item.offset == 0:
                        self.documents += 1
                        self.empty += not item.text.strip()
                    yield item

    @contextmanager
    def output(self) -> Iterator[TextIO]:
        if self.target is None:
            stdout: Any = sys.stdout
            stdout.reconfigure(encoding="utf-8")
            yield stdout
            return
        with open_output(self.target) as stream:
            yield stream
            if self.faults and not self.documents:
                raise SystemExit(1)  # Nothing was read, so an earlier result is not replaced.
