"""Model-labelled sentences for distillation, in gzipped JSON Lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.jsonl import read_objects
from ddie_spacy.schema import CLASSES, MENTION_LABELS, LabelledPair, LabelledSentence, Mention

SILVER_FILES = ("mentions.jsonl.gz", "pairs.jsonl.gz", "pairs-dev.jsonl.gz")
# What a row of the wrong shape raises.
ROW_FAULTS = (AttributeError, LookupError, TypeError, ValueError, ZeroDivisionError)


def read_silver(path: Path) -> Iterator[LabelledSentence]:
    """Rows of `text`, `mentions` and perhaps `pairs`; docs/distillation.md has the format."""
    for place, row in read_objects(path):
        try:
            yield silver_sentence(row)
        except ROW_FAULTS as error:
            raise DdieError(
                f"{place}: not a silver row ({error!r}); see docs/distillation.md for the format."
            ) from error


def silver_sentence(row: dict[str, Any]) -> LabelledSentence:
    mentions = tuple(Mention(a, b, label.upper()) for a, b, label in row["mentions"])
    pairs = tuple(
        LabelledPair(first, second, tuple(p / sum(classes) for p in classes), *extras)
        for first, second, classes, *extras in row.get("pairs", [])
    )
    return check_sentence(LabelledSentence(row["text"], mentions, pairs, row.get("source", "")))


def silver_row(sentence: LabelledSentence) -> dict[str, Any]:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 3)

    mentions = [[start, end, label.lower()] for start, end, label, _ in sentence.mentions]
    row = {"source": sentence.source, "text": sentence.text, "mentions": mentions}
    pairs = [[*p[:2], [*map(rounded, p.classes)], *map(rounded, p[3:])] for p in sentence.pairs]
    return row | {"pairs": pairs} if pairs else row


def check_sentence(sentence: LabelledSentence) -> LabelledSentence:
    text, mentions, pairs, *_ = sentence
    if list(mentions) != sorted(mentions):
        raise ValueError("mentions out of order")
    for mention in mentions:
        if not 0 <= mention.start < mention.end <= len(text) or mention.label not in MENTION_LABELS:
            raise ValueError(f"bad mention {list(mention[:3])}")
    for pair in pairs:
        if not 0 <= pair.first < pair.second < len(mentions) or len(pair.classes) != len(CLASSES):
            raise ValueError(f"bad pair {list(pair[:2])}")
    return sentence
