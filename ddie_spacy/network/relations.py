"""BiGGT-IMSE: reads a blinded sentence once and scores each pair from that reading."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn

from ddie_spacy.features.pairs import FEATURE_SIZES, HAS_MOLECULE
from ddie_spacy.network.encoder import TransformerEncoder
from ddie_spacy.network.layers import Dropout, FeatureEmbedding, pick
from ddie_spacy.network.molecules import MoleculeEncoders
from ddie_spacy.network.pooling import Pairs, Pooling
from ddie_spacy.schema import PAIR_OUTPUTS


class RelationNetwork(nn.Module):
    """Each part comes as a function from widths to a module, so that a config can swap it."""

    query_columns = 3

    def __init__(
        self,
        encoder: TransformerEncoder,
        *,
        width: int,
        molecules: Mapping[str, Callable[[int], nn.Module]],
        molecule_width: int,
        fusion: Callable[[int, int, int], nn.Module] | None,
        context: Callable[[int], nn.Module],
        pooling: Mapping[str, Callable[[int], Pooling]],
        hidden_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.features = FeatureEmbedding(FEATURE_SIZES, encoder.width, scale=0.03)
        self.project = nn.Linear(encoder.width, width)
        # By name, since a saved config does not keep the order of its sections.
        encoders = [molecules[name](molecule_width) for name in sorted(molecules)]
        poolings = [pooling[name](width) for name in sorted(pooling)]
        self.molecules = MoleculeEncoders(encoders, molecule_width) if encoders else None
        self.fusion = fusion(width, len(encoders), molecule_width) if fusion and encoders else None
        self.context = context(width)
        self.pooling = nn.ModuleList(poolings)
        size = sum(part.width for part in poolings) + 2 * len(encoders) * molecule_width + 1
        hidden = [nn.Linear(size, hidden_width), nn.GELU()] if hidden_width else []
        self.hidden = nn.Sequential(Dropout(dropout), *hidden)
        self.output = nn.Linear(hidden_width or size, PAIR_OUTPUTS)

    def forward(
        self,
        pieces: Tensor,  # [batch, length]
        features: Tensor,  # [batch, length, columns]
        queries: Tensor,  # [pairs, 3]: two positions, and whether they are the same drug
        rows: Tensor,  # [pairs]: the sentence of each
        molecules: Tensor | None = None,  # [batch, length, kinds, molecule width]
        mask: Tensor | None = None,  # [batch, length], false in the padding
    ) -> Tensor:
        states = self.project(self.encoder(pieces, self.features(features), mask))
        if self.fusion is not None:
            states = self.fusion(states, molecules, features[..., HAS_MOLECULE] > 0)
        states = self.context(states, mask).to(states.dtype)

        first, second = queries[:, 0], queries[:, 1]
        positions = torch.arange(pieces.shape[1], device=pieces.device)
        pairs = Pairs(
            states.index_select(0, rows),
            (pieces >= 0 if mask is None else mask).index_select(0, rows),
            positions - first.unsqueeze(1),
            positions - second.unsqueeze(1),
            pick(states, rows, first),
            pick(states, rows, second),
        )
        parts = [part(pairs) for part in self.pooling] + [queries[:, 2:].float()]
        if molecules is not None:
            parts += [pick(molecules.flatten(2), rows, drug) for drug in (first, second)]
        logits: Tensor = self.output(self.hidden(torch.cat(parts, dim=1)))
        return logits
