"""Convert the corpus, and silver data if there is any, to DocBin files (a project step)."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("assets", type=Path, help="the folder of assets")
    parser.add_argument("output", type=Path, help="the folder for the .spacy files")


def run(options: Namespace) -> None:
    from ddie_spacy.training.convert import convert, find_silver

    assets = options.assets
    silver = find_silver(assets / "silver")
    corpus, patterns = assets / "DDICorpus-2013.zip", assets / "patterns.yml"
    files = convert(corpus, silver, patterns, assets / "lexicon.tsv.gz", options.output)
    for name, sentences in files:
        pairs = sum(len(sentence.pairs) for sentence in sentences)
        print(f"{name}.spacy: {len(sentences):,} sentences, {pairs:,} pairs")
    if silver:
        print(f"Training will use the silver data in {silver}.")
    else:
        print(
            f"There is no silver data in {assets / 'silver'}. Training will go WITHOUT silver "
            "data, and will be less accurate than the shipped en_ddie: see docs/training.md."
        )
