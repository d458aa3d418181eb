"""From the assets to the DocBin files in corpus/."""

import zlib
from collections.abc import Iterator
from pathlib import Path

import spacy

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import read_lexicon
from ddie_spacy.pipeline.tokenizer import create_tokenizer
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.training.augment import Names
from ddie_spacy.training.ddi_corpus import read_split
from ddie_spacy.training.docbins import write_sentences
from ddie_spacy.training.patterns import generate
from ddie_spacy.training.silver import read_silver

_SILVER_FILES = ("mentions.jsonl.gz", "pairs.jsonl.gz", "pairs-dev.jsonl.gz")
_PATTERN_SENTENCES = 20_000
_LIKELY = 0.3

Sentences = list[LabelledSentence]


def find_silver(folder: Path) -> Path | None:
    """The folder, if it has the silver files. Some without the others are an error."""
    missing = [name for name in _SILVER_FILES if not (folder / name).is_file()]
    if missing and any(folder.glob("*.jsonl*")):
        raise DdieError(f"{folder} lacks {' and '.join(missing)}: add it, or empty the folder.")
    return None if missing else folder


def convert(
    corpus: Path, silver: Path | None, patterns: Path, lexicon: Path, output: Path
) -> Iterator[tuple[str, Sentences]]:
    """Write each DocBin file, and yield its name and content.

    With silver data the whole training set is trained on, and silver sentences are the
    development sets. Without, a tenth of the training documents is, and the silver files are empty.
    """
    train = read_split(corpus, "train")
    files = _with_silver(train, silver) if silver else _without_silver(train)
    files |= {split: read_split(corpus, split) for split in ("test", "test-ner")}
    names = Names(files["train"], read_lexicon(lexicon))
    files["patterns"] = list(generate(patterns, names, _PATTERN_SENTENCES))

    nlp = spacy.blank("en")
    nlp.tokenizer = create_tokenizer(nlp)
    output.mkdir(parents=True, exist_ok=True)
    for name, sentences in files.items():
        write_sentences(output / f"{name}.spacy", sentences, nlp)
        yield name, sentences


def _with_silver(train: Sentences, folder: Path) -> dict[str, Sentences]:
    mentions, pairs, dev = (list(read_silver(folder / name)) for name in _SILVER_FILES)
    held_out = {sentence.text for sentence in dev}
    pairs = [sentence for sentence in pairs if sentence.text not in held_out]
    return {
        "train": train,
        "dev-mentions": [sentence for sentence in mentions if sentence.text in held_out],
        "dev-pairs": dev,
        "silver-mentions": [sentence for sentence in mentions if sentence.text not in held_out],
        "silver-likely": [sentence for sentence in pairs if _is_likely(sentence)],
        "silver-unlikely": [sentence for sentence in pairs if not _is_likely(sentence)],
    }


def _without_silver(train: Sentences) -> dict[str, Sentences]:
    def held_out(sentence: LabelledSentence) -> bool:
        return zlib.crc32(sentence.document.encode()) % 10 == 0

    dev = [sentence for sentence in train if held_out(sentence)]
    return {
        "train": [sentence for sentence in train if not held_out(sentence)],
        "dev-mentions": dev,
        "dev-pairs": dev,
        "silver-mentions": [],
        "silver-likely": [],
        "silver-unlikely": [],
    }


def _is_likely(sentence: LabelledSentence) -> bool:
    """Whether the teachers see some chance of an interaction, or a denial."""
    return any(1 - p.classes[0] >= _LIKELY or (p.denied or 0) >= 0.5 for p in sentence.pairs)
