"""Convert the corpus or your own labelled data, and any silver data, to DocBin files."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ddie_spacy.errors import DdieError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("assets", type=Path, help="the folder of assets")
    add("output", type=Path, help="the folder for the .spacy files")
    add("--labelled", type=Path, nargs="+", help="DDI XML or JSON Lines, in the corpus's place")
    add("--silver", type=Path, help="a folder of silver data (for the corpus: ASSETS/silver)")
    add("--no-patterns", action="store_true", help="generate no sentences from patterns.yml")


def run(options: Namespace) -> None:
    from ddie_spacy.lexicon.table import read_lexicon
    from ddie_spacy.training.convert import find_silver, training_files, write_files
    from ddie_spacy.training.ddi_corpus import TEST_SPLITS, read_split
    from ddie_spacy.training.labelled import read_labelled
    from ddie_spacy.training.overlap import NearCopies

    assets, corpus = options.assets, options.assets / "DDICorpus-2013.zip"
    folder = options.silver or (None if options.labelled else assets / "silver")
    silver = find_silver(folder) if folder else None
    if options.silver and not silver:
        raise DdieError(f"{folder} has no silver data: write some with `ddie label`.")
    has_tests = corpus.exists() or not options.labelled
    tests = {split: read_split(corpus, split) for split in TEST_SPLITS if has_tests}
    if options.labelled:
        near_copies = NearCopies(own.text for split in tests.values() for own in split)
        official = set(read_split(corpus, "train")) if has_tests else set()
        given = list(read_labelled(options.labelled))
        train = [own for own in given if own in official or own.text not in near_copies]
        print(f"Left out as near-copies of DDI test sentences: {len(given) - len(train):,}")
    else:
        train = read_split(corpus, "train")
    patterns = None if options.no_patterns else assets / "patterns.yml"
    files = training_files(train, silver, patterns, read_lexicon(assets / "lexicon.tsv.gz"))
    for name, sentences in write_files(files | tests, options.output):
        pairs = sum(len(sentence.pairs) for sentence in sentences)
        print(f"{name}.spacy: {len(sentences):,} sentences, {pairs:,} pairs")
    if silver:
        print(f"Training will use the silver data in {silver}.")
    elif folder:
        print(
            f"There is no silver data in {folder}. Training will go WITHOUT silver data, and "
            "will be less accurate than the shipped en_ddie: see docs/distillation.md."
        )
