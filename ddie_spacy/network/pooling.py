"""The parts of a pair's vector. Each maps `Pairs` to [pairs, its `width`]."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Pairs(NamedTuple):
    """Each pair's own view of its sentence."""

    states: Tensor  # [pairs, length, width]
    present: Tensor  # [pairs, length], false in the padding
    from_first: Tensor  # [pairs, length], position minus the first drug's
    from_second: Tensor  # [pairs, length]
    first: Tensor  # [pairs, width]
    second: Tensor  # [pairs, width]

    @property
    def between(self) -> Tensor:
        """True from the first drug to the second, both included."""
        return (self.from_first >= 0) & (self.from_second <= 0)

    def mean(self, weights: Tensor) -> Tensor:
        weights = weights * self.present
        weights = weights / weights.sum(dim=1, keepdim=True)
        return (weights.unsqueeze(1) @ self.states).flatten(1)

    def maximum(self, among: Tensor) -> Tensor:
        penalty = (~among).to(self.states.dtype).unsqueeze(2) * -1e4
        return (self.states + penalty).max(dim=1).values


class Pooling(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width


class FirstToken(Pooling):
    def forward(self, pairs: Pairs) -> Tensor:
        return pairs.states[:, 0]


class Drugs(Pooling):
    """Both drugs' states and their product."""

    def __init__(self, width: int) -> None:
        super().__init__(3 * width)

    def forward(self, pairs: Pairs) -> Tensor:
        return torch.cat([pairs.first, pairs.second, pairs.first * pairs.second], dim=1)


class InteractionVector(Pooling):
    """IMSE's interaction attention (equations 5 to 11): weight 1 from drug to drug, less outside.

    In training each weight is drawn from a range that reaches `spread` above and below that.
    """

    def __init__(self, width: int, *, outside: float, spread: float) -> None:
        super().__init__(width)
        self.outside = outside
        self.spread = spread

    def weights(self, pairs: Pairs) -> Tensor:
        weights = self.outside + (1 - self.outside) * pairs.between.float()
        if self.training and self.spread:
            return weights + torch.empty_like(weights).uniform_(-self.spread, self.spread)
        return weights

    def forward(self, pairs: Pairs) -> Tensor:
        return pairs.mean(self.weights(pairs))


class EntityVector(Pooling):
    """IMSE's entity attention: weights fall off around each drug as Student's t does."""

    def __init__(self, width: int, *, freedom: float, scale: float) -> None:
        super().__init__(width)
        self.freedom = freedom
        self.scale = scale

    def _density(self, distance: Tensor) -> Tensor:
        squared = (distance.float() / self.scale).square()
        return (1 + squared / self.freedom).pow(-(self.freedom + 1) / 2)

    def forward(self, pairs: Pairs) -> Tensor:
        return pairs.mean(self._density(pairs.from_first) + self._density(pairs.from_second))


class Maximum(Pooling):
    def forward(self, pairs: Pairs) -> Tensor:
        return pairs.maximum(pairs.present)


class MaximumBetween(Pooling):
    def forward(self, pairs: Pairs) -> Tensor:
        return pairs.maximum(pairs.between)


class PairAttention(Pooling):
    """The two drugs choose which words to read, knowing which lie before, between or after."""

    def __init__(self, width: int, *, heads: int) -> None:
        super().__init__(heads * width)
        self.split = (heads, width)
        self.query = nn.Linear(2 * width, heads * width)
        self.region = nn.Embedding(3, heads)

    def forward(self, pairs: Pairs) -> Tensor:
        query = self.query(torch.cat([pairs.first, pairs.second], dim=1)).view(-1, *self.split)
        scores = query @ pairs.states.transpose(1, 2) * self.split[1] ** -0.5
        regions = (pairs.from_first > 0).long() + (pairs.from_second > 0).long()
        scores = scores + self.region(regions).transpose(1, 2)  # [pairs, heads, length]
        weights = scores.masked_fill(~pairs.present.unsqueeze(1), -1e4).softmax(dim=2)
        read: Tensor = weights @ pairs.states
        return read.flatten(1)
