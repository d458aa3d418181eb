"""Learn BiGGT's Word2vec vectors from the training text (a project step)."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("output", type=Path, help="the folder for words-WIDTH.vec")
    parser.add_argument("corpora", type=Path, nargs="+", help="converted .spacy files")
    parser.add_argument("--widths", type=int, nargs="+", default=[300], help="(default: 300)")


def run(options: Namespace) -> None:
    from ddie_spacy.training.docbins import read_sentences
    from ddie_spacy.training.word2vec import blinded_words, train_vectors

    sentences = [blinded_words(own) for path in options.corpora for own in read_sentences(path)]
    options.output.mkdir(parents=True, exist_ok=True)
    for width in options.widths:
        path = options.output / f"words-{width}.vec"
        print(f"{path}: {train_vectors(sentences, width, path):,} words", flush=True)
