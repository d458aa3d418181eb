"""ddi_ner: finds drug mentions and types them."""

import gzip
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ddie_spacy.features.window import Floats, Ints, Window, mask_pieces
from ddie_spacy.features.words import MATCH, NameMatcher, word_windows
from ddie_spacy.lexicon.table import read_lexicon
from ddie_spacy.pipeline.network_pipe import NetworkPipe, softmax
from ddie_spacy.pipeline.spans import ensure_sentences, exact_spans
from ddie_spacy.schema import MENTION_LABELS, TAGS, LabelledSentence, Offsets

Found = tuple[int, int, str]

_NAMES = "names.json.gz"
_MASKED_SHARE = 0.05
_HIDDEN_LEXICON_SHARE = 0.25


class DrugTagger(NetworkPipe):
    factory = "ddi_ner"
    _matcher = NameMatcher((), ())

    @property
    def labels(self) -> tuple[str, ...]:
        return MENTION_LABELS

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        encoder: str | None = None,
        weights: str | None = None,
        lexicon: str | None = None,
    ) -> None:
        if lexicon:
            table = read_lexicon(lexicon)
            self._matcher = NameMatcher(table.names, table.brands)
        self._start(encoder, weights)

    def files(self) -> dict[str, bytes]:
        files = super().files()
        if files:
            names = srsly.json_dumps([self._matcher.names, self._matcher.brands])
            files[_NAMES] = gzip.compress(names.encode(), mtime=0)
        return files

    def load(self, files: dict[str, bytes]) -> None:
        super().load(files)
        self._matcher = NameMatcher(*srsly.json_loads(gzip.decompress(files[_NAMES])))

    def add_hints(self, names: Iterable[str]) -> None:
        """Count these, spelt as `name_key` spells them, as names of the lexicon."""
        self._matcher = NameMatcher({*self._matcher.names, *names}, self._matcher.brands)

    def tag(self, sentences: Iterable[str]) -> list[tuple[list[Offsets], Floats]]:
        """For each sentence its words, and for each word the probabilities of `TAGS`."""
        word_pieces = self.word_pieces
        read = [
            word_windows(text, word_pieces, self._matcher, self.max_length) for text in sentences
        ]
        windows = [window for _, own in read for window in own]
        table = softmax(self.model.predict(windows)) if windows else np.empty((0, len(TAGS)), "f")
        edges = pairwise(accumulate((len(words) for words, _ in read), initial=0))
        return [(words, table[a:b]) for (words, _), (a, b) in zip(read, edges, strict=True)]

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        """For each Doc, the character offsets and label of each mention."""
        sentences = [_sentences(doc) for doc in docs]
        tagged = iter(self.tag(text for own in sentences for _, text in own))
        return [
            [
                (at + start, at + end, label)
                for at, _ in own
                for start, end, label in decode(*next(tagged))
            ]
            for own in sentences
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Found]]) -> None:
        """Add the mentions to `doc.ents`. Entities that are already there win an overlap."""
        for doc, mentions in zip(docs, scores, strict=True):
            existing = list(doc.ents)
            taken = {at for span in existing for at in range(span.start_char, span.end_char)}
            fresh = [found for found in mentions if taken.isdisjoint(range(*found[:2]))]
            doc.set_ents(exact_spans(doc, fresh), default="unmodified" if existing else "outside")

    def count_pieces(self, sentence: LabelledSentence) -> int:
        return len(self.word_pieces.of_text(sentence.text))

    def prepare(self, examples: Iterable[Example]) -> tuple[list[Window], Any]:
        batch: list[Window] = []
        tags = []
        for example in examples:
            gold = np.zeros(len(example.reference.text), np.int64)
            for span in example.reference.ents:
                if span.label_ in MENTION_LABELS:
                    gold[span.start_char : span.end_char] = TAGS.index(f"I-{span.label_}")
                    gold[span.start_char] = TAGS.index(f"B-{span.label_}")
            for offset, text in _sentences(example.reference):
                words, windows = word_windows(
                    text, self.word_pieces, self._matcher, self.max_length
                )
                tags += [gold[offset + start] for start, _ in words]
                for window in windows:
                    mask_pieces(window, self.word_pieces.mask, _MASKED_SHARE)
                    if random.random() < _HIDDEN_LEXICON_SHARE:
                        window.features[:, MATCH] = 0
                batch += windows
        return batch, partial(_loss, np.array(tags))


def _sentences(doc: Doc) -> list[tuple[int, str]]:
    text = doc.text
    return [
        (own.start_char, text[own.start_char : own.end_char]) for own in ensure_sentences(doc).sents
    ]


def _loss(tags: Ints, logits: Floats) -> tuple[float, Floats]:
    gradient = softmax(logits)
    right = (np.arange(len(tags)), tags)
    loss = -np.log(gradient[right] + 1e-9).mean()
    gradient[right] -= 1
    return float(loss), gradient / np.float32(len(tags))


def decode(words: list[Offsets], probabilities: Floats) -> Iterator[Found]:
    """A sentence's mentions. Boundaries are settled first, then the words vote a type."""
    typed = probabilities[:, 1:].reshape(len(probabilities), 2, len(MENTION_LABELS))
    begins, continues = typed.sum(axis=2).T
    inside = begins + continues > 0.5
    joined = [*(inside & np.roll(inside, 1) & (continues > begins)).tolist(), False]
    joined[0] = False
    for first in np.flatnonzero(inside).tolist():
        if not joined[first]:
            last = joined.index(False, first + 1) - 1
            votes = typed[first : last + 1].sum(axis=(0, 1))
            yield words[first][0], words[last][1], MENTION_LABELS[votes.argmax()]
