"""Cross-validation by document."""

import hashlib

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import LabelledSentence

FOLDS = 5


def fold_of(sentence: LabelledSentence) -> int:
    """A document's sentences share a fold, whatever else the file holds."""
    return hashlib.sha256((sentence.document or sentence.text).encode()).digest()[0] % FOLDS


def check_fold(fold: int | None) -> None:
    if fold is not None and fold not in range(FOLDS):
        raise DdieError(f"There is no fold {fold}: use 0 to {FOLDS - 1}, or null.")
