"""An encoder's word pieces, cached by word."""

import json
from functools import cached_property, lru_cache
from typing import Any

from ddie_spacy.text.words import WORD, plain


class WordPieces:
    """Splits words with a Hugging Face `tokenizer.json`, which is all of its state."""

    def __init__(self, definition: str) -> None:
        from tokenizers import Tokenizer

        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.first, self.last = self._tokenizer.encode("").ids
        self.of_word = lru_cache(maxsize=100_000)(self._split)
        self.drug = self.of_word("drug")[0]

    @cached_property
    def mask(self) -> int:
        """The piece that hides a word in training."""
        added = json.loads(self.definition)["added_tokens"]
        return next(token["id"] for token in added if "mask" in token["content"].lower())

    def _split(self, word: str) -> tuple[int, ...]:
        return tuple(self._tokenizer.encode(plain(word), add_special_tokens=False).ids)

    def of_text(self, text: str) -> list[int]:
        return [piece for word in WORD.findall(text) for piece in self.of_word(word)]

    def __reduce__(self) -> tuple[Any, ...]:
        return WordPieces, (self.definition,)
