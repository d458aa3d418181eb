import numpy as np
import pytest

from ddie_spacy.pipeline.pair_loss import pair_loss
from ddie_spacy.schema import LabelledPair, certain


def test_the_gradient_is_that_of_the_loss():
    pairs = [
        LabelledPair(0, 1, (0.5, 0.2, 0.1, 0.1, 0.1), 0.9, 0.4),
        LabelledPair(0, 1, certain("int")),
    ]
    logits = np.random.default_rng(0).normal(size=(2, 7)).astype(np.float32)
    _, gradient = pair_loss(pairs, [1.0, 0.5], logits)
    for place in np.ndindex(logits.shape):
        step = np.zeros_like(logits)
        step[place] = 0.01
        above, below = (pair_loss(pairs, [1.0, 0.5], logits + s)[0] for s in (step, -step))
        assert (above - below) / 0.02 == pytest.approx(gradient[place], abs=1e-3)
    assert gradient[0, 5:].all()
    assert not gradient[1, 5:].any()
