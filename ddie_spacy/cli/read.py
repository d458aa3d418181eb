"""Write the passages that extract would read, as JSON Lines."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ddie_spacy.cli.run import Run, add_file_options
from ddie_spacy.errors import DdieError
from ddie_spacy.writers.jsonl import write_row
from ddie_spacy.writers.output import kind_of, open_text


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser, "a JSON Lines file (default: standard output)")


def run(options: Namespace) -> int:
    job = Run(options)
    if kind_of(job.target) != "jsonl":
        raise DdieError(f"Cannot write {job.target}: passages are JSON Lines, so name it *.jsonl.")
    with open_text(job.target) as stream:
        for passage in job.passages():
            row = passage._asdict()
            nested = {name: row.pop(name) for name in ("table_row", "product")}
            write_row(stream, row | {name: asdict(own) for name, own in nested.items() if own})
    return job.finish()
