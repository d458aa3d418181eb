"""Input files, read as a stream of passages. docs/input.md describes the formats."""

from ddie_spacy.readers.reader import Reader

__all__ = ["Reader"]
