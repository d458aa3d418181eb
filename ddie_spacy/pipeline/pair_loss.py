"""What the relation network's seven outputs mean, and the loss that teaches them."""

from collections.abc import Sequence

import numpy as np

from ddie_spacy.features.window import Floats
from ddie_spacy.pipeline.network_pipe import softmax
from ddie_spacy.schema import CLASSES, DENIED, DIRECTED, FIRST_ACTS, LabelledPair

_EXTRA_WEIGHT = 0.5
_DIRECTED = [CLASSES.index(label) for label in DIRECTED]


def pair_probabilities(logits: Floats) -> Floats:
    """A softmax over the classes, then a sigmoid each for `first_acts` and `denied`."""
    extras = 0.5 + 0.5 * np.tanh(logits[:, FIRST_ACTS:] / 2)
    return np.hstack([softmax(logits[:, :FIRST_ACTS]), extras], dtype=np.float32)


def pair_loss(
    pairs: Sequence[LabelledPair], weights: Sequence[float], logits: Floats
) -> tuple[float, Floats]:
    """Weighted cross-entropy against soft labels, and its gradient.

    Direction counts as far as the pair is a mechanism or an effect, and a pair is denied only as
    far as it is no interaction. An output with no label (None) is not trained.
    """
    truth = np.array([(*pair.classes, pair.first_acts, pair.denied) for pair in pairs], np.float32)
    shares = np.where(np.isnan(truth), 0.0, 1.0)
    truth = np.nan_to_num(truth)
    truth[:, DENIED] *= truth[:, 0]
    shares[:, FIRST_ACTS] *= truth[:, _DIRECTED].sum(axis=1)
    shares[:, FIRST_ACTS:] *= _EXTRA_WEIGHT
    shares *= np.array(weights)[:, None] / sum(weights)

    guess = pair_probabilities(logits)
    losses = -truth * np.log(guess + 1e-7)
    losses[:, FIRST_ACTS:] -= ((1 - truth) * np.log(1 - guess + 1e-7))[:, FIRST_ACTS:]
    return float((losses * shares).sum()), ((guess - truth) * shares).astype(np.float32)
