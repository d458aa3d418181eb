"""The one input format of both networks."""

import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]


class Window(NamedTuple):
    """A stretch of a sentence that the encoder reads at once, and what is asked about it.

    A network gives one row of outputs for each query: a word to tag or a pair to classify.
    """

    pieces: Ints  # [length]
    features: Ints  # [length, columns]
    queries: Ints  # [queries, columns], starting with two positions in `pieces`
    molecules: dict[int, str]  # position -> SMILES


def mask_pieces(window: Window, mask: int, share: float, *, spare: int | None = None) -> None:
    """Hide a few word pieces in place, for training."""
    for position in range(1, len(window.pieces) - 1) if share else ():
        if random.random() < share and window.pieces[position] != spare:
            window.pieces[position] = mask
