"""The corpus reader for networks that read one pair at a time, with IMSE's resampling."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ddie_spacy.errors import DdieError
from ddie_spacy.pipeline.blinder import read_blinded
from ddie_spacy.pipeline.gold import give_mentions, record_gold
from ddie_spacy.schema import CLASSES, LabelledPair, LabelledSentence
from ddie_spacy.training.docbins import read_sentences
from ddie_spacy.training.folds import check_fold, fold_of
from ddie_spacy.training.sampling import Reader, in_like_batches


class Candidate(NamedTuple):
    pair: LabelledPair
    example: Example
    length: int


def resample(
    candidates: Sequence[Candidate],
    repeats: Mapping[str, int],
    max_negatives: int | None,
    rng: random.Random,
) -> Iterator[Candidate]:
    """One sentence's share of an epoch. A denial is no easy negative, so it is always kept."""
    negatives = []
    for candidate in candidates:
        if candidate.pair.label == "none" and (candidate.pair.denied or 0) < 0.5:
            negatives.append(candidate)
        else:
            yield from [candidate] * repeats.get(candidate.pair.label, 1)
    if max_negatives is not None and len(negatives) > max_negatives:
        negatives = rng.sample(negatives, max_negatives)
    yield from negatives * repeats.get("none", 1)


def _candidates(nlp: Any, sentence: LabelledSentence) -> list[Candidate]:
    """An Example for each labelled pair that the blinder lets through. All share one input."""
    *earlier, (_, classifier) = nlp.pipeline
    doc = give_mentions(nlp.make_doc(sentence.text), sentence)
    for _, pipe in earlier:
        doc = pipe(doc)
    doc.spans.clear()  # spaCy copies the input for every update, and span groups copy slowly.
    proposed = {
        (own.mentions[first], own.mentions[second])
        for _, own, _, pairs in read_blinded(doc)
        for first, second in pairs
    }
    length = classifier.count_pieces(sentence)
    candidates = []
    for pair in sentence.pairs:
        both = (sentence.mentions[pair.first], sentence.mentions[pair.second])
        if (both[0][:2], both[1][:2]) in proposed:
            gold = Doc(nlp.vocab, words=[sentence.text], spaces=[False])
            alone = (pair._replace(first=0, second=1),)
            record_gold(gold, sentence._replace(mentions=both, pairs=alone))
            candidates.append(Candidate(pair, Example(doc, gold), length))
    return candidates


@registry.readers("ddie.Pairs.v1")
def pairs(
    path: str,
    batch_size: int,
    repeats: dict[str, int],
    max_negatives: int | None,
    held_out_fold: int | None,
    seed: int,
) -> Reader:
    """Endless epochs of one pair to an Example, already blinded, from a DocBin file.

    Each epoch has a pair `repeats[its class]` times, and draws at most `max_negatives` of a
    sentence's negative pairs.
    """
    check_fold(held_out_fold)
    for label in sorted(repeats.keys() - set(CLASSES)):
        raise DdieError(f"Unknown class {label!r} in repeats: use {', '.join(CLASSES)}.")

    def read(nlp: Language) -> Iterator[Example]:
        rng = random.Random(seed)
        sentences = [
            _candidates(nlp, sentence)
            for sentence in read_sentences(Path(path))
            if sentence.pairs and fold_of(sentence) != held_out_fold
        ]

        def epoch() -> list[Candidate]:
            drawn = [one for own in sentences for one in resample(own, repeats, max_negatives, rng)]
            if not drawn:
                raise DdieError(f"{path} holds no pair to train on: check it and the repeats.")
            return rng.sample(drawn, len(drawn))

        endless = (candidate for _ in count() for candidate in epoch())
        for candidate in in_like_batches(endless, lambda own: own.length, batch_size, rng):
            yield candidate.example

    return read
