import re
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from ddie_spacy.features.pairs import IS_DRUG, MARK, BlindedText, pair_windows
from ddie_spacy.features.words import NameMatcher, word_windows

WORDS = st.sampled_from(["X", "X", "and", ",", "pharmacokinetically", "ﬂu", "q7z" * 20, "®"])
TEXTS = st.integers(0, 150).flatmap(lambda n: st.lists(WORDS, min_size=n, max_size=n)).map(" ".join)


@given(TEXTS, st.integers(32, 128))
def test_each_word_is_asked_about_once_at_its_own_pieces(pieces, text, max_length):
    offsets, windows = word_windows(text, pieces, NameMatcher([], []), max_length)
    asked = [tuple(w.pieces[first : last + 1]) for w in windows for first, last in w.queries]
    assert [text[start:end] for start, end in offsets] == text.replace("®", "").split()
    assert asked == [pieces.of_word(text[start:end])[:12] for start, end in offsets]
    assert all(len(window.pieces) <= max_length for window in windows)


@given(TEXTS, st.integers(32, 128))
def test_each_pair_is_asked_about_once_at_its_own_drugs(pieces, text, max_length):
    mentions = [found.span() for found in re.finditer("X", text)]
    indices = range(len(mentions))
    sentence = BlindedText(text, mentions, indices, [f"mention {n}" for n in indices])
    pairs = list(combinations(indices, 2))
    asked = {}
    for rows, window in pair_windows(sentence, pairs, pieces, max_length):
        assert len(window.pieces) <= max_length
        for row, query in zip(rows, window.queries, strict=True):
            assert row not in asked
            asked[row] = [window.molecules[position] for position in query[:2]]
    assert asked == {n: [f"mention {i}", f"mention {j}"] for n, (i, j) in enumerate(pairs)}


def test_blinding_hides_names_and_marks_repeats(pieces):
    text = "valproic acid raises digoxin, valproic acid"
    sentence = BlindedText(text, [(0, 13), (21, 28), (30, 43)], [0, 1, 0], [None] * 3)
    [(_, window)] = pair_windows(sentence, [(0, 1), (0, 2)], pieces, 64)
    assert window.pieces[1:-1].tolist() == pieces.of_text("drug raises drug, drug")
    assert window.features[1:-1, IS_DRUG].tolist() == [1, 0, 1, 0, 1]
    assert window.features[1:-1, MARK].tolist() == [1, 0, 0, 0, 1]
    assert window.queries.tolist() == [[1, 3, 0], [1, 5, 1]]


def test_the_longest_lexicon_name_matches():
    matcher = NameMatcher(["vitamin", "vitamin k", "co trimoxazole"], ["icon"])
    words = ["Vitamin", "K", ",", "co", "-", "trimoxazole", "ICON", "co"]
    assert matcher(words) == [1, 2, 0, 1, 2, 2, 3, 0]
