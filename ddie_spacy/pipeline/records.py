"""Plain records about a range of a Doc's text, kept so that they outlive copying and editing.

A record lies in `doc.user_data` under the kind of key that spaCy gives a Span extension, so
`Doc.from_docs` and `Span.as_doc` move it with its text, and retokenising cannot touch it. Offsets
inside a record are relative to its start. Its key holds a checksum of the text: `as_doc` copies
the records of the whole Doc, and those that end up over other text must count for nothing.
"""

import zlib
from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc

from ddie_spacy.schema import Drug

# Each kind of record, with the version of its layout. Stored Docs depend on these.
DRUG = "ddi_drug.v1"
BLINDED = "ddi_blinded.v1"
PAIRS = "ddi_pairs.v1"
GOLD = "ddi_gold.v1"

Key = tuple[str, str, int, int]


def key(kind: str, start: int, covered: str) -> Key:
    """The key of a record about the text `covered`, which begins at character `start`."""
    checksum = zlib.crc32(covered.encode("utf-8", "surrogatepass"))
    return ("._.", f"{kind}:{checksum:x}", start, start + len(covered))


def _keys(doc: Doc, kind: str) -> list[Key]:
    user_data: dict[Any, Any] = doc.user_data
    return [
        found
        for found in user_data
        if isinstance(found, tuple) and len(found) == 4 and str(found[1]).startswith(f"{kind}:")
    ]


def write(doc: Doc, kind: str, start: int, covered: str, record: Any) -> None:
    user_data: dict[Any, Any] = doc.user_data
    user_data[key(kind, start, covered)] = record


def find_drug(doc: Doc, start: int, name: str) -> Drug | None:
    user_data: dict[Any, Any] = doc.user_data
    record = user_data.get(key(DRUG, start, name))
    return Drug(*record) if record else None


def clear(doc: Doc, kind: str) -> None:
    user_data: dict[Any, Any] = doc.user_data
    for found in _keys(doc, kind):
        del user_data[found]


def read(doc: Doc, kind: str) -> Iterator[tuple[int, str, Any]]:
    """The start, text and content of each record that still lies over its text, in text order."""
    keys = _keys(doc, kind)
    text = doc.text if keys else ""
    user_data: dict[Any, Any] = doc.user_data
    for found in sorted(keys, key=lambda found: found[2:]):
        start, end = found[2:]
        if start >= 0 and key(kind, start, text[start:end]) == found:
            yield start, text[start:end], user_data[found]
