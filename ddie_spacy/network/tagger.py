"""The drug tagger: BIO tags from the states of each word's first and last piece."""

import torch
from torch import Tensor, nn

from ddie_spacy.features.words import FEATURE_SIZES
from ddie_spacy.network.encoder import Encoder
from ddie_spacy.network.layers import FeatureEmbedding, pick
from ddie_spacy.schema import TAGS


class TaggerNetwork(nn.Module):
    molecules = None
    positions = None
    query_columns = 2

    def __init__(self, encoder: Encoder, *, hidden_width: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.features = FeatureEmbedding(FEATURE_SIZES, encoder.width, scale=0.02)
        self.hidden = nn.Sequential(nn.Linear(2 * encoder.width, hidden_width), nn.GELU())
        self.output = nn.Linear(hidden_width, len(TAGS))

    def forward(
        self,
        pieces: Tensor,  # [batch, length]
        features: Tensor,  # [batch, length, columns]
        queries: Tensor,  # [words, 2]: the positions of the first and last piece
        rows: Tensor,  # [words]: the sentence of each
        mask: Tensor | None = None,  # [batch, length], false in the padding
    ) -> Tensor:
        states = self.encoder(pieces, self.features(features), mask)
        ends = torch.cat([pick(states, rows, queries[:, end]) for end in (0, 1)], dim=1)
        logits: Tensor = self.output(self.hidden(ends))
        return logits
