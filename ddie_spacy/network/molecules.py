"""Molecule encoders that are trained with the rest: over the SMILES string, or over the graph."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

from ddie_spacy.features.molecules import ATOM_FEATURE_SIZES, GAP, SYMBOLS
from ddie_spacy.network.layers import FeatureEmbedding

SUBGRAPHS = 2**14
_PRIME = 2**31 - 1


def _from_neighbours(values: Tensor, neighbours: Tensor) -> Tensor:
    """[atoms, width] -> each atom's sum over the atoms bonded to it."""
    return functional.embedding(neighbours, functional.pad(values, (0, 0, 1, 0))).sum(dim=1)


def subgraphs(atoms: Tensor, neighbours: Tensor, radius: int) -> Tensor:
    """[atoms, radius + 1]: a Weisfeiler-Lehman hash of what lies within 0, 1, ... bonds."""
    label = atoms[:, :1]
    for column, size in enumerate(ATOM_FEATURE_SIZES[1:], start=1):
        label = label * size + atoms[:, column : column + 1]
    labels = [label * 48271 % _PRIME]
    for _ in range(radius):
        around = _from_neighbours(labels[-1] * labels[-1] % _PRIME, neighbours)
        labels.append((labels[-1] * 1_000_003 + around) % _PRIME)
    return torch.cat(labels, dim=1) % SUBGRAPHS


def _pass_messages(states: Tensor, neighbours: Tensor, layers: nn.ModuleList) -> Tensor:
    """IMSE's equation 20."""
    for layer in layers:
        states = states + _from_neighbours(layer(states).relu(), neighbours)
    return states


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
        return means @ _pass_messages(self.embed(atoms), neighbours, self.layers)


class GraphConvolution(GraphEncoder):
    """BiGGT's GCN, after Kipf and Welling: each bond is scaled by its two atoms' degrees."""

    def forward(
        self, _symbols: Tensor, _means: Tensor, atoms: Tensor, neighbours: Tensor, means: Tensor
    ) -> Tensor:
        states = self.embed(atoms)  # [atoms, width]
        scale = ((neighbours > 0).float().sum(dim=1, keepdim=True) + 1).rsqrt()
        for layer in self.layers:
            scaled = states * scale
            states = layer((scaled + _from_neighbours(scaled, neighbours)) * scale).relu()
        return means @ states


class FingerprintGNN(nn.Module):
    """IMSE's equations 20 and 21: each atom starts as the vector of the subgraph around it."""

    def __init__(self, width: int, *, radius: int, depth: int) -> None:
        super().__init__()
        self.radius = radius
        self.embed = FeatureEmbedding([SUBGRAPHS], width, scale=0.1)
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.output = nn.Linear(width, width)

    def forward(
        self, _symbols: Tensor, _means: Tensor, atoms: Tensor, neighbours: Tensor, means: Tensor
    ) -> Tensor:
        states = self.embed(subgraphs(atoms, neighbours, self.radius)[:, self.radius :])
        sums = (means > 0).float() @ _pass_messages(states, neighbours, self.layers)
        vectors: Tensor = self.output(sums).relu()
        return vectors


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
