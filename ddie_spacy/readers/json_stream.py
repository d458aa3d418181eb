"""JSON that is not one record to a line, such as openFDA's bulk download. It is streamed."""

import io
import re
from collections.abc import Iterator
from typing import Any

import ijson

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.json_records import LISTS, has_text, read_object
from ddie_spacy.readers.records import MAX_RECORD, Fields, Items, too_large
from ddie_spacy.readers.source import Source, Tapped

MAX_DEPTH = 100

_SPANS_LINES = re.compile(
    r'\[\s*(?:\{\s*"|\]\s*\Z)|\{\s*\n\s*"|\{\s*"[^\n]*(?:[{\[] *\n|[,:] *\n\s*(?:"|[ \t]\{))'
)
_LISTS_RECORDS = re.compile(rf'\{{.*?"(?:{"|".join(LISTS)})"\s*:\s*\[')
Events = Iterator[tuple[str, Any]]


def is_stream(head: str) -> bool:
    """Whether this begins an array, an object over many lines, or a long line of many records."""
    return bool(_SPANS_LINES.match(head) or ("\n" not in head and _LISTS_RECORDS.match(head)))


def _value(events: Events, first: tuple[str, Any]) -> Any:
    builder, depth = ijson.ObjectBuilder(), 0
    event, value = first
    while True:
        builder.event(event, value)
        depth += event.startswith("start_") - event.startswith("end_")
        if depth > MAX_DEPTH:
            raise ijson.JSONError(f"nested over the limit of {MAX_DEPTH} deep")
        if not depth:
            return builder.value
        event, value = next(events)


def _items(events: Events) -> Events:
    """The first event of each item of the array that has just begun."""
    return iter(lambda: next(events), ("end_array", None))


def _records(events: Events, first: tuple[str, Any], fields: Fields) -> Iterator[Any]:
    """The records that an object lists, or else the value itself."""
    if first[0] != "start_map":
        yield _value(events, first)
        return
    own: dict[str, Any] = {}
    lists = False
    for _, key in iter(lambda: next(events), ("end_map", None)):
        start = next(events)
        if key in LISTS and start[0] == "start_array" and not has_text(own, fields):
            lists = True
            yield from (_value(events, item) for item in _items(events))
        else:
            own[key] = _value(events, start)
    if not lists or has_text(own, fields):
        yield own


def read(source: Source, fields: Fields) -> Items:
    count = size = 0

    def measure(more: int) -> None:
        nonlocal size
        if (size := size + more) > MAX_RECORD:
            raise too_large(f"{source.name}, record {count + 1} and on")

    stream = io.BufferedReader(Tapped(source.utf8(), measure))
    events = ijson.basic_parse(stream, multiple_values=True)
    try:
        for top in events:
            for first in _items(events) if top[0] == "start_array" else [top]:
                for row in _records(events, first, fields):
                    count, size = count + 1, 0
                    yield from read_object(f"{source.name}, record {count}", row, fields)
    except (ijson.JSONError, ArithmeticError) as error:
        cause = error.args[0] if error.args else ""
        cause = cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
        raise DdieError(
            f"{source.name}, record {count + 1}: broken JSON ({cause.partition(chr(10))[0]}), so "
            "the rest was not read: mend it, check its --encoding, or download it again."
        ) from error
