"""Variations on a labelled sentence that keep its labels true."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ddie_spacy.lexicon.table import Lexicon
from ddie_spacy.schema import LabelledSentence, Mention
from ddie_spacy.text.filters import comma_lists

_MAX_ADDED_MEMBERS = 60


class Names:
    """Names of each type: those of the training sentences and, half the time, the lexicon's."""

    def __init__(self, sentences: Iterable[LabelledSentence], lexicon: Lexicon) -> None:
        seen = defaultdict(set)
        for sentence in sentences:
            for start, end, label, parts in sentence.mentions:
                if not parts:
                    seen[label].add(sentence.text[start:end])
        self._pools = {label: [sorted(names)] for label, names in seen.items()}

        def medicines(keys: Iterable[str], words: int) -> list[str]:
            plain = (k for k in keys if k.replace(" ", "").isalpha() and k.count(" ") < words)
            found = ((key, lexicon.find(key)) for key in plain if len(key) > 5)
            return sorted(key for key, drug in found if drug and drug.drugbank_id)

        brands = [
            case(key) for key in medicines(lexicon.brands, 1) for case in (str.upper, str.title)
        ]
        for label, names in (("DRUG", medicines(lexicon.names, 2)), ("BRAND", brands)):
            if names:
                self._pools.setdefault(label, []).append(names)

    def __contains__(self, label: str) -> bool:
        return label in self._pools

    def draw(self, label: str, rng: random.Random) -> str:
        return rng.choice(rng.choice(self._pools[label]))


def swap_names(sentence: LabelledSentence, names: Names, rng: random.Random) -> LabelledSentence:
    """Put other names of the same types in place of the mentions."""
    mentions = sentence.mentions
    if any(m.parts for m in mentions) or any(a.end > b.start for a, b in pairwise(mentions)):
        return sentence
    text, done, moved = "", 0, []
    chosen: dict[str, str] = {}
    for start, end, label, _ in mentions:
        name = chosen.setdefault(sentence.text[start:end].lower(), names.draw(label, rng))
        text += sentence.text[done:start]
        moved.append(Mention(len(text), len(text) + len(name), label))
        text += name if text else name[0].upper() + name[1:]
        done = end
    return sentence._replace(text=text + sentence.text[done:], mentions=tuple(moved))


def change_case(sentence: LabelledSentence, rng: random.Random) -> LabelledSentence:
    """Write the sentence as a boxed warning or a title would."""
    text = rng.choice([str.upper, str.upper, str.title])(sentence.text)
    return sentence._replace(text=text) if len(text) == len(sentence.text) else sentence


def stretch_list(sentence: LabelledSentence, names: Names, rng: random.Random) -> LabelledSentence:
    """Lengthen a comma list with unlabelled members, so that distance alone decides nothing."""
    lists = list(comma_lists(sentence.text, [mention[:2] for mention in sentence.mentions]))
    if not lists or any(mention.parts for mention in sentence.mentions):
        return sentence
    index = rng.choice(rng.choice(lists)[1:-1])
    at = sentence.mentions[index].start
    added, text = [], sentence.text[:at]
    for _ in range(rng.randint(1, _MAX_ADDED_MEMBERS)):
        name = names.draw("DRUG", rng)
        added.append(Mention(len(text), len(text) + len(name), "DRUG"))
        text += f"{name}, "
    shift = len(text) - at
    later = [Mention(m.start + shift, m.end + shift, m.label) for m in sentence.mentions[index:]]

    def moved(old: int) -> int:
        return old + len(added) * (old >= index)

    return sentence._replace(
        text=text + sentence.text[at:],
        mentions=(*sentence.mentions[:index], *added, *later),
        pairs=tuple(
            p._replace(first=moved(p.first), second=moved(p.second)) for p in sentence.pairs
        ),
    )
