"""JSON Lines: one object to a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.source import MAX_LENGTH
from ddie_spacy.schema import Passage

ID_FIELDS = ("doc_id", "id", "pmid")
_MAX_LINE = 20 * MAX_LENGTH


def numbered_lines(stream: TextIO, name: str, head: str = "") -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place. `head` is what was read already."""

    def lines() -> Iterator[str]:
        *whole, rest = head.split("\n")
        yield from whole
        yield rest + stream.readline(_MAX_LINE + 1)
        yield from iter(lambda: stream.readline(_MAX_LINE + 1), "")

    for number, line in enumerate(lines(), start=1):
        place = f"{name}:{number}"
        if len(line) > _MAX_LINE:
            raise DdieError(f"{place}: the line has over {_MAX_LINE:,} characters: split it.")
        # Files that were joined end to end have a byte-order mark at the start of each.
        if line := line.strip().removeprefix("\ufeff"):
            yield place, line


def parse_object(place: str, line: str) -> dict[str, Any]:
    remedy = "write one whole JSON object on each line"
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise DdieError(
            f"{place}: broken JSON line ({error.msg}, column {error.colno}): {remedy}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise DdieError(f"{place}: the JSON is too deep or a number too long: {remedy}.") from error
    if not isinstance(row, dict):
        raise DdieError(f"{place}: the line is JSON but not an object: {remedy}.")
    return row


def read_records(
    lines: Iterable[tuple[str, str]], text_fields: Sequence[str], id_fields: Sequence[str]
) -> Iterator[Passage | DdieError]:
    """A passage for each text field of each line, or what is wrong with the line."""
    for count, (place, line) in enumerate(lines):
        if count == 0 and line in ("[", "{"):
            raise DdieError(
                f"{place}: this is JSON spread over many lines, not JSON Lines: "
                "write one whole JSON object on each line."
            )
        try:
            yield from _passages(place, parse_object(place, line), text_fields, id_fields)
        except DdieError as error:
            yield error


def _passages(
    place: str, row: dict[str, Any], text_fields: Sequence[str], id_fields: Sequence[str]
) -> list[Passage]:
    doc_id = next((str(row[key]) for key in id_fields if row.get(key) not in (None, "")), place)
    if not any(field in row for field in text_fields):
        raise DdieError(
            f"{place}: no field {' or '.join(map(repr, text_fields))} among {list(row)[:12]}: "
            "name the one that holds the text with --text-field."
        )
    passages = []
    for field in text_fields:
        text = row.get(field)
        if not isinstance(text, str | None):
            raise DdieError(f"{place}: {field!r} is {type(text).__name__}: make it a string.")
        section = field if len(text_fields) > 1 else row.get("section")
        passages.append(Passage(doc_id, str(section) if section else None, text or ""))
    try:
        "".join(f"{passage.doc_id}{passage.section}{passage.text}" for passage in passages).encode()
    except UnicodeEncodeError as error:
        raise DdieError(
            f"{place}: half of a surrogate pair (\\ud800-\\udfff): remove it."
        ) from error
    return passages
