"""The corpus readers of `spacy train`: an endless mixture to train on, and a development set."""

import random
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from typing import TypeVar, cast

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import read_lexicon
from ddie_spacy.pipeline.network_pipe import NetworkPipe
from ddie_spacy.pipeline.spans import entity_pipes
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.training.augment import Names, change_case, stretch_list, swap_names
from ddie_spacy.training.docbins import make_example, read_sentences
from ddie_spacy.training.folds import check_fold, fold_of

Reader = Callable[[Language], Iterator[Example]]
Item = TypeVar("Item")

_SORTED_BATCHES = 40


def _learner(nlp: Language) -> tuple[NetworkPipe, bool]:
    """The component in training, and whether it reads pairs and so is given the mentions."""
    pipe = cast(NetworkPipe, nlp.pipeline[-1][1])
    return pipe, pipe.factory == "ddi_relations"


def in_like_batches(
    items: Iterator[Item], length: Callable[[Item], int], batch_size: int, rng: random.Random
) -> Iterator[Item]:
    """An endless stream, reordered so that each run of `batch_size` items is of like length."""
    while True:
        pool = sorted(islice(items, batch_size * _SORTED_BATCHES), key=length)
        for batch in rng.sample(range(_SORTED_BATCHES), _SORTED_BATCHES):
            yield from pool[batch * batch_size : (batch + 1) * batch_size]


def _endless(sentences: list[LabelledSentence], rng: random.Random) -> Iterator[LabelledSentence]:
    while True:
        yield from rng.sample(sentences, len(sentences))


@registry.readers("ddie.Mixture.v1")
def mixture(
    folder: str,
    shares: dict[str, float],
    lexicon: str,
    batch_size: int,
    swap_names_share: float,
    change_case_share: float,
    stretch_list_share: float,
    seed: int,
    held_out_fold: int | None = None,
) -> Reader:
    """Draws from the DocBin files of `folder` that `shares` names, in those proportions.

    Each run of `batch_size` Examples is of like length. Names are swapped in `train` only,
    and the fold is held out of it alone.
    """
    check_fold(held_out_fold)

    def read(nlp: Language) -> Iterator[Example]:
        pipe, reads_pairs = _learner(nlp)
        rng, tags = random.Random(seed), entity_pipes(nlp)
        wanted = sorted(name for name, share in shares.items() if share)
        sources = {name: read_sentences(Path(folder) / f"{name}.spacy") for name in wanted}
        sources["train"] = [s for s in sources.get("train", []) if fold_of(s) != held_out_fold]
        names = Names(sources["train"], read_lexicon(lexicon))
        streams = {
            name: _endless(usable, rng)
            for name, sentences in sources.items()
            if (usable := [s for s in sentences if (s.text.strip() if tags else s.pairs)])
        }
        if not streams:
            raise DdieError(f"{folder} holds nothing to train on: check the files named in shares.")

        def draw(name: str) -> LabelledSentence:
            sentence = next(streams[name])
            if name == "train" and rng.random() < swap_names_share:
                sentence = swap_names(sentence, names, rng)
            if rng.random() < stretch_list_share:
                sentence = stretch_list(sentence, names, rng)
            return change_case(sentence, rng) if rng.random() < change_case_share else sentence

        weights = [shares[name] for name in streams]
        drawn = (draw(*rng.choices(list(streams), weights)) for _ in count())
        # An earlier tagger draws Examples to initialise itself, before the classifier has pieces.
        length = (lambda own: len(own.text)) if tags and reads_pairs else pipe.count_pieces
        for sentence in in_like_batches(drawn, length, batch_size, rng):
            yield make_example(nlp, sentence, with_mentions=reads_pairs)

    return read


@registry.readers("ddie.Sentences.v1")
def sentences(path: str, limit: int | None = None) -> Reader:
    """The first `limit` sentences of a DocBin file, unchanged."""

    def read(nlp: Language) -> Iterator[Example]:
        _, reads_pairs = _learner(nlp)
        for sentence in islice(read_sentences(Path(path)), limit):
            yield make_example(nlp, sentence, with_mentions=reads_pairs)

    return read
