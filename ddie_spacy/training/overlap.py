"""Finds sentences so like a test sentence that training on them would flatter the score."""

import re
from collections.abc import Iterable

_WORDS = 4
_SHARE = 0.4


def _grams(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[at : at + _WORDS]) for at in range(max(1, len(words) - _WORDS + 1))}


class NearCopies:
    """Holds a text if 40% of its word 4-grams occur in the test sentences."""

    def __init__(self, test_texts: Iterable[str]) -> None:
        self._grams = {gram for text in test_texts for gram in _grams(text)}

    def __contains__(self, text: object) -> bool:
        own = _grams(str(text))
        return len(own & self._grams) >= _SHARE * len(own)
