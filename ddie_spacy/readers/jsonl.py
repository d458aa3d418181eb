"""JSON Lines: one object to a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.json_records import read_object
from ddie_spacy.readers.records import Fields, Items
from ddie_spacy.readers.source import Source, open_source

_REMEDY = "write one whole JSON object on each line"


def _parse(place: str, line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise DdieError(
            f"{place}: broken JSON line ({error.msg}, column {error.colno}): {_REMEDY}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise DdieError(
            f"{place}: the JSON is too deep or a number too long: {_REMEDY}."
        ) from error
    if not isinstance(row, dict):
        raise DdieError(f"{place}: the line is JSON but not an object: {_REMEDY}.")
    return row


def objects(source: Source) -> Iterator[tuple[int, dict[str, Any] | DdieError]]:
    """The number of each line that is not blank, and its object or what is wrong with it."""
    filled = ((number, line.strip()) for number, line in source.lines() if line.strip())
    for count, (number, line) in enumerate(filled):
        place = f"{source.name}:{number}"
        if count == 0 and line in ("[", "{"):
            raise DdieError(f"{place}: this is JSON over many lines, not JSON Lines: {_REMEDY}.")
        try:
            yield number, _parse(place, line)
        except DdieError as error:
            yield number, error


def read_objects(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a file after its place, for callers that stop at the first fault."""
    with open_source(path) as source:
        for number, row in objects(source):
            if isinstance(row, DdieError):
                raise row
            yield f"{source.name}:{number}", row


def read(source: Source, fields: Fields) -> Items:
    for number, row in objects(source):
        if isinstance(row, DdieError):
            yield row
        else:
            yield from read_object(f"{source.name}:{number}", row, fields, number)
