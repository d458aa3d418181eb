"""One pass over the input files: their options, progress, faults and the closing summary."""

import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import Reader
from ddie_spacy.readers.formats import FORMATS
from ddie_spacy.readers.source import STANDARD_INPUT
from ddie_spacy.schema import Passage
from ddie_spacy.writers.terminal import printable


def add_file_options(parser: ArgumentParser, output: str) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="files, folders, .gz or .zip; - is standard input",
    )
    add("-o", "--output", type=Path, help=output)
    add("--format", choices=FORMATS, help="default: told from each file's content")
    add("--encoding", default="utf-8", help="of the input (default: utf-8)")
    add(
        "--text-field", action="append", help="a JSON field or a column to read; repeat for several"
    )
    add("--id-field", help="the JSON field or the column that names a document")


def tell(kind: str, message: object) -> None:
    tqdm.write(f"{kind}: {printable(str(message))}", file=sys.stderr)


def inputs(options: Namespace) -> list[Path]:
    if not options.files and sys.stdin.isatty():
        raise DdieError("There is no input: name a file, or pipe text in.")
    return options.files or [STANDARD_INPUT]


def check_target(options: Namespace, files: list[Path]) -> Path | None:
    """The output file, or None for standard output."""
    target: Path | None = None if options.output == STANDARD_INPUT else options.output
    for path in files if target and target.is_file() else ():
        if path.exists() and path.samefile(options.output):
            raise DdieError(f"{path} is both input and output: give -o another name or folder.")
    return target


class Run:
    """Checks all that can be checked before any work, then reports each fault and goes on."""

    def __init__(self, options: Namespace) -> None:
        self._reader = Reader(
            inputs(options),
            format=options.format,
            encoding=options.encoding,
            text_fields=options.text_field or (),
            id_field=options.id_field,
            on_error=lambda error: tell("error", error),
            on_note=lambda note: tell("note", note),
            progress=lambda count: self._bar.update(count),
        )
        self.target = check_target(options, self._reader.files)
        self._words, self._start = 0, time.perf_counter()

    def report(self, fault: object) -> None:
        self._reader.counts.failures += 1
        tell("error", fault)

    def passages(self) -> Iterator[Passage]:
        files = self._reader.files
        total = sum(own.stat().st_size for own in files) if all(map(Path.is_file, files)) else None
        self._start = time.perf_counter()
        self._bar = tqdm(total=total, unit="B", unit_scale=True, leave=False, disable=None)
        with self._bar:
            for passage in self._reader:
                self._words += len(passage.text.split())
                yield passage
        if self._reader.counts.failures and not self._reader.counts.documents:
            raise SystemExit(self.finish())  # Nothing was read, so an earlier output stays.

    def finish(self, **results: int) -> int:
        """Print the summary, and give the exit status."""
        counts = self._reader.counts
        figures = {
            "files": counts.files,
            "skipped files": counts.skipped_files or None,
            "documents": counts.documents,
            "without text": counts.without_text,
            "with a title only": counts.title_only or None,
            "deleted citations": counts.deleted or None,
            "failures": counts.failures,
            **results,
            "words per second": round(self._words / (time.perf_counter() - self._start)),
        }
        tell(
            "summary",
            ", ".join(f"{k} {count}" for k, count in figures.items() if count is not None),
        )
        return int(counts.failures > 0)
