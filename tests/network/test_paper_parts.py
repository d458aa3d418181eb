"""The parts that only BiGGT or IMSE has, against the papers' own numbers."""

import numpy as np
import pytest
import spacy
import torch

from ddie_spacy.errors import DdieError
from ddie_spacy.features.molecules import read_molecules
from ddie_spacy.features.pairs import (
    DRUG1,
    DRUG2,
    DRUGOTHER,
    MARK,
    BlindedText,
    Reading,
    pair_windows,
)
from ddie_spacy.network.imse import EntityAttention
from ddie_spacy.network.molecule_vectors import MoleculeVectors
from ddie_spacy.network.molecules import subgraphs
from ddie_spacy.network.pca import principal_axes
from ddie_spacy.network.pooling import InteractionVector, Pairs
from ddie_spacy.network.word_vectors import WordVectorSource
from ddie_spacy.text.cleaning import clean
from ddie_spacy.text.pieces import WordPieces


def test_clean_up_keeps_the_words_that_decide():
    assert (
        clean("The AUC (0-24 h) should NOT be used with CYP3A.")
        == "auc dg dg h should not used with cypdga"
    )


def test_each_pair_is_read_apart_with_only_its_own_molecules(pieces):
    sentence = BlindedText("a, b or the c", [(0, 1), (3, 4), (12, 13)], [0, 1, 2], ["C", "N", "O"])
    read = pair_windows(sentence, [(0, 1), (0, 2)], pieces, 64, Reading(True, True))
    found = [
        (rows, own.features[:, MARK].tolist(), [*own.molecules.values()]) for rows, own in read
    ]
    assert found == [
        ([0], [0, DRUG1, DRUG2, 0, DRUGOTHER, 0], ["C", "N"]),
        ([1], [0, DRUG1, DRUGOTHER, 0, DRUG2, 0], ["C", "O"]),
    ]


@pytest.mark.parametrize(("energy", "kept"), [(0.85, 1), (0.98, 2), (0.999, 3), (None, 3)])
def test_pca_keeps_the_fewest_axes_with_the_energy(energy, kept):
    vectors = np.random.default_rng(0).normal(size=(5000, 3)) * np.sqrt([9, 1, 90]) + 50
    assert principal_axes(vectors, energy).shape == (3, kept)
    assert abs(principal_axes(vectors, 0.85)[2, 0]) > 0.99


def test_word2vec_glove_and_spacy_vectors_give_one_table(tiny_vectors, tmp_path):
    with open(tiny_vectors) as stream:
        lines = stream.read().splitlines()
    (tmp_path / "words.vec").write_text("\n".join([f"{len(lines)} 8", *lines]))
    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path / "empty")
    for word, *values in map(str.split, lines):
        nlp.vocab.set_vector(word, np.array(values, "f"))
    nlp.to_disk(tmp_path / "pipeline")
    source = WordVectorSource(energy=None, limit=100, dropout=0)
    encoder, tokenizer = source.pretrained(tiny_vectors)
    assert WordPieces(tokenizer).of_text("Avoid unseen") == [6, 0]
    for name in ("words.vec", "pipeline"):
        torch.testing.assert_close(
            source.pretrained(str(tmp_path / name))[0].words.weight, encoder.words.weight
        )
    for name in ("empty", "absent"):
        with pytest.raises(DdieError, match="vectors"):
            source.pretrained(str(tmp_path / name))


def tensors(*smiles):
    return [torch.from_numpy(own) for own in read_molecules(smiles)]


def test_subgraphs_do_not_depend_on_the_spelling_and_widen_with_the_radius():
    first, second = (subgraphs(*tensors(own)[2:4], 2) for own in ("OCCCCC", "C(CCC)CO"))
    assert sorted(first.tolist()) == sorted(second.tolist())
    assert [len(column.unique()) for column in first.T] == [3, 5, 6]


@pytest.mark.parametrize("method", ["smiles2vec", "mol2vec", "graph2vec"])
def test_an_unseen_molecule_lies_near_its_kind(method):
    chains = [f"{'C' * n}{end}" for n in range(2, 40) for end in ("O", "N", "Cl")]
    rings = [f"{'c1ccc(cc1)' * n}{end}" for n in range(1, 9) for end in ("O", "N", "F", "Br")]
    vectors = MoleculeVectors(16, method=method, energy=0.98)
    vectors.fit((*chains, *rings))
    unseen, chain, ring = vectors(*tensors("C" * 12 + "F", chains[30], rings[8]))
    assert (unseen - chain).norm() < (unseen - ring).norm()
    assert (vectors.table.abs().sum(dim=0) == 0).any()


def pair_at(first, second, length):
    places = torch.arange(length)[None]
    return Pairs(None, places >= 0, places - first, places - second, None, None)


def test_interaction_weights_oscillate_in_training_only():
    vector, pairs = InteractionVector(1, outside=0.4, spread=0.2), pair_at(300, 600, 900)
    torch.manual_seed(0)
    weights = vector.weights(pairs)
    ranges = [own.aminmax() for own in (weights[pairs.between], weights[~pairs.between])]
    assert torch.tensor(ranges).flatten().tolist() == pytest.approx([0.8, 1.2, 0.2, 0.6], abs=0.02)
    assert vector.eval().weights(pairs).unique().tolist() == pytest.approx([0.4, 1.0])


def test_entity_weights_cover_15_percent_outside_and_25_inside():
    attention = EntityAttention(1, outer=0.15, inner=0.25, freedom=3, step=0.5)
    [weights] = attention.weights(pair_at(8, 32, 41))
    assert weights.nonzero().flatten().tolist() == [*range(2, 19), *range(22, 39)]
    assert weights.tolist() == weights.flip(0).tolist()
    assert weights[8] == 1
    assert (weights[2:9].diff() > 0).all()
    assert (weights[8:19].diff() < 0).all()
