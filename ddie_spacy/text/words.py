"""Words as the networks and the lexicon see them, whatever the Doc's tokenizer."""

import re
import unicodedata
from functools import lru_cache

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_SUPERSCRIPTS = "¹²³⁰⁴-⁹"
_LETTERS = rf"[^\W_{_SUPERSCRIPTS}]+"

# A run of letters and digits, or one other visible character. Trademark signs are no words.
WORD = re.compile(
    rf"{_LETTERS}(?:[\u0300-\u036f]|[{_INVISIBLE}]+{_LETTERS}|{_LETTERS})*+"
    rf"|[^\s®™℠©{_INVISIBLE}]"
)

# A hyphen at the end of a line. It may have broken a word, or may join two.
LINE_HYPHEN = re.compile(r"[-‐\u00ad][ \t]?\r?\n[ \t]*")

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚′", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys(_INVISIBLE, "")
)


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    """The word as a keyboard would type it: no ligatures, curly quotes or soft hyphens."""
    return unicodedata.normalize("NFKC", LINE_HYPHEN.sub("", word).translate(_PLAIN))


def name_key(name: str) -> str:
    """The form in which two spellings of a name are equal: case, spacing and hyphens aside."""
    words = (plain(word).lower() for word in WORD.findall(name))
    return " ".join(word for word in words if word != "-")
