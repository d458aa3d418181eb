"""Negative filtering: pairs whose wording rules out an interaction."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ddie_spacy.schema import Offsets

_COMMA = re.compile(r"[®™]?\s*,\s*")
_CONJUNCTION = re.compile(r"[®™]?\s*(,\s*)?(and/or|and|or)\s+", re.IGNORECASE)
_OPENING = re.compile(r"[®™]?\s*[(\[]\s*")
_CLOSING = re.compile(r"[®™]?\s*[)\]]")


def comma_lists(text: str, mentions: Sequence[Offsets]) -> Iterator[range]:
    """The mention indices of each "A, B, C" or "A, B and C". A bare "A and B" is no list."""
    first = 0
    gaps = [(end, start) for (_, end), (start, _) in pairwise(mentions)]
    for index, gap in enumerate([*gaps, (0, 0)]):
        if _COMMA.fullmatch(text, *gap):
            continue
        last = index + bool(_CONJUNCTION.fullmatch(text, *gap))
        if index > first and last - first >= 2:
            yield range(first, last + 1)
        first = index + 1


def candidate_pairs(
    text: str, mentions: Sequence[Offsets], identities: Sequence[int]
) -> list[tuple[int, int]]:
    """All pairs of mention indices but the same drug twice, "A (B)" and members of one list.

    A list's first member is spared, as it may end a clause: "With A, B and C levels rise".
    """
    lists = {member: members for members in comma_lists(text, mentions) for member in members[1:]}
    aliases = {
        (index, index + 1)
        for index, (left, right) in enumerate(pairwise(mentions))
        if _OPENING.fullmatch(text, left[1], right[0]) and _CLOSING.match(text, right[1])
    }
    return [
        (first, second)
        for first, second in combinations(range(len(mentions)), 2)
        if identities[first] != identities[second]
        and second not in lists.get(first, ())
        and (first, second) not in aliases
    ]
