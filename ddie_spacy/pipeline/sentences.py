"""ddi_sentences: sets sentence boundaries, unless the Doc has them."""

from spacy.tokens import Doc

from ddie_spacy.pipeline.spans import set_sentence_starts
from ddie_spacy.text.sentences import sentence_starts


def split_sentences(doc: Doc) -> Doc:
    if len(doc) and not doc.has_annotation("SENT_START", require_complete=True):
        set_sentence_starts(doc, sentence_starts(doc.text))
    return doc
