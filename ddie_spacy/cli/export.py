"""Join a trained tagger and relation classifier in one int8 ONNX pipeline (a project step)."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("tagger", type=Path, help="a pipeline with a torch ddi_ner")
    parser.add_argument("relations", type=Path, help="a pipeline with a torch ddi_relations")
    parser.add_argument("output", type=Path, help="the folder for the pipeline")
    parser.add_argument("--weights", type=Path, help="also write the trainable weights here")


def run(options: Namespace) -> None:
    from ddie_spacy.training.export import export_pipeline

    export_pipeline(options.tagger, options.relations, options.output, options.weights)
    print(f"Wrote {options.output}. Use it with `ddie extract --model {options.output}`.")
