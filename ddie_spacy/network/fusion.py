"""The attention gate of BiGGT (equations 3 and 4)."""

import torch
from torch import Tensor, nn


class AttentionGate(nn.Module):
    """Replaces a drug's state by a weighted mean of that state and its molecule vectors."""

    def __init__(self, width: int, kinds: int, molecule_width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(nn.Linear(molecule_width, width) for _ in range(kinds))
        self.scorers = nn.Parameter(torch.zeros(kinds + 1, width))
        # The text leads at first, so that a drug looks much the same with or without a structure.
        self.bias = nn.Parameter(torch.tensor([2.0] + [0.0] * kinds))

    def forward(self, states: Tensor, molecules: Tensor, known: Tensor) -> Tensor:
        """states [batch, length, width], molecules [batch, length, kinds, molecule width]."""
        projected = [layer(molecules[:, :, kind]) for kind, layer in enumerate(self.projections)]
        sources = torch.stack([states, *projected], dim=2)  # [batch, length, 1 + kinds, width]
        weights = ((sources.tanh() * self.scorers).sum(dim=3) + self.bias).softmax(dim=2)
        fused = (weights.unsqueeze(3) * sources).sum(dim=2)
        return torch.where(known.unsqueeze(2), fused, states)
