"""spaCy's English tokenizer, also split at the inner punctuation that joins drug names."""

import re

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

# Left as one token, since spaCy takes quadratic time to peel punctuation off a long word.
_OVERLONG = re.compile(r"\S{300}")
_INFIXES = [r"[-‐‑–—/+()\[\]{};:=<>*®™]", r"(?<!\d),|,(?!\d)"]


def create_tokenizer(nlp: Language) -> Tokenizer:
    """There is no rule for URLs: it takes "warfarin.In" for one, and is slow on long words."""
    english = nlp.Defaults
    return Tokenizer(
        nlp.vocab,
        token_match=_OVERLONG.match,
        rules=english.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(english.prefixes or []).search,
        suffix_search=compile_suffix_regex(english.suffixes or []).search,
        infix_finditer=compile_infix_regex([*(english.infixes or []), *_INFIXES]).finditer,
    )
