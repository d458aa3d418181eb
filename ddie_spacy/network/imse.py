"""IMSE's attention vectors as its paper gives them."""

from collections.abc import Callable

import numpy as np
import torch
from scipy import stats
from torch import Tensor, nn

from ddie_spacy.network.pooling import Pairs, Pooling

_LONGEST = 512


class Dense(Pooling):
    """Another pooling, then tanh and a linear layer (equations 12, 13 and 19)."""

    def __init__(self, width: int, *, pooling: Callable[[int], Pooling]) -> None:
        inner = pooling(width)
        super().__init__(width)
        self.layers = nn.Sequential(inner, nn.Tanh(), nn.Linear(inner.width, width))

    def forward(self, pairs: Pairs) -> Tensor:
        vector: Tensor = self.layers(pairs)
        return vector


class EntityAttention(Pooling):
    """Equations 14 to 18: words near each drug are weighted by the steps of a distribution.

    Student's t covers the `outer` share of the sentence on the side away from the other drug, and
    chi-square the `inner` share on the side towards it. Both run from high to low.
    """

    def __init__(
        self, width: int, *, outer: float, inner: float, freedom: float, step: float
    ) -> None:
        super().__init__(width)
        self.shares = (outer, inner)
        edges = np.arange(_LONGEST + 1) * step
        steps = [np.diff(law.cdf(edges, freedom)) for law in (stats.t, stats.chi2)]
        falling = np.stack([np.sort(own)[::-1] / own.max() for own in steps])
        self.falling = nn.Buffer(torch.from_numpy(falling).float(), persistent=False)

    def weights(self, pairs: Pairs) -> Tensor:
        length = pairs.present.float().sum(dim=1, keepdim=True)

        def around(inwards: Tensor) -> Tensor:
            distance = inwards.abs()
            outer, inner = (
                self.falling[side][distance] * (distance <= share * length)
                for side, share in enumerate(self.shares)
            )
            return torch.where(inwards > 0, inner, outer)

        return torch.maximum(around(pairs.from_first), around(-pairs.from_second))

    def forward(self, pairs: Pairs) -> Tensor:
        return pairs.mean(self.weights(pairs))
