"""Model-labelled sentences for distillation, in gzipped JSON Lines."""

from collections.abc import Iterator
from pathlib import Path

from ddie_spacy.errors import DdieError
from ddie_spacy.readers.jsonl import numbered_lines, parse_object
from ddie_spacy.readers.source import open_text
from ddie_spacy.schema import CLASSES, MENTION_LABELS, LabelledPair, LabelledSentence, Mention


def read_silver(path: Path) -> Iterator[LabelledSentence]:
    """Rows of `text`, `mentions` and perhaps `pairs`; docs/training.md has the format."""
    with open_text(path) as stream:
        for place, line in numbered_lines(stream, str(path)):
            row = parse_object(place, line)
            try:
                mentions = tuple(Mention(a, b, label.upper()) for a, b, label in row["mentions"])
                pairs = tuple(
                    LabelledPair(first, second, tuple(p / sum(classes) for p in classes), *extras)
                    for first, second, classes, *extras in row.get("pairs", [])
                )
                sentence = LabelledSentence(row["text"], mentions, pairs, row.get("source", ""))
                _check(sentence)
            except (AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
                raise DdieError(
                    f"{place}: not a silver row ({error!r}); see docs/training.md for the format."
                ) from error
            yield sentence


def _check(sentence: LabelledSentence) -> None:
    text, mentions, pairs, *_ = sentence
    if list(mentions) != sorted(mentions):
        raise ValueError("mentions out of order")
    for mention in mentions:
        if not 0 <= mention.start < mention.end <= len(text) or mention.label not in MENTION_LABELS:
            raise ValueError(f"bad mention {list(mention[:3])}")
    for pair in pairs:
        if not 0 <= pair.first < pair.second < len(mentions) or len(pair.classes) != len(CLASSES):
            raise ValueError(f"bad pair {list(pair[:2])}")
