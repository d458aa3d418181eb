"""The SemEval-2013 measures and the papers'. A gold pair that was never proposed is a miss."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example

from ddie_spacy.pipeline.blinder import read_blinded
from ddie_spacy.pipeline.gold import read_gold
from ddie_spacy.schema import CLASSES, MENTIONS_KEY, Mention

# Where something stands in the text, and its label.
Item = tuple[Any, str]


def _place(start: int, mention: Mention, *, exact: bool) -> Any:
    """A tagger cannot find a discontinuous mention exactly, so that is a miss on raw text."""
    parts = mention.parts if exact and mention.parts else [mention[:2]]
    return tuple((start + first, start + last) for first, last in parts)


def _span_place(span: Span) -> Any:
    return ((span.start_char, span.end_char),)


def _summarise(prefix: str, results: Iterable[tuple[str, set[Item], set[Item]]]) -> dict[str, Any]:
    """Micro-averaged scores, overall, by label and by source, from (source, found, gold)."""
    total = PRFScore()
    by_type: dict[str, PRFScore] = defaultdict(PRFScore)
    by_source: dict[str, PRFScore] = defaultdict(PRFScore)
    for source, found, gold in results:
        total.score_set(found, gold)
        by_source[source].score_set(found, gold)
        for label in {label for _, label in found | gold}:
            by_type[label].score_set(*({i for i in own if i[1] == label} for own in (found, gold)))
    return {
        **{f"{prefix}_{measure}": value for measure, value in total.to_dict().items()},
        f"{prefix}_per_type": {name: by_type[name].to_dict() for name in sorted(by_type)},
        f"{prefix}_per_source": {name: by_source[name].to_dict() for name in sorted(by_source)},
    }


def _macro(confusion: Any) -> tuple[float, float]:
    """Mean precision and mean F1 over the classes of a [gold, found] matrix of counts."""
    right, gold, found = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    return (right / found.clip(1)).mean().item(), (2 * right / (gold + found).clip(1)).mean().item()


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """The official micro-F1 and its parts, and the measures that the two papers report."""
    # Labelled pairs by whether the blinder let them through, their class and the class found.
    counts = np.zeros((2, len(CLASSES), len(CLASSES)), int)

    def compare(example: Example) -> tuple[str, set[Item], set[Item]]:
        exact = MENTIONS_KEY not in example.predicted.spans
        found = {
            (_span_place(relation.drug1), _span_place(relation.drug2)): relation.label
            for relation in example.predicted._.ddi_relations
        }
        proposed = {
            tuple(((start + own.mentions[n][0], start + own.mentions[n][1]),) for n in pair)
            for start, own, _, pairs in read_blinded(example.predicted)
            for pair in pairs
        }
        source, gold = "", set()
        for start, sentence in read_gold(example.reference):
            source = sentence.source
            places = [_place(start, mention, exact=exact) for mention in sentence.mentions]
            for pair in sentence.pairs:
                place = (places[pair.first], places[pair.second])
                labels = map(CLASSES.index, (pair.label, found.get(place, "none")))
                counts[int(place in proposed), *labels] += 1
                if pair.label != "none":
                    gold.add((place, pair.label))
        return source, set(found.items()), gold

    return _summarise("ddi", map(compare, examples)) | {
        "ddi_macro_f": _macro(counts.sum(axis=0))[1],
        "ddi_filtered_macro_p": _macro(counts[1])[0],
        "ddi_positives_macro_p": _macro(counts[1, 1:, 1:])[0],
    }


def score_mentions(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    def compare(example: Example) -> tuple[str, set[Item], set[Item]]:
        sentences = list(read_gold(example.reference))
        gold = {
            (_place(start, mention, exact=True), mention.label)
            for start, sentence in sentences
            for mention in sentence.mentions
        } or {(_span_place(span), span.label_) for span in example.reference.ents}
        found = {(_span_place(span), span.label_) for span in example.predicted.ents}
        return (sentences[0][1].source if sentences else ""), found, gold

    return _summarise("ents", map(compare, examples))
