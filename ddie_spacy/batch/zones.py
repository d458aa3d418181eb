"""Keeps spaCy's vocabulary from growing with every new word of a long run."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from spacy.language import Language

Item = TypeVar("Item")

_ITEMS = 2_000


def in_zones(nlp: "Language", items: Iterable[Item]) -> Iterator[Item]:
    """The items. No Doc made for one may be used after the next has been taken.

    The words of the first items stay, so that the common ones remain in the tokenizer's cache.
    """
    items = iter(items)
    yield from islice(items, _ITEMS)
    for first in items:
        with getattr(nlp, "memory_zone", nullcontext)():  # spaCy 3.7 has none.
            yield first
            yield from islice(items, _ITEMS - 1)
