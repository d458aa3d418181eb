"""Molecules as SMILES symbols and as RDKit graphs, many laid end to end without padding."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ddie_spacy.errors import DdieError
from ddie_spacy.features.window import Floats, Ints

SYMBOLS = 128
# Element, degree, hydrogens, charge, and ring membership (none, aliphatic, aromatic).
ATOM_FEATURE_SIZES = (100, 7, 5, 3, 3)
# Blank symbols after each SMILES, so that no convolution sees two molecules.
GAP = 2

_MAX_SYMBOLS = 250
_MAX_NEIGHBOURS = 6


class Molecules(NamedTuple):
    """Multiplying by a `means` matrix averages rows over each molecule."""

    symbols: Ints  # [symbols], 0 in the gaps
    symbol_means: Floats  # [molecules, symbols]
    atoms: Ints  # [atoms, atom features]
    neighbours: Ints  # [atoms, 6], counted from 1; 0 is no neighbour
    atom_means: Floats  # [molecules, atoms]


@lru_cache(maxsize=20_000)
def _parse(smiles: str) -> tuple[Ints, Ints, Ints]:
    from rdkit import Chem

    settings = Chem.SmilesParserParams()
    settings.removeHs = False  # RDKit would print a warning for each lone proton.
    molecule = Chem.MolFromSmiles(smiles, settings)
    if molecule is None:
        raise DdieError(f"RDKit cannot read the SMILES {smiles!r}: correct it in the lexicon.")
    atoms = np.zeros((molecule.GetNumAtoms(), len(ATOM_FEATURE_SIZES)), np.int64)
    neighbours = np.zeros((len(atoms), _MAX_NEIGHBOURS), np.int64)
    for index in range(len(atoms)):
        atom = molecule.GetAtomWithIdx(index)
        atoms[index] = (
            atom.GetAtomicNum(),
            atom.GetDegree(),
            atom.GetTotalNumHs(),
            atom.GetFormalCharge() + 1,
            atom.IsInRing() + atom.GetIsAromatic(),
        )
        bonded = [other.GetIdx() + 1 for other in atom.GetNeighbors()][:_MAX_NEIGHBOURS]
        neighbours[index, : len(bonded)] = bonded
    symbols = np.array([*smiles[:_MAX_SYMBOLS].encode("ascii"), *[0] * GAP], np.int64)
    return symbols, atoms.clip(0, np.array(ATOM_FEATURE_SIZES) - 1), neighbours


def _means(sizes: list[int]) -> Floats:
    members = np.repeat(np.eye(len(sizes), dtype=np.float32), sizes, axis=1)
    return members / np.array(sizes, np.float32)[:, None]


def read_molecules(smiles: Sequence[str]) -> Molecules:
    symbols, atoms, neighbours = zip(*map(_parse, smiles), strict=True)
    sizes = [len(own) for own in atoms]
    starts = np.cumsum([0, *sizes[:-1]])
    moved = [own + start * (own > 0) for own, start in zip(neighbours, starts, strict=True)]
    return Molecules(
        np.concatenate(symbols),
        _means([len(own) for own in symbols]),
        np.concatenate(atoms),
        np.concatenate(moved),
        _means(sizes),
    )
