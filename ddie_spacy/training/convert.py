"""From labelled sentences to the DocBin files that the configs train on."""

from collections.abc import Iterator
from pathlib import Path

import spacy

from ddie_spacy.errors import DdieError
from ddie_spacy.lexicon.table import Lexicon
from ddie_spacy.pipeline.tokenizer import create_tokenizer
from ddie_spacy.schema import LabelledSentence
from ddie_spacy.training.augment import Names
from ddie_spacy.training.docbins import write_sentences
from ddie_spacy.training.folds import is_development
from ddie_spacy.training.patterns import generate
from ddie_spacy.training.silver import SILVER_FILES, read_silver

_PATTERN_SENTENCES = 20_000
_LIKELY = 0.3

Sentences = list[LabelledSentence]


def find_silver(folder: Path) -> Path | None:
    """The folder, if it has the silver files. Some without the others are an error."""
    missing = [name for name in SILVER_FILES if not (folder / name).is_file()]
    if missing and any(folder.glob("*.jsonl*")):
        raise DdieError(f"{folder} lacks {' and '.join(missing)}: add it, or empty the folder.")
    return None if missing else folder


def training_files(
    train: Sentences, silver: Path | None, patterns: Path | None, lexicon: Lexicon
) -> dict[str, Sentences]:
    """With silver data all of `train` is trained on, and silver sentences are the development
    sets. Without, a tenth of its documents is, and the silver files are empty."""
    files = _with_silver(train, silver) if silver else _without_silver(train)
    if not files["train"]:
        raise DdieError("No sentence is left to train on: give more labelled documents.")
    names = Names(files["train"], lexicon)
    count = min(_PATTERN_SENTENCES, 4 * len(train))
    return files | {"patterns": list(generate(patterns, names, count)) if patterns else []}


def write_files(files: dict[str, Sentences], output: Path) -> Iterator[tuple[str, Sentences]]:
    """Yields each name and its sentences once they are written."""
    nlp = spacy.blank("en")
    nlp.tokenizer = create_tokenizer(nlp)
    output.mkdir(parents=True, exist_ok=True)
    for name, sentences in files.items():
        write_sentences(output / f"{name}.spacy", sentences, nlp)
        yield name, sentences


def _with_silver(train: Sentences, folder: Path) -> dict[str, Sentences]:
    mentions, pairs, dev = (list(read_silver(folder / name)) for name in SILVER_FILES)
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
    dev = [sentence for sentence in train if is_development(sentence)]
    return {
        "train": [sentence for sentence in train if not is_development(sentence)],
        "dev-mentions": dev,
        "dev-pairs": dev,
        "silver-mentions": [],
        "silver-likely": [],
        "silver-unlikely": [],
    }


def _is_likely(sentence: LabelledSentence) -> bool:
    """Whether the teachers see some chance of an interaction, or a denial."""
    return any(1 - p.classes[0] >= _LIKELY or (p.denied or 0) >= 0.5 for p in sentence.pairs)
