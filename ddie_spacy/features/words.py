"""The tagger's view of a sentence: words with their case, spacing and lexicon matches."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from ddie_spacy.features.window import Window
from ddie_spacy.schema import Offsets
from ddie_spacy.text.pieces import WordPieces
from ddie_spacy.text.words import LINE_HYPHEN, WORD, plain

# How many values each column of `Window.features` takes.
CASE, GLUED, MATCH = range(3)
FEATURE_SIZES = (6, 2, 5)

_MAX_WORD_PIECES = 12
_MAX_NAME_WORDS = 6


class NameMatcher:
    """Marks the longest lexicon names: 1 and 2 begin and continue a name, 3 and 4 a brand."""

    def __init__(self, names: Iterable[str], brands: Iterable[str]) -> None:
        self.names, self.brands = sorted(names), sorted(brands)
        self._marks = dict.fromkeys(self.brands, 3) | dict.fromkeys(self.names, 1)
        self._openers = {key.partition(" ")[0] for key in self._marks}

    def mend(self, text: str, offsets: list[Offsets]) -> list[Offsets]:
        """Make one word of a name that the end of a line broke: "theo-", "phylline"."""
        for hyphen in reversed(list(LINE_HYPHEN.finditer(text))):
            first = bisect_left(offsets, (hyphen.start(),)) - 1
            last = bisect_left(offsets, (hyphen.end(),))
            if first >= 0 and last < len(offsets):
                start, end = offsets[first][0], offsets[last][1]
                if plain(text[start:end]).lower() in self._marks:
                    offsets[first : last + 1] = [(start, end)]
        return offsets

    def __call__(self, words: list[str]) -> list[int]:
        places = [index for index, word in enumerate(words) if word != "-"]
        keys = [words[index].lower() for index in places]
        marks = [0] * len(words)
        for start, key in enumerate(keys):
            if key not in self._openers or marks[places[start]]:
                continue
            for end in range(min(start + _MAX_NAME_WORDS, len(keys)), start, -1):
                if mark := self._marks.get(" ".join(keys[start:end])):
                    first, last = places[start], places[end - 1]
                    marks[first : last + 1] = [mark] + [mark + 1] * (last - first)
                    break
        return marks


@lru_cache(maxsize=100_000)
def _case(word: str) -> int:
    if word.isalpha():
        return 1 if word.islower() else 2 if word.istitle() else 3 if word.isupper() else 4
    return 5 if word.isalnum() and not word.isdigit() else 0


def word_windows(
    text: str, word_pieces: WordPieces, matcher: NameMatcher, max_length: int
) -> tuple[list[Offsets], list[Window]]:
    """The words of a sentence, and windows whose queries cover each word once, in order."""
    offsets = [found.span() for found in WORD.finditer(text) if word_pieces.of_word(found[0])]
    offsets = matcher.mend(text, offsets)
    words = [plain(text[start:end]) for start, end in offsets]
    pieces: list[int] = []
    features = []
    edges = [0]
    for (start, end), word, mark in zip(offsets, words, matcher(words), strict=True):
        own = word_pieces.of_word(text[start:end])[:_MAX_WORD_PIECES]
        glued = start > 0 and not text[start - 1].isspace()
        pieces += own
        features += [(_case(word), glued, mark)] * len(own)
        edges.append(len(pieces))

    bounds = np.array(edges)
    windows = []
    for first, last, start, end in _strides(edges, max_length - 2):
        ends = np.stack([bounds[first:last] + 1, bounds[first + 1 : last + 1]], axis=1)
        windows.append(
            Window(
                np.array([word_pieces.first, *pieces[start:end], word_pieces.last], np.int64),
                np.array([(0, 0, 0), *features[start:end], (0, 0, 0)], np.int64),
                (ends - start).astype(np.int64),
                {},
            )
        )
    return offsets, windows


def _strides(edges: list[int], room: int) -> Iterator[tuple[int, int, int, int]]:
    """Ranges of words to tag, each with the range of pieces to read: context on both sides."""
    words, total = len(edges) - 1, edges[-1]
    margin = room // 6
    first = 0
    while first < words:
        start = max(0, min(edges[first] - margin, total - room))
        end = min(total, start + room)
        limit = total if end == total else end - margin
        last = first + 1
        while last < words and edges[last + 1] <= limit:
            last += 1
        yield first, last, start, end
        first = last
