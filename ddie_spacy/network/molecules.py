"""Molecule encoders: a SMILES sequence (BiGGT, section 3.2) and a graph network (IMSE)."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

from ddie_spacy.features.molecules import ATOM_FEATURE_SIZES, GAP, SYMBOLS
from ddie_spacy.network.layers import FeatureEmbedding


class SmilesEncoder(nn.Module):
    """Convolutions over the symbols of a SMILES string, then their mean."""

    def __init__(self, width: int, *, depth: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(SYMBOLS, width, padding_idx=0)
        self.layers = nn.ModuleList(nn.Linear((2 * GAP + 1) * width, width) for _ in range(depth))

    def forward(self, symbols: Tensor, means: Tensor, *_graph: Tensor) -> Tensor:
        states = self.embed(symbols)  # [symbols, width]
        present = (symbols > 0).unsqueeze(1)
        for layer in self.layers:
            padded = functional.pad(states, (0, 0, GAP, GAP))
            shifted = [padded[shift : (shift - 2 * GAP) or None] for shift in range(2 * GAP + 1)]
            states = states + layer(torch.cat(shifted, dim=1)).relu() * present
        return means @ states


class GraphEncoder(nn.Module):
    """Each atom adds up messages from its bonded neighbours; the molecule is their mean."""

    def __init__(self, width: int, *, depth: int) -> None:
        super().__init__()
        self.embed = FeatureEmbedding(ATOM_FEATURE_SIZES, width, scale=0.4)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))

    def forward(
        self, _symbols: Tensor, _means: Tensor, atoms: Tensor, neighbours: Tensor, means: Tensor
    ) -> Tensor:
        states = self.embed(atoms)  # [atoms, width]
        for layer in self.layers:
            messages = functional.pad(layer(states).relu(), (0, 0, 1, 0))
            states = states + functional.embedding(neighbours, messages).sum(dim=1)
        return means @ states


class MoleculeEncoders(nn.Module):
    """The fields of `Molecules` -> [molecules, encoders, width]."""

    def __init__(self, encoders: Iterable[nn.Module], width: int) -> None:
        super().__init__()
        self.encoders = nn.ModuleList(encoders)
        self.norm = nn.LayerNorm(width)
        self.shape = (len(self.encoders), width)

    def forward(self, *molecules: Tensor) -> Tensor:
        vectors = torch.stack([encoder(*molecules) for encoder in self.encoders], dim=1)
        normed: Tensor = self.norm(vectors)
        return normed
