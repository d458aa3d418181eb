"""A user's own names and structures, from a CSV file."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import Entry, Lexicon
from ddie_spacy.readers.columns import field_names
from ddie_spacy.readers.delimited import rows_of
from ddie_spacy.readers.source import open_source
from ddie_spacy.schema import Drug
from ddie_spacy.text.words import name_key

_COLUMNS = [field.name for field in fields(Drug)] + ["synonyms"]
_MAX_SMILES = 2_000
_MAX_FAULTS = 20


def describe_structure(smiles: str) -> tuple[str, str | None] | None:
    """The canonical SMILES and the InChIKey, or None if RDKit cannot read this SMILES."""
    from rdkit import Chem, rdBase

    # RDKit would take what follows a space for the molecule's name.
    if len(smiles) > _MAX_SMILES or not smiles.isascii() or len(smiles.split()) != 1:
        return None
    with rdBase.BlockLogs():
        if (molecule := Chem.MolFromSmiles(smiles)) is None:
            return None
        return Chem.MolToSmiles(molecule), Chem.MolToInchiKey(molecule) or None


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]] | DdieError]:
    def score(cells: Sequence[str]) -> int:
        return len({*field_names(cells)} & {*_COLUMNS}) * ("name" in field_names(cells))

    with open_source(path) as source:
        rows = list(rows_of(source, score))
    scores = [0 if isinstance(row, DdieError) else score(row[1]) for row in rows]
    if max(scores, default=0) < 2:
        raise DdieError(f"{path} needs a header with name, and one of {', '.join(_COLUMNS[1:])}.")
    header: list[str] = []
    for row in rows[scores.index(max(scores)) :]:
        if isinstance(row, DdieError):
            yield row
        elif not header:
            header = field_names(row[1])
        elif any(map(str.strip, row[1][len(header) :])):
            yield DdieError(f"{row[0]}: more fields than the header has: quote names with commas.")
        elif any(map(str.strip, row[1])):
            yield (
                row[0],
                {k: " ".join(cell.split()) for k, cell in zip(header, row[1], strict=False)},
            )


def _entry(place: str, row: dict[str, str], lexicon: Lexicon) -> Entry:
    given: dict[str, Any] = {name: row[name] for name in _COLUMNS[1:-1] if row.get(name)}
    if not name_key(name := row.get("name", "")):
        raise DdieError(f"{place}: the row has no name: give it one.")
    if "pubchem_cid" in given:
        if not given["pubchem_cid"].isdecimal():
            raise DdieError(f"{place}: pubchem_cid is {given['pubchem_cid']!r}: use digits only.")
        given["pubchem_cid"] = int(given["pubchem_cid"])
    drug = lexicon.find(name) or Drug(name)
    if "smiles" in given:
        if (structure := describe_structure(given["smiles"])) is None:
            raise DdieError(
                f"{place}: RDKit cannot read the SMILES {given['smiles'][:80]!r}: mend it."
            )
        given = {"inchikey": structure[1]} | given | {"smiles": structure[0]}
        if drug.inchikey != structure[1]:  # The lexicon's identifiers are of another substance.
            drug = Drug(name)
    keys = (name_key(own) for own in [name, *row.get("synonyms", "").replace(";", "|").split("|")])
    return Entry(replace(drug, **given), [key for key in keys if key and "|" not in key], [])


def read_own_names(path: Path, lexicon: Lexicon) -> list[Entry]:
    """Every row, or one error that names each bad line."""
    entries, faults = [], []
    owners: dict[str, tuple[str, Drug]] = {}
    for row in _rows(path):
        try:
            if isinstance(row, DdieError):
                raise row
            entries.append(entry := _entry(*row, lexicon))
            for key in entry.names:
                place, owner = owners.setdefault(key, (row[0], entry.drug))
                if owner != entry.drug:
                    raise DdieError(f"{row[0]}: {key!r} is another drug at {place}: keep one.")
        except DdieError as error:
            faults.append(str(error))
    if faults:
        more = [f"There are {len(faults) - _MAX_FAULTS} more."] * (len(faults) > _MAX_FAULTS)
        raise DdieError(" ".join(faults[:_MAX_FAULTS] + more))
    return entries
