"""Build the lexicon from the wheels that hold its sources (a project step)."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("wheels", type=Path, help="the folder of downloaded wheels")
    parser.add_argument("output", type=Path, help="the .tsv.gz file to write")


def run(options: Namespace) -> None:
    from ddie_spacy.lexicon.build import build_lexicon

    lexicon = build_lexicon(options.wheels)
    options.output.write_bytes(lexicon.data)
    print(f"{options.output}: {len(lexicon.names):,} names, {len(lexicon.brands):,} brands")
