"""PubTator's text format: "id|t|title", "id|a|abstract", then annotations, which are not read."""

import re

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import MAX_RECORD, Block, Fields, Items, Record, too_large
from ddie_spacy.readers.source import Source

START = re.compile(r"^[^\s|]+\|[ta]\|", re.MULTILINE)

_TEXT = re.compile(r"([^\s|]+)\|(\w{1,20})\|(.*)")
_SECTIONS = {"t": "title", "a": "abstract"}


def read(source: Source, _: Fields) -> Items:
    doc_id, size = None, 0
    blocks: list[Block] = []
    for number, line in source.lines():
        if found := _TEXT.match(line):
            if doc_id and (found[1] != doc_id or found[2] == "t"):
                yield Record(doc_id, blocks)
                blocks, size = [], 0
            if (size := size + len(line)) > MAX_RECORD:
                raise too_large(f"{source.name}:{number}")
            doc_id = found[1]
            if text := found[3].rstrip():
                blocks.append(Block(_SECTIONS.get(found[2], found[2]), text))
        elif line.strip() and line.split(maxsplit=1)[0] != doc_id and line.count("\t") < 3:
            yield DdieError(
                f"{source.name}:{number}: neither text nor an annotation of PubTator: "
                "put each title and abstract on one line."
            )
    if doc_id:
        yield Record(doc_id, blocks)
