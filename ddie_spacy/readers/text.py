"""Plain text of any length, cut between sentences into parts that fit in memory."""

from collections.abc import Iterable, Iterator

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.records import Block, Fields, Items, Record
from ddie_spacy.readers.source import Source
from ddie_spacy.text.sentences import sentence_starts

_CHUNK = 50_000
# With a chunk more, this is spaCy's limit.
_MAX_SENTENCE = 950_000
# The sentence rules look this far ahead at most, so a boundary before it is final.
_LOOKAHEAD = 1_000


def read(source: Source, _: Fields) -> Items:
    stream = source.text()
    chunks = iter(lambda: stream.read(_CHUNK), "")
    yield Record(source.name, (Block(None, text) for text in cut(source.name, chunks)))


def cut_blocks(doc_id: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """A stream of blocks is plain text, which is cut already."""
    if not isinstance(blocks, list):
        yield from blocks
        return
    for block in blocks or [Block(None, "")]:
        yield from (block._replace(text=text) for text in cut(doc_id, [block.text]))


def cut(doc_id: str, chunks: Iterable[str]) -> Iterator[str]:
    """The text that `chunks` spell, in parts that hold the same sentences as the whole."""
    text, offset = "", 0
    for chunk in chunks:
        for start in range(0, len(chunk), _CHUNK):
            text += chunk[start : start + _CHUNK]
            if len(text) > _CHUNK:
                final = len(text) - _LOOKAHEAD
                if end := max((at for at in sentence_starts(text) if at <= final), default=0):
                    yield text[:end]
                    text, offset = text[end:], offset + end
            if len(text) > _MAX_SENTENCE:
                raise DdieError(
                    f"{doc_id}: no sentence ends in {_MAX_SENTENCE:,} characters from character "
                    f"{offset}, so the rest was not read: put blank lines between its parts."
                )
    yield text
