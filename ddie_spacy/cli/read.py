"""Write the passages that extract would read, as JSON Lines."""

from argparse import ArgumentParser, Namespace

from ddie_spacy.cli.run import Run, add_file_options
from ddie_spacy.writers.jsonl import write_row


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser)


def run(options: Namespace) -> int:
    job = Run(options)
    with job.output() as stream:
        for passage in job.passages():
            write_row(stream, passage._asdict())
    return int(job.faults > 0)
