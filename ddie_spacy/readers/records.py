"""What a format's reader is given, and what it yields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import Product, TableRow

# The most bytes or characters that one record may have.
MAX_RECORD = 20_000_000

_INLINE_TAG = re.compile(r"</?(?:b|em|i|inf|strong|su[bp]|u)>", re.IGNORECASE)
_DOI = re.compile(r"10\.\d{4,}/\S+")
_NO_ABSTRACT = {"[no abstract available]", "no abstract available", "no abstract available."}


class Fields(NamedTuple):
    """The JSON fields or the columns that the user chose, if any."""

    text: Sequence[str] = ()
    id: str | None = None


class Block(NamedTuple):
    section: str | None
    text: str
    row: TableRow | None = None


class Record(NamedTuple):
    """A document. With no `doc_id` it is named by its file and `number`, or its place in order."""

    doc_id: str | None
    blocks: Iterable[Block]
    product: Product | None = None
    number: int | None = None


class Deleted(NamedTuple):
    """Citations that a PubMed update file withdraws."""

    citations: int


class Note(NamedTuple):
    """Something that the user should know, though nothing is broken."""

    message: str


# A fault that is yielded spoils one record. One that is raised ends the file.
Items = Iterator[Record | Deleted | Note | DdieError]


def too_large(place: str) -> DdieError:
    return DdieError(f"{place}: the record is over the limit of {MAX_RECORD:,} bytes: split it.")


def best_id(*, pmid: str = "", pmcid: str = "", doi: str = "") -> str | None:
    """The first that is well formed, in its usual spelling."""
    if found := re.fullmatch(r"(?:PMID:?\s*)?([1-9]\d*)(?:\.0)?(?:\s+\[.*)?", pmid.strip()):
        return found[1]
    if found := re.fullmatch(r"(?:PMC)?(\d+)(?:\.\d+)?", pmcid.strip()):
        return f"PMC{found[1]}"
    return found[0] if (found := _DOI.search(doi)) else None


def citation(doc_id: str | None, fields: Iterable[tuple[str, str]]) -> Record:
    """A record of a database export, from (section, text). Some leave tags in: C<inf>max</inf>."""
    texts = ((section, _INLINE_TAG.sub("", text).strip()) for section, text in fields)
    blocks = [Block(*own) for own in texts if own[1] and own[1].lower() not in _NO_ABSTRACT]
    return Record(doc_id, blocks)
