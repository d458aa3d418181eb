"""Gold annotation on a Doc. It does not fit `doc.ents` alone: mentions overlap and have gaps."""

from collections.abc import Iterator

from spacy.tokens import Doc
from spacy.util import filter_spans

from ddie_spacy.pipeline import records
from ddie_spacy.pipeline.spans import exact_spans, set_sentence_starts
from ddie_spacy.schema import MENTIONS_KEY, LabelledPair, LabelledSentence, Mention


def give_mentions(doc: Doc, sentence: LabelledSentence) -> Doc:
    """Make a Doc of this text one sentence with these mentions, and nothing of the pairs."""
    spans = exact_spans(doc, [mention[:3] for mention in sentence.mentions])
    set_sentence_starts(doc, [0])
    doc.spans[MENTIONS_KEY] = spans
    doc.set_ents(filter_spans(spans))
    return doc


def write_gold(doc: Doc, sentence: LabelledSentence) -> Doc:
    """Annotate a Doc of this sentence's text for training or scoring."""
    return record_gold(give_mentions(doc, sentence), sentence)


def record_gold(doc: Doc, sentence: LabelledSentence) -> Doc:
    """Store what `read_gold` gives back, and leave the tokens alone."""
    text, mentions, pairs, *origin = sentence
    record = ([tuple(m) for m in mentions], [tuple(pair) for pair in pairs], *origin)
    records.write(doc, records.GOLD, 0, text, record)
    return doc


def read_gold(doc: Doc) -> Iterator[tuple[int, LabelledSentence]]:
    """Each labelled sentence of a Doc, with the character at which it starts."""
    for start, text, (mentions, pairs, *origin) in records.read(doc, records.GOLD):
        yield (
            start,
            LabelledSentence(
                text,
                tuple(Mention(a, b, label, tuple(map(tuple, p))) for a, b, label, p in mentions),
                tuple(LabelledPair(i, j, tuple(classes), *rest) for i, j, classes, *rest in pairs),
                *origin,
            ),
        )
