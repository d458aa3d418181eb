import re

import pytest

from ddie_spacy.text.filters import candidate_pairs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A and B interact", "AB"),
        ("With A, B fell", "AB"),
        ("A raises B and A", "AB BA"),
        ("A (B) raises C", "AC BC"),
        ("A (B excepted) raises C", "AB AC BC"),
        ("A raises B, C, D and E", "AB AC AD AE BC BD BE"),
        ("With A, B or C, D falls", "AB AC AD BD CD"),
    ],
)
def test_candidates(text, expected):
    found = list(re.finditer(r"\b[A-E]\b", text))
    pairs = candidate_pairs(text, [m.span() for m in found], [ord(m[0]) for m in found])
    assert [found[i][0] + found[j][0] for i, j in pairs] == expected.split()
