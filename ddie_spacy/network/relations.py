"""The relation network. BiGGT, IMSE and BiGGT-IMSE are settings of its parts."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor, nn

from ddie_spacy.errors import DdieError
from ddie_spacy.features.pairs import FEATURE_SIZES, HAS_MOLECULE
from ddie_spacy.network.encoder import Encoder
from ddie_spacy.network.layers import Dropout, FeatureEmbedding, RelativePositions, pick
from ddie_spacy.network.molecules import MoleculeEncoders
from ddie_spacy.network.pooling import Pairs, Pooling
from ddie_spacy.schema import DENIED, FIRST_ACTS, PAIR_OUTPUTS


class RelationNetwork(nn.Module):
    """Each part comes as a function from widths to a module, or as None to leave it out."""

    query_columns = 3

    def __init__(
        self,
        encoder: Encoder,
        *,
        width: int | None,
        position_width: int,
        molecules: Mapping[str, Callable[[int], nn.Module] | None],
        molecule_width: int,
        fusion: Callable[[int, int, int], nn.Module] | None,
        context: Callable[[int], nn.Module] | None,
        pooling: Mapping[str, Callable[[int], Pooling] | None],
        pair_molecules: bool,
        same_drug: bool,
        hidden_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.features = FeatureEmbedding(FEATURE_SIZES, encoder.width, scale=0.03)
        self.positions = RelativePositions(position_width) if position_width else None
        joined = encoder.width + 2 * position_width
        self.project = nn.Linear(joined, width) if width else nn.Identity()
        width = width or joined
        # By name, since a saved config does not keep the order of its sections.
        encoders = [part(molecule_width) for _, part in sorted(molecules.items()) if part]
        poolings = [part(width) for _, part in sorted(pooling.items()) if part]
        if not poolings:
            raise DdieError("The network has no pooling: leave at least one in its config.")
        self.molecules = MoleculeEncoders(encoders, molecule_width) if encoders else None
        self.fusion = fusion(width, len(encoders), molecule_width) if fusion and encoders else None
        self.context = context(width) if context else None
        self.pooling = nn.ModuleList(poolings)
        self.pair_molecules = pair_molecules
        self.same_drug = same_drug
        size = sum(part.width for part in poolings) + same_drug
        size += 2 * len(encoders) * molecule_width * pair_molecules
        hidden = [nn.Linear(size, hidden_width), nn.GELU()] if hidden_width else []
        self.hidden = nn.Sequential(Dropout(dropout), *hidden)
        self.output = nn.Linear(hidden_width or size, PAIR_OUTPUTS)
        # Until labels teach them, these two outputs claim no direction and no denial.
        with torch.no_grad():
            self.output.weight[FIRST_ACTS:] = 0
            self.output.bias[FIRST_ACTS], self.output.bias[DENIED] = 0, -3

    def forward(
        self,
        pieces: Tensor,  # [batch, length]
        features: Tensor,  # [batch, length, columns]
        queries: Tensor,  # [pairs, 3]: two positions, and whether they are the same drug
        rows: Tensor,  # [pairs]: the sentence of each
        molecules: Tensor | None = None,  # [batch, length, kinds, molecule width]
        mask: Tensor | None = None,  # [batch, length], false in the padding
    ) -> Tensor:
        first, second = queries[:, 0], queries[:, 1]
        places = torch.arange(pieces.shape[1], device=pieces.device)
        from_first, from_second = places - first.unsqueeze(1), places - second.unsqueeze(1)

        states = self.encoder(pieces, self.features(features), mask)
        if self.positions is not None:
            if queries.shape[0] != pieces.shape[0]:
                raise DdieError('Position embeddings describe one pair: set reading = "pair".')
            states = torch.cat([states, self.positions(from_first, from_second)], dim=2)
        states = self.project(states)
        if self.fusion is not None:
            states = self.fusion(states, molecules, features[..., HAS_MOLECULE] > 0)
        if self.context is not None:
            states = self.context(states, mask).to(states.dtype)

        pairs = Pairs(
            states.index_select(0, rows),
            (pieces >= 0 if mask is None else mask).index_select(0, rows),
            from_first,
            from_second,
            pick(states, rows, first),
            pick(states, rows, second),
        )
        parts = [part(pairs) for part in self.pooling]
        if self.same_drug:
            parts.append(queries[:, 2:].float())
        if molecules is not None and self.pair_molecules:
            parts += [pick(molecules.flatten(2), rows, drug) for drug in (first, second)]
        logits: Tensor = self.output(self.hidden(torch.cat(parts, dim=1)))
        return logits
