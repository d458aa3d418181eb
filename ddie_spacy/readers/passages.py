"""Chooses the reader for a file."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.jsonl import ID_FIELDS, numbered_lines, read_records
from ddie_spacy.readers.source import name_of, open_text
from ddie_spacy.readers.text import CHUNK, cut_passages
from ddie_spacy.schema import Passage

FORMATS = ("text", "jsonl")

_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_JSON_START = re.compile(r"^[ \t]*(\[\s*)?\{\s*[\"']\w+[\"']\s*:", re.MULTILINE)
# Read as prose, these would run their fields together and lose their document ids.
_OTHER_SUFFIXES = set(
    """.csv .doc .docx .htm .html .nbib .nxml .pdf .pubtator .ris .rtf .tsv .xls .xlsx .xml
    .zip""".split()
)
_OTHER_START = re.compile(r"\s*(<[?!]|<\w+>\s*<|%PDF|\{\\rtf|PMID- |TY  - )")
_HEAD = 1024


def read_passages(
    path: Path,
    *,
    format: str | None = None,
    encoding: str = "utf-8-sig",
    text_fields: Sequence[str] = ("text",),
    id_fields: Sequence[str] = ID_FIELDS,
    progress: Callable[[int], Any] = int,
) -> Iterator[Passage | DdieError]:
    """Stream a file's passages. A fault is yielded, not raised, and reading goes on if it can."""
    name = name_of(path)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    unsupported = DdieError(
        f"{name} is neither plain text nor JSON Lines: convert it to one of those, "
        "or read it as prose with --format text."
    )
    try:
        if not format and suffix in _OTHER_SUFFIXES:
            raise unsupported
        with open_text(path, encoding, progress) as stream:
            head = stream.readline(_HEAD)
            if not _JSON_START.search(head):  # JSON from a pipe must not wait for more lines.
                head += stream.read(_HEAD)
            if not format and _OTHER_START.match(head):
                raise unsupported
            if not format and (suffix in _JSON_SUFFIXES or _JSON_START.search(head)):
                format = "jsonl"
            if "\0" in head:
                raise UnicodeError
            if format == "jsonl":
                lines = numbered_lines(stream, name, head)
                yield from _cut_long(read_records(lines, text_fields, id_fields))
            else:
                yield from cut_passages(name, None, chain([head], _chunks(stream)))
    except DdieError as error:
        yield error


def _chunks(stream: TextIO) -> Iterator[str]:
    return iter(lambda: stream.read(CHUNK), "")


def _cut_long(items: Iterator[Passage | DdieError]) -> Iterator[Passage | DdieError]:
    for item in items:
        if isinstance(item, DdieError):
            yield item
            continue
        chunks = (item.text[start : start + CHUNK] for start in range(0, len(item.text), CHUNK))
        try:
            yield from cut_passages(item.doc_id, item.section, chunks)
        except DdieError as error:
            yield error
