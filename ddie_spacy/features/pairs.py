"""The relation network's view of a sentence: every drug blinded to one word piece."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ddie_spacy.features.window import Window
from ddie_spacy.schema import Offsets
from ddie_spacy.text.cleaning import clean
from ddie_spacy.text.pieces import WordPieces

# How many values each column of `Window.features` takes.
MARKS = 8
IS_DRUG, MARK, HAS_MOLECULE = range(3)
FEATURE_SIZES = (2, MARKS + 1)
# The marks when one pair is read at a time. BiGGT calls them drug1, drug2 and drug0.
DRUG1, DRUG2, DRUGOTHER = 1, 2, 3

# Bounds the memory of one call, which grows with pairs times length.
_MAX_QUERIES = 256


class BlindedText(NamedTuple):
    """A sentence's mentions in text order. Mentions of one drug share an identity."""

    text: str
    mentions: Sequence[Offsets]
    identities: Sequence[int]
    smiles: Sequence[str | None]


class Reading(NamedTuple):
    """How a sentence is read: once for all pairs or once for each, and with BiGGT's clean-up."""

    per_pair: bool = False
    clean_text: bool = False


def blind(
    text: str, mentions: Sequence[Offsets], word_pieces: WordPieces, *, clean_text: bool = False
) -> tuple[list[int], list[int]]:
    """The sentence's word pieces, and the position among them of each mention."""
    tidy = clean if clean_text else str
    pieces: list[int] = []
    positions = []
    done = 0
    for start, end in mentions:
        pieces += word_pieces.of_text(tidy(text[done:start]))
        positions.append(len(pieces))
        pieces.append(word_pieces.drug)
        done = max(done, end)
    return pieces + word_pieces.of_text(tidy(text[done:])), positions


def pair_windows(
    sentence: BlindedText,
    pairs: Sequence[tuple[int, int]],
    word_pieces: WordPieces,
    max_length: int,
    reading: Reading = Reading(),  # noqa: B008
    *,
    rotation: int = 0,
) -> Iterator[tuple[list[int], Window]]:
    """Windows that cover each pair once, each with the indices in `pairs` of its queries.

    A query is the two drugs' positions and whether they are the same drug. `rotation` shifts
    which learnt vector each repeated name gets.
    """
    text, mentions, identities, smiles = sentence
    pieces, positions = blind(text, mentions, word_pieces, clean_text=reading.clean_text)
    size = 1 if reading.per_pair else _MAX_QUERIES
    for kept, members in _readings(len(pieces), positions, pairs, max_length - 2):
        moved = {position: place for place, position in enumerate(kept, start=1)}
        places = {index: moved[at] for index, at in enumerate(positions) if at in moved}
        ids = [word_pieces.first, *(pieces[at] for at in kept), word_pieces.last]
        for start in range(0, len(members), size):
            chunk = members[start : start + size]
            if reading.per_pair:
                shown: Iterable[int] = pairs[chunk[0]]
                marks = dict.fromkeys(places, DRUGOTHER)
                marks.update(zip(shown, (DRUG1, DRUG2), strict=True))
            else:
                shown, marks = places, _repeats({n: identities[n] for n in places}, rotation)
            molecules = {places[index]: own for index in shown if (own := smiles[index])}
            features = np.zeros((len(ids), 3), np.int64)
            for index, place in places.items():
                features[place] = (1, marks[index], place in molecules)
            queries = [
                (places[first], places[second], identities[first] == identities[second])
                for first, second in (pairs[member] for member in chunk)
            ]
            window = Window(
                np.array(ids, np.int64), features, np.array(queries, np.int64), molecules
            )
            yield chunk, window


def _repeats(identities: dict[int, int], rotation: int) -> dict[int, int]:
    """Each mention's mark: one that the mentions of a drug share, or 0 for a drug named once."""
    repeated = [identity for identity, count in Counter(identities.values()).items() if count > 1]
    marks = {name: 1 + (n + rotation) % MARKS for n, name in enumerate(repeated)}
    return {index: marks.get(identity, 0) for index, identity in identities.items()}


def _readings(
    length: int, positions: list[int], pairs: Sequence[tuple[int, int]], room: int
) -> Iterator[tuple[Sequence[int], list[int]]]:
    """The piece positions to read together, and the pairs that each such reading decides.

    In a sentence that does not fit, nearby mentions form clusters. Two clusters are read with
    all that lies between them if there is room, and otherwise spliced, each with its margins.
    """
    if length <= room:
        yield range(length), list(range(len(pairs)))
        return
    margin = room // 7
    reach = room // 2 - 2 * margin
    cluster_start: list[int] = []
    for position in positions:
        joins = cluster_start and position - cluster_start[-1] < reach
        cluster_start.append(cluster_start[-1] if joins else position)
    cluster_end = dict(zip(cluster_start, (at + 1 for at in positions), strict=True))

    members = defaultdict(list)
    for index, (first, second) in enumerate(pairs):
        members[cluster_start[first], cluster_start[second]].append(index)
    for (left, right), indices in members.items():
        spare = room - (cluster_end[right] - left)
        if spare >= 2 * margin:
            start = max(0, min(left - spare // 2, length - room))
            yield range(start, start + room), indices
        else:
            around = (range(at - margin, cluster_end[at] + margin) for at in (left, right))
            yield sorted({at for part in around for at in part if 0 <= at < length}), indices
