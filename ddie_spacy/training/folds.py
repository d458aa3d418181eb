"""Splits by document: folds for cross-validation, and a tenth for development."""

import hashlib
import zlib

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import LabelledSentence

FOLDS = 5


def fold_of(sentence: LabelledSentence) -> int:
    """A document's sentences share a fold, whatever else the file holds."""
    return hashlib.sha256((sentence.document or sentence.text).encode()).digest()[0] % FOLDS


def is_development(sentence: LabelledSentence) -> bool:
    return zlib.crc32((sentence.document or sentence.text).encode()) % 10 == 0


def check_fold(fold: int | None) -> None:
    if fold is not None and fold not in range(FOLDS):
        raise DdieError(f"There is no fold {fold}: use 0 to {FOLDS - 1}, or null.")
