"""A JSON object as a document: an openFDA label, BioC, or any object with a text field."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers import bioc, openfda
from ddie_spacy.readers.records import Block, Fields, Record

ID_FIELDS = ("doc_id", "id", "pmid")
# The keys under which openFDA, BioC and PubTator list their records.
LISTS = ("results", "documents", "PubTator3")


def read_object(
    place: str, row: Any, fields: Fields, line: int | None = None
) -> Iterator[Record | DdieError]:
    try:
        yield from _convert(place, row, fields, line)
    except DdieError as error:
        yield error


def has_text(row: dict[str, Any], fields: Fields) -> bool:
    return any(name in row for name in fields.text or ["text"])


def _convert(
    place: str, row: Any, fields: Fields, line: int | None
) -> Iterator[Record | DdieError]:
    if not isinstance(row, dict):
        raise DdieError(f"{place}: this is JSON but not an object: write one for each document.")
    names = fields.text or ["text"]
    listed = [own for key in LISTS if isinstance(own := row.get(key), list)]
    if has_text(row, fields):
        yield _plain(place, row, fields)._replace(number=line)
    elif listed and line:
        for number, own in enumerate(chain(*listed), start=1):
            yield from read_object(f"{place} (record {number})", own, fields)
    elif "passages" in row:
        yield bioc.from_json(place, row)
    elif openfda.is_label(row):
        yield from openfda.read_label(place, row)
    else:
        raise DdieError(
            f"{place}: no field {' or '.join(map(repr, names))} among {list(row)[:12]}: "
            "name the one that holds the text with --text-field."
        )


def _plain(place: str, row: dict[str, Any], fields: Fields) -> Record:
    ids = (row.get(key) for key in ([fields.id] if fields.id else ID_FIELDS))
    blocks = []
    for name in fields.text or ["text"]:
        text = row.get(name)
        if not isinstance(text, str | None):
            raise DdieError(f"{place}: {name!r} is {type(text).__name__}: make it a string.")
        section = name if len(fields.text) > 1 else row.get("section")
        blocks.append(Block(str(section) if section else None, text or ""))
    return Record(next((str(own) for own in ids if own not in (None, "")), None), blocks)
