"""The lexicon file: gzipped, tab-separated, one drug to a row."""

import gzip
from collections.abc import Iterable
from dataclasses import astuple, fields
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import Drug
from ddie_spacy.text.words import LINE_HYPHEN, name_key

LEXICON = "lexicon.tsv.gz"
_HEADER = [field.name for field in fields(Drug)] + ["names", "brands"]


class Entry(NamedTuple):
    """A drug with the names that it alone owns, as `name_key` spells them."""

    drug: Drug
    names: list[str]
    brands: list[str]


def _row(entry: Entry) -> list[str]:
    keys = ("|".join(sorted(own)) for own in (entry.names, entry.brands))
    return [*(str(value or "") for value in astuple(entry.drug)), *keys]


def _pack(rows: Iterable[list[str]]) -> bytes:
    return gzip.compress("".join("\t".join(row) + "\n" for row in rows).encode(), mtime=0)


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
        return cls(_pack([_HEADER, *sorted(map(_row, entries))]))

    def extended(self, entries: Iterable[Entry]) -> "Lexicon":
        """A copy with these rows last, where they win a name that others have too."""
        return Lexicon(self.data + _pack(map(_row, entries)))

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


def shipped_lexicon() -> Lexicon:
    return read_lexicon(str(resources.files("en_ddie") / "ddi_molecules" / LEXICON))
