"""BiGGT's fixed molecule vectors (section 3.2): SMILES2Vec, Mol2vec and Graph2Vec, with PCA.

Each is the mean of one vector per symbol or subgraph, so it also serves molecules that the
lexicon did not have. gensim learns the tables, without labels, before training starts.
"""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from ddie_spacy.errors import DdieError
from ddie_spacy.features.molecules import SYMBOLS, read_molecules
from ddie_spacy.features.window import Floats, Ints
from ddie_spacy.network.molecules import SUBGRAPHS, subgraphs
from ddie_spacy.network.pca import principal_axes

# The widest subgraph of each method; SMILES2Vec reads symbols.
_RADII = {"smiles2vec": None, "mol2vec": 1, "graph2vec": 2}
_RIDGE = 1e-4


def _tokens(method: str, *molecules: Tensor) -> tuple[Tensor, Tensor]:
    """Rows of the table, [symbols or atoms, radii], and the matrix that averages them."""
    symbols, symbol_means, atoms, neighbours, atom_means = molecules
    if (radius := _RADII[method]) is None:
        return symbols.unsqueeze(1), symbol_means
    return subgraphs(atoms, neighbours, radius), atom_means


class MoleculeVectors(nn.Module):
    """The axes that PCA drops are zero, so that the shape does not depend on the data."""

    def __init__(self, width: int, *, method: str, energy: float | None) -> None:
        super().__init__()
        if method not in _RADII:
            raise DdieError(f"Unknown method {method!r}: use one of {', '.join(_RADII)}.")
        self.method = method
        self.energy = energy
        self.table = nn.Buffer(torch.zeros(SUBGRAPHS if _RADII[method] else SYMBOLS, width))

    def fit(self, structures: tuple[str, ...]) -> None:
        if len(structures) < 2:
            raise DdieError(f"{self.method} learns from the lexicon: give one with structures.")
        table, vectors = _learn(self.method, self.table.shape[1], structures)
        centre, axes = vectors.mean(axis=0), principal_axes(vectors, self.energy)
        reduced = (table - centre) @ axes / ((vectors - centre) @ axes).std()
        self.table.zero_()[:, : axes.shape[1]] = torch.from_numpy(reduced)

    def forward(self, *molecules: Tensor) -> Tensor:
        tokens, means = _tokens(self.method, *molecules)
        return means @ self.table[tokens].mean(dim=1)


@lru_cache(maxsize=16)
def _learn(method: str, width: int, structures: tuple[str, ...]) -> tuple[Floats, Floats]:
    """The table of a method, and the vector that it gives each of these molecules."""
    from gensim.models import Word2Vec

    bags = [
        _tokens(method, *map(torch.from_numpy, read_molecules([smiles])))[0].flatten().numpy()
        for smiles in structures
    ]
    table = np.zeros((SUBGRAPHS if _RADII[method] else SYMBOLS, width), np.float32)
    sentences = [[str(token) for token in bag] for bag in bags]
    if method == "graph2vec":
        table[:] = _graph2vec(bags, sentences, width)
    else:
        words = Word2Vec(sentences, vector_size=width, sg=1, min_count=1, workers=1).wv
        table[[int(word) for word in words.index_to_key]] = words.vectors
    return table, np.stack([table[bag].mean(axis=0) for bag in bags])


def _graph2vec(bags: list[Ints], sentences: list[list[str]], width: int) -> Floats:
    """Doc2Vec over subgraphs, then the table whose means come nearest to its graph vectors.

    Doc2Vec's own way with a new graph is to train on it, with a different result each time.
    """
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument
    from scipy import linalg, sparse

    documents = [TaggedDocument(words, [number]) for number, words in enumerate(sentences)]
    graphs = Doc2Vec(documents, vector_size=width, dm=0, min_count=1, epochs=10, workers=1).dv
    sizes = np.array([len(bag) for bag in bags])
    places = (np.repeat(np.arange(len(bags)), sizes), np.concatenate(bags))
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    means = sparse.csr_array((shares, places), shape=(len(bags), SUBGRAPHS))
    kernel = (means @ means.T).toarray()
    kernel[np.diag_indices(len(bags))] += _RIDGE
    table: Floats = means.T @ linalg.cho_solve(linalg.cho_factor(kernel), graphs.vectors)
    return table
