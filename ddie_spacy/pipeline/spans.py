"""Between character offsets and Spans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import MENTIONS_KEY
from ddie_spacy.text.sentences import sentence_starts


def covering_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that these characters touch."""
    span = doc.char_span(start, end, label)
    if span is None:
        span = doc.char_span(start, end, label, alignment_mode="expand")
    if span is None:
        raise DdieError(f"Characters {start} to {end} lie outside the text: correct the offsets.")
    return span


def exact_spans(doc: Doc, mentions: Sequence[tuple[int, int, str]]) -> list[Span]:
    """Spans with exactly these offsets. A token that one begins or ends inside is split."""
    cuts = defaultdict(set)
    for start, end, _ in mentions:
        span = covering_span(doc, start, end)
        for token, offset in ((span[0], start), (span[-1], end)):
            if 0 < offset - token.idx < len(token):
                cuts[token.i].add(offset - token.idx)
    if cuts:
        _split_tokens(doc, cuts)
    return [covering_span(doc, *mention) for mention in mentions]


def _split_tokens(doc: Doc, cuts: dict[int, set[int]]) -> None:
    unparsed = doc.has_annotation("SENT_START") and not doc.has_annotation("DEP")
    starts = {token.idx for token in doc if token.is_sent_start}
    with doc.retokenize() as retokenizer:
        for index, offsets in cuts.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in pairwise([0, *sorted(offsets), len(token)])]
            head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, parts, [head, *[(token, 0)] * (len(parts) - 1)])
    if unparsed:  # Splitting recomputes sentence starts from a parse that is not there.
        set_sentence_starts(doc, starts)


def set_sentence_starts(doc: Doc, starts: Iterable[int]) -> None:
    """Begin a sentence at the tokens with these character offsets, and at no others."""
    # One array operation: setting `Token.is_sent_start` looks at the whole Doc each time.
    flags: Any = np.where(np.isin(doc.to_array("IDX"), list(starts)), 1, -1)
    flags[:1] = 1
    doc.from_array(["SENT_START"], flags.astype(np.uint64))


def ensure_sentences(doc: Doc) -> Doc:
    """Give the Doc sentence boundaries by rule, unless it has some."""
    if len(doc) > 1 and not doc.has_annotation("SENT_START") and "sents" not in doc.user_hooks:
        set_sentence_starts(doc, sentence_starts(doc.text))
    return doc


def mentions_of(doc: Doc) -> list[Span]:
    """The drug mentions in text order: `doc.spans["ddi_mentions"]` if set, else `doc.ents`."""
    spans = doc.spans.get(MENTIONS_KEY)
    if spans is None:
        return list(doc.ents)
    return sorted(spans, key=lambda span: (span.start, span.end))


def entity_pipes(nlp: Language) -> list[str]:
    """The names of the components that find entities."""
    return [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
