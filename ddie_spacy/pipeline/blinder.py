"""ddi_blinder: marks the mentions to hide from the network, and the pairs worth scoring."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations

from spacy.tokens import Doc, Span

from ddie_spacy.errors import DdieError
from ddie_spacy.features.pairs import BlindedText
from ddie_spacy.pipeline import records
from ddie_spacy.pipeline.spans import ensure_sentences, mentions_of
from ddie_spacy.text.filters import candidate_pairs
from ddie_spacy.text.words import name_key


def _sentences_with_pairs(doc: Doc) -> Iterator[tuple[Span, list[Span]]]:
    mentions = mentions_of(doc)
    starts = [mention.start for mention in mentions]
    for sentence in ensure_sentences(doc).sents if len(mentions) > 1 else ():
        own = mentions[bisect_left(starts, sentence.start) : bisect_left(starts, sentence.end)]
        if len(own) > 1:
            yield sentence, own


def check_blinded(doc: Doc) -> None:
    """For a Doc with no blinded sentence: finding no interaction there must not be a mistake."""
    if any(_sentences_with_pairs(doc)):
        raise DdieError("The Doc has no candidate pairs: put ddi_blinder before ddi_relations.")


class Blinder:
    def __init__(self, *, negative_filter: bool, max_mentions: int) -> None:
        self.negative_filter = negative_filter
        self.max_mentions = max_mentions

    def __call__(self, doc: Doc) -> Doc:
        records.clear(doc, records.BLINDED)
        whole = ""
        for sentence, own in _sentences_with_pairs(doc):
            whole = whole or doc.text
            start = sentence.start_char
            text = whole[start : max(sentence.end_char, *(span.end_char for span in own))]
            if len(own) > self.max_mentions:
                raise DdieError(
                    f"The sentence that begins {text[:40]!r} has {len(own)} drug mentions, over "
                    f"the limit of {self.max_mentions}: split it, or raise ddi_blinder's "
                    "max_mentions."
                )
            offsets = [(span.start_char - start, span.end_char - start) for span in own]
            numbers: dict[str, int] = {}
            identities = []
            for first, last in offsets:
                drug = records.find_drug(doc, start + first, text[first:last])
                name = name_key(drug.name if drug else text[first:last])
                identities.append(numbers.setdefault(name, len(numbers)))
            if self.negative_filter:
                pairs = candidate_pairs(text, offsets, identities)
            else:
                pairs = list(combinations(range(len(own)), 2))
            labels = [span.label_ for span in own]
            records.write(doc, records.BLINDED, start, text, (offsets, labels, identities, pairs))
        return doc


def read_blinded(doc: Doc) -> Iterator[tuple[int, BlindedText, list[str], list[tuple[int, int]]]]:
    """Each blinded sentence's start, its content, its mentions' labels and its candidate pairs."""
    for start, text, (offsets, labels, identities, pairs) in records.read(doc, records.BLINDED):
        mentions = [(first, last) for first, last in offsets]
        drugs = (
            records.find_drug(doc, start + first, text[first:last]) for first, last in mentions
        )
        smiles = [drug.smiles if drug else None for drug in drugs]
        sentence = BlindedText(text, mentions, identities, smiles)
        yield start, sentence, labels, [(first, second) for first, second in pairs]
