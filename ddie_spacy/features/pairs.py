"""The relation network's view of a sentence: every drug blinded to one word piece."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ddie_spacy.features.window import Window
from ddie_spacy.schema import Offsets
from ddie_spacy.text.pieces import WordPieces

# How many values each column of `Window.features` takes.
REPEAT_VECTORS = 8
IS_DRUG, REPEAT, HAS_MOLECULE = range(3)
FEATURE_SIZES = (2, REPEAT_VECTORS + 1)

# Bounds the memory of one call, which grows with pairs times length.
_MAX_QUERIES = 256


class BlindedText(NamedTuple):
    """A sentence's mentions in text order. Mentions of one drug share an identity."""

    text: str
    mentions: Sequence[Offsets]
    identities: Sequence[int]
    smiles: Sequence[str | None]


def blind(
    text: str, mentions: Sequence[Offsets], word_pieces: WordPieces
) -> tuple[list[int], list[int]]:
    """The sentence's word pieces, and the position among them of each mention."""
    pieces: list[int] = []
    positions = []
    done = 0
    for start, end in mentions:
        pieces += word_pieces.of_text(text[done:start])
        positions.append(len(pieces))
        pieces.append(word_pieces.drug)
        done = max(done, end)
    return pieces + word_pieces.of_text(text[done:]), positions


def pair_windows(
    sentence: BlindedText,
    pairs: Sequence[tuple[int, int]],
    word_pieces: WordPieces,
    max_length: int,
    *,
    rotation: int = 0,
) -> Iterator[tuple[list[int], Window]]:
    """Windows that cover each pair once, each with the indices in `pairs` of its queries.

    A query is the two drugs' positions and whether they are the same drug. `rotation` shifts
    which learnt vector each repeated name gets.
    """
    pieces, positions = blind(sentence.text, sentence.mentions, word_pieces)
    identities = sentence.identities
    for kept, members in _readings(len(pieces), positions, pairs, max_length - 2):
        moved = {position: place for place, position in enumerate(kept, start=1)}
        places = {index: moved[at] for index, at in enumerate(positions) if at in moved}
        counts = Counter(identities[index] for index in places)
        repeated = [identity for identity, count in counts.items() if count > 1]
        vectors = {name: 1 + (n + rotation) % REPEAT_VECTORS for n, name in enumerate(repeated)}

        ids = np.array(
            [word_pieces.first, *(pieces[at] for at in kept), word_pieces.last], np.int64
        )
        features = np.zeros((len(ids), 3), np.int64)
        molecules = {}
        for index, place in places.items():
            smiles = sentence.smiles[index]
            features[place] = (1, vectors.get(identities[index], 0), bool(smiles))
            if smiles:
                molecules[place] = smiles
        for start in range(0, len(members), _MAX_QUERIES):
            chunk = members[start : start + _MAX_QUERIES]
            queries = [
                (places[first], places[second], identities[first] == identities[second])
                for first, second in (pairs[member] for member in chunk)
            ]
            yield chunk, Window(ids, features, np.array(queries, np.int64), molecules)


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
