"""From unlabelled passages to the three files of silver data."""

import hashlib
import random
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import ExitStack
from itertools import groupby, islice, pairwise
from pathlib import Path

from spacy.util import minibatch

from ddie_spacy.errors import DdieError
from ddie_spacy.schema import LabelledSentence, Passage
from ddie_spacy.text.sentences import sentence_starts
from ddie_spacy.training.folds import is_development
from ddie_spacy.training.silver import SILVER_FILES, silver_row
from ddie_spacy.training.teachers import Teachers
from ddie_spacy.writers.jsonl import write_row
from ddie_spacy.writers.output import open_text

_WORDS = range(5, 121)
_MENTIONS = range(2, 17)
_BATCH = 256


def choose_sentences(
    passages: Iterable[Passage], near_copies: Container[str], per_label: int, counts: Counter[str]
) -> Iterator[LabelledSentence]:
    """New sentences of a usual length. A drug label gives `per_label`, its interactions first."""
    seen: set[bytes] = set()

    def usable(text: str) -> bool:
        words = text.lower().split()
        digest = hashlib.blake2b("".join(words).encode(), digest_size=12).digest()
        fault = (
            "too short or long"
            if len(words) not in _WORDS
            else "repeated"
            if digest in seen
            else "near a test sentence"
            if text in near_copies
            else "chosen"
        )
        counts[fault] += 1
        seen.add(digest)
        return fault == "chosen"

    rng = random.Random(0)
    documents = groupby(passages, lambda own: (*own.document, own.product))
    for (file, _, doc_id, product), own in documents:
        found: Iterable[tuple[str, str]] = (
            (passage.section or "", passage.text[start:end].strip())
            for passage in own
            for start, end in pairwise([0, *sentence_starts(passage.text), len(passage.text)])
        )
        if product:
            found = sorted(found, key=lambda item: ("interaction" not in item[0], rng.random()))
        texts = filter(usable, (text for _, text in found))
        for text in islice(texts, per_label if product else None):
            yield LabelledSentence(text, (), (), Path(file).name, doc_id)


def write_silver(
    sentences: Iterable[LabelledSentence], teachers: Teachers, folder: Path
) -> Counter[str]:
    """Gives the rows in each file. A tenth of the documents goes to the development file."""
    folder.mkdir(parents=True, exist_ok=True)
    counts = Counter(dict.fromkeys(SILVER_FILES, 0))
    mentions_file, pairs_file, dev_file = SILVER_FILES
    with ExitStack() as stack:
        streams = {name: stack.enter_context(open_text(folder / name)) for name in SILVER_FILES}

        def write(name: str, sentence: LabelledSentence, **more: float) -> None:
            write_row(streams[name], silver_row(sentence) | more)
            counts[name] += 1

        for batch in minibatch(sentences, _BATCH):
            tagged = []
            for own, (mentions, sure) in zip(
                batch, teachers.tag([s.text for s in batch]), strict=True
            ):
                tagged.append(own._replace(mentions=mentions))
                write(mentions_file, tagged[-1], confidence=round(sure, 2))
            for own in teachers.pair([own for own in tagged if len(own.mentions) in _MENTIONS]):
                write(dev_file if is_development(own) else pairs_file, own)
        if not counts[mentions_file]:
            raise DdieError("The text has no sentence to label: check it with `ddie read`.")
    return counts
