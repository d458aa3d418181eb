"""Fixed word vectors as the encoder, of BiGGT (equation 1): Word2vec, GloVe or spaCy's."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from gensim.models import KeyedVectors
from tokenizers import Tokenizer, models, normalizers, processors
from torch import Tensor, nn

from ddie_spacy.errors import DdieError
from ddie_spacy.features.window import Floats
from ddie_spacy.network.encoder import Encoder
from ddie_spacy.network.layers import Dropout
from ddie_spacy.network.pca import principal_axes

_SPECIAL = ["[UNK]", "[CLS]", "[SEP]", "[MASK]"]
# As in a Hugging Face table, so that the same learnt vectors for drugs stand out in both.
_SPREAD = 0.05


class WordVectorEncoder(Encoder):
    def __init__(self, table: Tensor, dropout: float) -> None:
        super().__init__()
        self.shape = list(table.shape)
        self.width = table.shape[1]
        self.words: Any = nn.Embedding.from_pretrained(table)
        self.finish = nn.Sequential(nn.LayerNorm(self.width), Dropout(dropout))

    def forward(self, pieces: Tensor, added: Tensor, mask: Tensor | None) -> Tensor:
        states: Tensor = self.finish(self.words(pieces) + added)
        return states

    def convert_words(self, convert: Callable[[Tensor], nn.Module]) -> None:
        self.words = convert(self.words.weight)

    def describe(self) -> str:
        return json.dumps({"shape": self.shape})


class WordVectorSource:
    """Makes encoders from the first `limit` words of a table, reduced by PCA."""

    def __init__(self, *, energy: float | None, limit: int, dropout: float) -> None:
        self.energy = energy
        self.limit = limit
        self.dropout = dropout

    def pretrained(self, name: str) -> tuple[Encoder, str]:
        """From a text file of vectors, or a spaCy pipeline that has some."""
        words, vectors = _read_table(name, self.limit)
        rows: dict[str, int] = {}
        for row, word in enumerate(words):
            rows.setdefault(word.lower(), row)
        vectors = vectors[list(rows.values())]
        vectors = (vectors - vectors.mean(axis=0)) @ principal_axes(vectors, self.energy)
        table = np.pad(vectors * _SPREAD / vectors.std(), [(len(_SPECIAL), 0), (0, 0)])
        encoder = WordVectorEncoder(torch.from_numpy(table).float(), self.dropout)
        return encoder, _whole_word_tokenizer([*_SPECIAL, *rows])

    def rebuild(self, description: str) -> Encoder:
        return WordVectorEncoder(torch.zeros(json.loads(description)["shape"]), self.dropout)


def _read_table(name: str, limit: int) -> tuple[list[str], Floats]:
    try:
        if Path(name).is_file():
            with open(name, encoding="utf-8") as stream:  # GloVe has no "rows width" line.
                glove = len(stream.readline().split()) != 2
            loaded = KeyedVectors.load_word2vec_format(name, no_header=glove, limit=limit)
            words, table = loaded.index_to_key, loaded.vectors
        else:
            vocab: Any = spacy.load(name, exclude=["tokenizer"]).vocab
            keys = sorted(vocab.vectors.key2row.items(), key=lambda item: item[1])[:limit]
            words = [vocab.strings[key] for key, _ in keys]
            table = vocab.vectors.data[[row for _, row in keys]]
    except (OSError, ValueError, EOFError, TypeError) as error:
        raise DdieError(
            f"Cannot read word vectors from {name}: run `python -m spacy project run vectors`, "
            "or give a Word2vec or GloVe text file in UTF-8, or a spaCy pipeline."
        ) from error
    if len(words) < 2:
        raise DdieError(f"{name} has no table of word vectors: give a pipeline that has one.")
    return words, np.asarray(table)


def _whole_word_tokenizer(words: list[str]) -> str:
    unknown, first, last, _ = _SPECIAL
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, unknown))
    tokenizer.add_special_tokens(_SPECIAL)
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.post_processor = processors.BertProcessing((last, 2), (first, 1))
    return str(tokenizer.to_str())
