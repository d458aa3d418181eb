"""The lexicon file: gzipped, tab-separated, one drug to a row."""

import gzip
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path
from typing import NamedTuple

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import Drug
from ddie_spacy.text.words import LINE_HYPHEN, name_key

_HEADER = [field.name for field in fields(Drug)] + ["names", "brands"]


class Entry(NamedTuple):
    """A drug with the names that it alone owns, as `name_key` spells them."""

    drug: Drug
    names: list[str]
    brands: list[str]


class Lexicon:
    """Finds a drug by any of its names. `data` is the content of the file."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.names: dict[str, str] = {}
        self.brands: dict[str, str] = {}
        for line in gzip.decompress(data).decode().split("\n")[1:-1]:
            row, names, brands = line.rsplit("\t", 2)
            for index, keys in ((self.names, names), (self.brands, brands)):
                if keys:
                    index.update(dict.fromkeys(keys.split("|"), row))

    @classmethod
    def from_entries(cls, entries: Iterable[Entry]) -> "Lexicon":
        rows = sorted(
            [str(value or "") for value in astuple(drug)]
            + ["|".join(sorted(names)), "|".join(sorted(brands))]
            for drug, names, brands in entries
        )
        text = "".join("\t".join(row) + "\n" for row in [_HEADER, *rows])
        return cls(gzip.compress(text.encode(), mtime=0))

    def structures(self) -> tuple[str, ...]:
        """Every SMILES, once."""
        return tuple(sorted({row.split("\t")[1] for row in self.names.values()} - {""}))

    def find(self, name: str) -> Drug | None:
        keys = (name_key(own) for own in dict.fromkeys([name, LINE_HYPHEN.sub("", name)]))
        row = next(filter(None, (self.names.get(k) or self.brands.get(k) for k in keys)), None)
        if row is None:
            return None
        preferred, *values, cid = row.split("\t")
        smiles, inchikey, unii, drugbank_id = (value or None for value in values)
        return Drug(preferred, smiles, inchikey, unii, drugbank_id, int(cid) if cid else None)


def read_lexicon(path: str | Path) -> Lexicon:
    if not Path(path).is_file():
        raise DdieError(f"{path} is missing: run `python -m spacy project run lexicon`.")
    return Lexicon(Path(path).read_bytes())
