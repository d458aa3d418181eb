"""Small layers that several parts share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Dropout that draws eight decisions per random number: torch's is slow on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * 256)
        if not self.training or not dropped:
            return input
        draws = torch.empty(input.numel() // 8 + 1, dtype=torch.int64, device=input.device)
        noise = draws.random_(-(2**63), None).view(torch.uint8)[: input.numel()]
        keep = (noise >= dropped).view(input.shape).to(input.dtype)
        return input * keep.mul_(256 / (256 - dropped))


class FeatureEmbedding(nn.Module):
    """The sum of one learnt vector per column: [..., columns] -> [..., width]."""

    def __init__(self, sizes: Sequence[int], width: int, *, scale: float) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(size, width) for size in sizes)
        for weight in self.parameters():
            nn.init.normal_(weight, std=scale)

    def forward(self, features: Tensor) -> Tensor:
        first, *rest = (table(features[..., n]) for n, table in enumerate(self.tables))
        return sum(rest, first)


class RelativePositions(nn.Module):
    """BiGGT's two position embeddings: each word's distance from the first and second drug."""

    reach = 60

    def __init__(self, width: int) -> None:
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(2 * self.reach + 1, width) for _ in range(2))

    def forward(self, *distances: Tensor) -> Tensor:
        """Twice [batch, length] -> [batch, length, 2 * width]."""
        rows = (distance.clamp(-self.reach, self.reach) + self.reach for distance in distances)
        return torch.cat([table(own) for table, own in zip(self.tables, rows, strict=True)], dim=2)


def pick(states: Tensor, rows: Tensor, positions: Tensor) -> Tensor:
    """[batch, length, width] -> [queries, width], at each query's row and position."""
    return states.flatten(0, 1).index_select(0, rows * states.shape[1] + positions)
