"""ddi_relations: classifies the blinder's candidate pairs."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ddie_spacy.errors import DdieError
from ddie_spacy.features.pairs import MARKS, BlindedText, Reading, blind, pair_windows
from ddie_spacy.features.window import Floats, Window, mask_pieces
from ddie_spacy.network.runtime import WindowModel
from ddie_spacy.pipeline import records
from ddie_spacy.pipeline.blinder import check_blinded, read_blinded
from ddie_spacy.pipeline.gold import read_gold
from ddie_spacy.pipeline.molecules import MoleculeLookup
from ddie_spacy.pipeline.network_pipe import NetworkPipe
from ddie_spacy.pipeline.pair_loss import pair_loss, pair_probabilities
from ddie_spacy.schema import (
    DENIED,
    FIRST_ACTS,
    PAIR_OUTPUTS,
    RELATION_LABELS,
    LabelledPair,
    LabelledSentence,
)

_MAX_TRAINING_PAIRS = 48
_FILTERED_SHARE = 0.25
_READINGS = ("sentence", "pair")


class ScoredSentence(NamedTuple):
    start: int
    sentence: BlindedText
    mention_labels: list[str]
    pairs: list[tuple[int, int]]
    probabilities: Floats  # [pairs, 7]: the five classes, first_acts, denied


class RelationClassifier(NetworkPipe):
    factory = "ddi_relations"

    def __init__(
        self,
        vocab: Vocab,
        model: WindowModel,
        name: str,
        *,
        threshold: float,
        max_length: int,
        reading: str,
        clean_text: bool,
        masked_share: float,
        hidden_structure_share: float,
        scorer: Any,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise DdieError(f"The threshold is {threshold}: use a probability from 0 to 1.")
        if reading not in _READINGS:
            raise DdieError(f"Unknown reading {reading!r}: use {' or '.join(_READINGS)}.")
        super().__init__(vocab, model, name, max_length=max_length, scorer=scorer)
        self.threshold = threshold
        self.reading = Reading(reading == "pair", clean_text)
        self.masked_share = masked_share
        self.hidden_structure_share = hidden_structure_share

    @property
    def labels(self) -> tuple[str, ...]:
        return RELATION_LABELS

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        encoder: str | None = None,
        weights: str | None = None,
    ) -> None:
        pipes = (pipe for _, pipe in nlp.pipeline) if nlp and encoder else ()
        lookup = next((pipe for pipe in pipes if isinstance(pipe, MoleculeLookup)), None)
        self._start(encoder, weights, lookup.lexicon.structures() if lookup else ())

    def predict(self, docs: Iterable[Doc]) -> list[list[ScoredSentence]]:
        word_pieces = self.word_pieces
        results: list[list[ScoredSentence]] = []
        windows, targets = [], []
        for doc in docs:
            results.append([])
            for start, sentence, labels, pairs in read_blinded(doc):
                table = np.empty((len(pairs), PAIR_OUTPUTS), np.float32)
                results[-1].append(ScoredSentence(start, sentence, labels, pairs, table))
                for rows, window in pair_windows(
                    sentence, pairs, word_pieces, self.max_length, self.reading
                ):
                    windows.append(window)
                    targets.append((table, rows))
            if not results[-1]:
                check_blinded(doc)
        if windows:
            probabilities = pair_probabilities(self.model.predict(windows))
            done = 0
            for table, rows in targets:
                table[rows] = probabilities[done : done + len(rows)]
                done += len(rows)
        return results

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[ScoredSentence]]) -> None:
        for doc, sentences in zip(docs, scores, strict=True):
            records.clear(doc, records.PAIRS)
            for scored in sentences:
                self._write(doc, scored)

    def _write(self, doc: Doc, scored: ScoredSentence) -> None:
        """Store interactions and denials, each over the text from one drug to the other."""
        text, mentions = scored.sentence.text, scored.sentence.mentions
        table = scored.probabilities
        interacts = 1 - table[:, 0] >= self.threshold
        found = defaultdict(list)
        for index in np.flatnonzero(interacts | (table[:, DENIED] >= 0.5)):
            row, pair = table[index], scored.pairs[index]
            start, end = mentions[pair[0]][0], max(mentions[member][1] for member in pair)
            drugs = [
                (mentions[n][0] - start, mentions[n][1] - start, scored.mention_labels[n])
                for n in pair
            ]
            if interacts[index]:
                label, score = RELATION_LABELS[row[1:FIRST_ACTS].argmax()], 1 - row[0]
            else:
                label, score = None, row[DENIED]
            sentence = (-start, len(text) - start)
            found[start, end].append(
                (*drugs, sentence, label, float(score), float(row[FIRST_ACTS]))
            )
        for (start, end), pairs in found.items():
            records.write(doc, records.PAIRS, scored.start + start, text[start:end], pairs)

    def count_pieces(self, sentence: LabelledSentence) -> int:
        mentions = [(mention.start, mention.end) for mention in sentence.mentions]
        tidy = self.reading.clean_text
        return len(blind(sentence.text, mentions, self.word_pieces, clean_text=tidy)[0])

    def prepare(self, examples: Iterable[Example]) -> tuple[list[Window], Any]:
        windows, targets, weights = [], [], []
        mask, drug = self.word_pieces.mask, self.word_pieces.drug
        for example in examples:
            for sentence, pairs in _sample_pairs(example):
                names = sorted(set(sentence.identities))
                hidden = {name for name in names if random.random() < self.hidden_structure_share}
                smiles = [
                    None if identity in hidden else own
                    for identity, own in zip(sentence.identities, sentence.smiles, strict=True)
                ]
                for rows, window in pair_windows(
                    sentence._replace(smiles=smiles),
                    [(pair.first, pair.second) for pair in pairs],
                    self.word_pieces,
                    self.max_length,
                    self.reading,
                    rotation=random.randrange(MARKS),
                ):
                    mask_pieces(window, mask, self.masked_share, spare=drug)
                    windows.append(window)
                    targets += [pairs[row] for row in rows]
                    weights += [len(pairs) ** -0.5] * len(rows)
        return windows, partial(pair_loss, targets, weights)


def _sample_pairs(example: Example) -> Iterator[tuple[BlindedText, list[LabelledPair]]]:
    """Labelled pairs, by the blinded sentence's own mention indices. Few filtered ones are kept."""
    gold = {
        tuple((start + m.start, start + m.end) for m in (own[pair.first], own[pair.second])): pair
        for start, (_, own, pairs, *_) in read_gold(example.reference)
        for pair in pairs
    }
    for start, sentence, _, candidates in read_blinded(example.predicted):
        index = {(start + a, start + b): n for n, (a, b) in enumerate(sentence.mentions)}
        proposed = set(candidates)
        pairs = [
            pair._replace(first=index[first], second=index[second])
            for (first, second), pair in gold.items()
            if first in index and second in index
        ]
        pairs = [p for p in pairs if p[:2] in proposed or random.random() < _FILTERED_SHARE]
        yield sentence, random.sample(pairs, min(len(pairs), _MAX_TRAINING_PAIRS))
