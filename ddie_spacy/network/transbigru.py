"""TransBiGRU, of BiGGT (equations 5 to 8): self-attention and a BiGRU, mixed by a gate."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ddie_spacy.errors import DdieError
from ddie_spacy.network.layers import Dropout

_CELLS = {"gru": nn.GRU, "lstm": nn.LSTM, "rnn": nn.RNN}


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.split = (3, heads, width // heads)
        self.inputs = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        projected = self.inputs(states).view(states.shape[0], -1, *self.split)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind()  # [batch, heads, length, *]
        scores = query @ key.transpose(2, 3) * self.split[2] ** -0.5
        if mask is not None:
            scores = scores.masked_fill(~mask[:, None, None, :], -1e4)
        mixed: Tensor = self.output((scores.softmax(dim=3) @ value).transpose(1, 2).flatten(2))
        return mixed


class Recurrence(nn.Module):
    def __init__(self, width: int, cell: str, bidirectional: bool) -> None:
        super().__init__()
        if cell not in _CELLS:
            raise DdieError(f"Unknown cell {cell!r}: use one of {', '.join(_CELLS)}, or null.")
        hidden = width // 2 if bidirectional else width
        self.cell = _CELLS[cell](width, hidden, batch_first=True, bidirectional=bidirectional)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        if mask is None:
            outputs: Tensor = self.cell(states)[0]
            return outputs
        # Packed, or the backward direction would start in the padding.
        packed = pack_padded_sequence(states, mask.sum(dim=1).cpu(), True, enforce_sorted=False)
        return pad_packed_sequence(self.cell(packed)[0], batch_first=True)[0]


class TransBiGRULayer(nn.Module):
    def __init__(
        self, width: int, *, heads: int, cell: str | None, bidirectional: bool, dropout: float
    ) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, heads) if heads else None
        self.recurrence = Recurrence(width, cell, bidirectional) if cell else None
        self.gate = nn.Linear(2 * width, width) if heads and cell else None
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        normed = self.norm(states)
        if self.attention is not None:
            states = states + self.dropout(self.attention(normed, mask))
        if self.recurrence is not None:
            local = self.recurrence(normed, mask)
            if self.gate is None:
                states = local
            else:
                share = self.gate(torch.cat([local, states], dim=2)).sigmoid()
                states = states + share * (local - states)
        return states + self.dropout(self.feed_forward(states))


class TransBiGRU(nn.Module):
    """[batch, length, width] to the same. `heads=0` or `cell=None` leaves out that branch."""

    def __init__(self, width: int, *, depth: int, **settings: Any) -> None:
        super().__init__()
        self.layers = nn.ModuleList(TransBiGRULayer(width, **settings) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        for layer in self.layers:
            states = layer(states, mask)
        return self.norm(states)
