"""Labelled sentences generated from the patterns in assets/patterns.yml."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

import srsly

from ddie_spacy.schema import LabelledPair, LabelledSentence, Mention, certain
from ddie_spacy.training.augment import Names

_PHRASE = re.compile(r"<(\w+)>")
_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{([A-Z])\}")
_SEVERAL = re.compile(r"\{([A-Z])\+\}")
_LISTS = ["@", "@", "@", "@ and @", "@ or @", "@, @ and @", "@, @, or @"]


def generate(path: Path, names: Names, count: int) -> Iterator[LabelledSentence]:
    grammar = srsly.read_yaml(path)
    rng = random.Random(0)
    for _ in range(count):
        pattern, *facts = rng.choice(grammar["patterns"])
        frame = _expand(pattern, grammar["phrases"], rng)
        text, mentions, slots = "", [], []
        *parts, tail = _SLOT.split(frame)
        for before, slot in zip(parts[::2], parts[1::2], strict=True):
            label = rng.choices(["DRUG", "BRAND", "GROUP"], [8, 1, 1])[0]
            label = label if label in names else "DRUG"
            name = names.draw(label, rng)
            text += before
            mentions.append(Mention(len(text), len(text) + len(name), label))
            slots.append(slot)
            text += name
        text += tail
        pairs = tuple(_label(slots, pair, facts) for pair in combinations(range(len(slots)), 2))
        yield LabelledSentence(text[0].upper() + text[1:], tuple(mentions), pairs, "patterns")


def _expand(pattern: str, phrases: Mapping[str, Sequence[str]], rng: random.Random) -> str:
    while _PHRASE.search(pattern):
        pattern = _PHRASE.sub(lambda found: rng.choice(phrases[found[1]]), pattern)
    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), pattern)
    pattern = _SEVERAL.sub(
        lambda found: rng.choice(_LISTS).replace("@", f"{{{found[1]}}}"), pattern
    )
    return pattern.replace("[[", "(").replace("]]", ")")


def _label(slots: list[str], pair: tuple[int, int], facts: list[str]) -> LabelledPair:
    first, second = (slots[index] for index in pair)
    for actor, target, label, *undirected in map(str.split, facts):
        if {actor, target} == {first, second}:
            if label == "denied":
                return LabelledPair(*pair, certain("none"), None, 1.0)
            first_acts = None if undirected else float(actor == first)
            return LabelledPair(*pair, certain(label), first_acts, 0.0)
    return LabelledPair(*pair, certain("none"), None, 0.0)
