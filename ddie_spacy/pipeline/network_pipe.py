"""What the tagger and the relation classifier share: a network, its word pieces and training."""

from collections.abc import Callable, Iterable
from typing import Any, cast

import numpy as np
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ddie_spacy.errors import DdieError
from ddie_spacy.features.window import Floats, Window
from ddie_spacy.network.runtime import Runtime, WindowModel
from ddie_spacy.pipeline.stored import StoredAsFiles
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.text.pieces import WordPieces

_TOKENIZER = "tokenizer.json"
_MIN_LENGTH, _MAX_LENGTH = 32, 512


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return cast(Floats, powers / powers.sum(axis=1, keepdims=True))


class NetworkPipe(StoredAsFiles, TrainablePipe):
    factory: str

    def __init__(
        self, vocab: Vocab, model: WindowModel, name: str, *, max_length: int, scorer: Any
    ) -> None:
        if not _MIN_LENGTH <= max_length <= _MAX_LENGTH:
            raise DdieError(
                f"max_length of {name} is {max_length}: use {_MIN_LENGTH} to {_MAX_LENGTH}."
            )
        TrainablePipe.__init__(self, vocab, model, name)
        self.max_length = max_length
        self.scorer = scorer
        self._word_pieces: WordPieces | None = None

    @property
    def runtime(self) -> Runtime:
        return cast(Runtime, self.model.shims[0])

    @property
    def word_pieces(self) -> WordPieces:
        if self._word_pieces is None:
            raise DdieError(
                f"The component {self.name} is untrained: train it with `spacy train`, or take "
                f'ours with nlp.add_pipe("{self.factory}", source=spacy.load("en_ddie")).'
            )
        return self._word_pieces

    def _start(
        self, encoder: str | None, weights: str | None, structures: tuple[str, ...] = ()
    ) -> None:
        """With no encoder named the weights stay, so a host's `initialize` cannot wipe them."""
        if encoder:
            self._word_pieces = WordPieces(self.runtime.start(encoder, weights, structures))

    def files(self) -> dict[str, bytes]:
        if self._word_pieces is None:
            return {}
        return self.runtime.files() | {_TOKENIZER: self._word_pieces.definition.encode()}

    def load(self, files: dict[str, bytes]) -> None:
        self.runtime.load(files)
        self._word_pieces = WordPieces(files[_TOKENIZER].decode())

    def count_pieces(self, sentence: LabelledSentence) -> int:
        """How long the network finds this sentence, so that batches can be of like length."""
        raise NotImplementedError

    def prepare(
        self, examples: Iterable[Example]
    ) -> tuple[list[Window], Callable[[Floats], tuple[float, Floats]]]:
        """Noisy windows to train on, and a function from their logits to loss and gradient."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Dropout is a setting of the network, so `drop` is unused."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        windows, get_loss = self.prepare(examples)
        if windows:
            logits, backprop = self.model.begin_update(windows)
            loss, gradient = get_loss(logits)
            backprop(gradient)
            if sgd:
                self.finish_update(sgd)
            losses[self.name] += loss
        return losses
