"""The SemEval-2013 measures. A gold pair that was filtered or never proposed is a miss."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example

from ddie_spacy.pipeline.gold import read_gold
from ddie_spacy.schema import MENTIONS_KEY, Mention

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


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    def compare(example: Example) -> tuple[str, set[Item], set[Item]]:
        exact = MENTIONS_KEY not in example.predicted.spans
        source, gold = "", set()
        for start, sentence in read_gold(example.reference):
            source = sentence.source
            places = [_place(start, mention, exact=exact) for mention in sentence.mentions]
            gold |= {
                ((places[pair.first], places[pair.second]), pair.label)
                for pair in sentence.pairs
                if pair.label != "none"
            }
        found = {
            ((_span_place(relation.drug1), _span_place(relation.drug2)), relation.label)
            for relation in example.predicted._.ddi_relations
        }
        return source, found, gold

    return _summarise("ddi", map(compare, examples))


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
