"""BiGGT's clean-up of a sentence (its sections 3.1 and 4.2)."""

import re

from ddie_spacy.text.words import WORD, plain

# The paper drops "some meaningless" stop words and lists none. The usual lists hold "not",
# "should" and "with", which decide a pair's type, so this one is short.
_STOP_WORDS = frozenset(
    """a also am an are be been being had has have he her his is it its our s she that the their
    them there these they this those us was we were which who you your""".split()
)
_DIGITS = re.compile(r"\d+")


def simple_words(text: str) -> list[str]:
    """The words and punctuation in lower case, with "dg" for each run of digits."""
    return [_DIGITS.sub("dg", plain(word).lower()) for word in WORD.findall(text)]


def clean(text: str) -> str:
    """`simple_words` without punctuation and stop words."""
    return " ".join(w for w in simple_words(text) if w[:1].isalpha() and w not in _STOP_WORDS)
