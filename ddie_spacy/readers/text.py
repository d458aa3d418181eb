"""Plain text of any length, cut between sentences into parts that fit in memory."""

from collections.abc import Iterable, Iterator

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.source import MAX_LENGTH
from ddie_spacy.schema import Passage
from ddie_spacy.text.sentences import sentence_starts

CHUNK = 50_000
# The sentence rules look this far ahead at most, so a boundary before it is final.
_LOOKAHEAD = 1_000


def cut_passages(doc_id: str, section: str | None, chunks: Iterable[str]) -> Iterator[Passage]:
    """The text that `chunks` spell, as passages that hold the same sentences as the whole."""
    text, offset = "", 0
    for chunk in chunks:
        text += chunk
        if len(text) > CHUNK:
            final = len(text) - _LOOKAHEAD
            cut = max((start for start in sentence_starts(text) if start <= final), default=0)
            if cut:
                yield Passage(doc_id, section, text[:cut], offset)
                text, offset = text[cut:], offset + cut
        if len(text) > MAX_LENGTH - CHUNK:
            raise DdieError(
                f"{doc_id}: no sentence ends in {MAX_LENGTH - CHUNK:,} characters from character "
                f"{offset}, so the rest was not read: put blank lines between its parts."
            )
    yield Passage(doc_id, section, text, offset)
