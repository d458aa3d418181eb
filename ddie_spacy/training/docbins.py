"""Labelled sentences in DocBin files, and as spaCy Examples."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ddie_spacy.errors import DdieError
from ddie_spacy.pipeline.gold import give_mentions, read_gold, write_gold
from ddie_spacy.pipeline.spans import set_sentence_starts
from ddie_spacy.schema import LabelledSentence

_LARGE = 7500


def write_sentences(path: Path, sentences: Sequence[LabelledSentence], nlp: Language) -> None:
    """One sentence to a Doc, but a hundred in a large file: DocBin's cost is mostly per Doc."""
    docs = (write_gold(nlp.make_doc(sentence.text), sentence) for sentence in sentences)
    if len(sentences) > _LARGE:
        docs = (Doc.from_docs(batch) for batch in minibatch(docs, 100))
    attributes = ["ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START"]
    DocBin(attributes, store_user_data=True, docs=docs).to_disk(path)


def read_sentences(path: Path) -> list[LabelledSentence]:
    if not path.is_file():
        raise DdieError(f"{path} is missing: run `python -m spacy project run convert`.")
    return list(_unpack(path.read_bytes()))


@lru_cache(maxsize=8)
def _unpack(data: bytes) -> tuple[LabelledSentence, ...]:
    """Cached, since each evaluation and each run of a grid reads the same files again."""
    docs = DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
    return tuple(sentence for doc in docs for _, sentence in read_gold(doc))


def make_example(nlp: Language, sentence: LabelledSentence, *, with_mentions: bool) -> Example:
    """An Example whose input is one sentence, with the gold mentions or with none."""
    reference = write_gold(nlp.make_doc(sentence.text), sentence)
    words, spaces = [token.text for token in reference], reference.to_array("SPACY").tolist()
    predicted = Doc(nlp.vocab, words=words, spaces=spaces)
    if with_mentions:
        # In the span group alone: spaCy's `ner` would take `doc.ents` as settled.
        give_mentions(predicted, sentence).set_ents([], default="missing")
    else:
        set_sentence_starts(predicted, [0])
    return Example(predicted, reference)
