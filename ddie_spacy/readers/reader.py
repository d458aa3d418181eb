"""From paths to passages, whatever the containers and formats."""

import codecs
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any
from warnings import warn

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import archives, excel
from ddie_spacy.readers.formats import FORMATS, READERS, recognise, unknown_format
from ddie_spacy.readers.records import Deleted, Fields, Items, Note, Record
from ddie_spacy.readers.source import (
    Allowance,
    Source,
    name_of,
    named_faults,
    open_binary,
    wrong_encoding,
)
from ddie_spacy.readers.text import cut_blocks
from ddie_spacy.schema import Passage

_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Counts:
    files: int = 0
    skipped_files: int = 0
    documents: int = 0
    without_text: int = 0
    title_only: int = 0
    deleted: int = 0
    failures: int = 0


class Reader:
    """Streams the passages of files, folders, .gz and .zip files. "-" is standard input.

    A broken file or record raises a `DdieError`. Given `on_error`, that is called with it instead
    and reading goes on. `progress` is told the size of each read from disk.
    """

    def __init__(
        self,
        paths: str | PathLike[str] | Iterable[str | PathLike[str]],
        *,
        format: str | None = None,
        encoding: str = "utf-8",
        text_fields: Sequence[str] = (),
        id_field: str | None = None,
        on_error: Callable[[DdieError], Any] | None = None,
        on_note: Callable[[str], Any] = warn,
        progress: Callable[[int], Any] = int,
    ) -> None:
        if format is not None and format not in FORMATS:
            raise DdieError(f"Unknown format {format!r}: use one of {', '.join(FORMATS)}.")
        try:
            "".encode(encoding)
        except LookupError as error:
            raise DdieError(f"Unknown encoding {encoding!r}: try cp1252.") from error
        self._format = format
        self._encoding = "utf-8-sig" if "utf-8" in codecs.lookup(encoding).name else encoding
        self._fields = Fields(
            [text_fields] if isinstance(text_fields, str) else text_fields, id_field
        )
        self._on_error = on_error
        self._on_note = on_note
        self._progress = progress
        listed = [paths] if isinstance(paths, str | PathLike) else paths
        self.files, self._companions = archives.list_files(map(Path, listed))
        self.counts = Counts()

    def __iter__(self) -> Iterator[Passage]:
        self.counts = Counts(skipped_files=self._companions)
        for path in self.files:
            name = name_of(path)
            allowance = Allowance(name, self._progress)
            with self._reporting(name), open_binary(path) as stream:
                source = Source(name, stream, allowance.read, self._encoding)
                yield from self._unpack(source, allowance, 0)

    def _fail(self, error: DdieError) -> None:
        if self._on_error is None:
            raise error
        self.counts.failures += 1
        self._on_error(error)

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            with named_faults(name, self._encoding):
                yield
        except DdieError as error:
            self._fail(error)

    def _unpack(self, source: Source, allowance: Allowance, depth: int) -> Iterator[Passage]:
        name = source.name
        if depth == archives.MAX_DEPTH and source.head.startswith((b"\x1f\x8b", *_ZIP_STARTS)):
            raise DdieError(f"{name} lies inside {depth} archives, the limit: unpack it first.")
        if (inner := source.gunzipped(allowance)) is not source:
            yield from self._unpack(inner, allowance, depth + 1)
        elif source.head.startswith(_ZIP_STARTS):
            with source.seekable() as file, archives.open_zip(file, allowance) as archive:
                if excel.WORKBOOK in archive.namelist():
                    yield from self._passages(name, excel.read_xlsx(name, file, self._fields))
                else:
                    yield from self._members(name, archive, allowance, depth)
        elif source.head.startswith(excel.OLD_START):
            yield from self._passages(name, excel.read_xls(source, self._fields))
        elif self._format == "excel":
            raise DdieError(f"{name} is no Excel workbook: leave out --format, or try csv.")
        else:
            source.errors = "surrogateescape"  # A bad byte then spoils only the text that has it.
            read = READERS[self._format or recognise(source, self._fields)]
            yield from self._passages(name, read(source, self._fields))

    def _members(
        self, name: str, archive: zipfile.ZipFile, allowance: Allowance, depth: int
    ) -> Iterator[Passage]:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise unknown_format(name, "an office document")
        members = [member for member in archive.infolist() if not member.is_dir()]
        kept = [member for member in members if not archives.is_companion(member.filename)]
        self.counts.skipped_files += len(members) - len(kept)
        if not kept:
            raise DdieError(f"{name} holds no documents: check what was packed.")
        for member in kept:
            allowance.expanded(0)  # Once the limit is passed, the whole archive is given up.
            inner = f"{name}/{member.filename}"
            with self._reporting(inner), archives.open_member(archive, member, inner) as stream:
                source = Source(inner, stream, allowance.expanded, self._encoding)
                yield from self._unpack(source, allowance, depth + 1)

    def _passages(self, name: str, items: Items) -> Iterator[Passage]:
        self.counts.files += 1
        number, found = 0, False
        for item in self._until_fault(name, items):
            found = True
            if isinstance(item, Note):
                self._on_note(item.message)
            elif isinstance(item, Deleted):
                self.counts.deleted += item.citations
            elif isinstance(item, DdieError):
                number += 1
                self._fail(item)
            else:
                number += 1
                with self._reporting(name):
                    yield from self._document(name, item.number or number, item)
        if not found:
            self._on_note(f"{name} holds no records.")

    def _until_fault(self, name: str, items: Items) -> Items:
        count = 0
        try:
            with named_faults(name, self._encoding):
                for item in items:
                    count += isinstance(item, Record)
                    yield item
        except DdieError as error:
            yield DdieError(f"{error} Documents read before this: {count}.") if count else error

    def _check_characters(self, place: str, record: Record) -> None:
        blocks = record.blocks if isinstance(record.blocks, list) else []
        texts = [record.doc_id, *(own for block in blocks for own in block[:2])]
        if product := record.product:
            texts += [product.name, product.version, *product.ingredients]
        if found := _SURROGATE.search("".join(filter(None, texts))):
            if "\udc80" <= found[0] <= "\udcff":
                raise wrong_encoding(place, self._encoding)
            raise DdieError(f"{place}: half of a surrogate pair (\\ud800-\\udfff): remove it.")

    def _document(self, name: str, number: int, record: Record) -> Iterator[Passage]:
        self._check_characters(
            f"{name}:{number}" if record.number else f"{name}, record {number}", record
        )
        doc_id = record.doc_id or f"{name}:{number}"
        lengths: Counter[str | None] = Counter()
        sections = set()
        for section, text, row in cut_blocks(doc_id, record.blocks):
            self.counts.documents += not lengths
            if text.strip():
                sections.add(section)
            yield Passage(
                doc_id, section, text, lengths[section], name, number, row, record.product
            )
            lengths[section] += len(text)
        self.counts.without_text += not sections
        self.counts.title_only += sections == {"title"}
