"""Write one row for each interaction in the files."""

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from ddie_spacy.cli.model import add_model_options, load_model
from ddie_spacy.cli.run import Run, add_file_options
from ddie_spacy.errors import DdieError
from ddie_spacy.schema import Passage
from ddie_spacy.writers.jsonl import write_row
from ddie_spacy.writers.table import TableWriter

if TYPE_CHECKING:
    from spacy.tokens import Doc


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_model_options(parser)


def _rows(doc: "Doc", passage: Passage) -> list[dict[str, Any]]:
    rows = []
    for relation in doc._.ddi_relations:
        row = {"doc_id": passage.doc_id, "section": passage.section} | relation.to_dict()
        row |= {
            key: at + passage.offset for key, at in row.items() if key.endswith(("_start", "_end"))
        }
        rows.append(row)
    return rows


def run(options: Namespace) -> int:
    job = Run(options)
    table = TableWriter() if options.output is None and sys.stdout.isatty() else None
    count = 0
    with job.output() as stream:
        nlp = load_model(options)
        # One passage at a time, so that rows stream and a refusal costs no other passage.
        for passage in job.passages():
            try:
                rows = _rows(nlp(passage.text), passage)
            except DdieError as error:
                end = passage.offset + len(passage.text)
                job.report(f"{passage.doc_id}, characters {passage.offset} to {end}: {error}")
                continue
            count += len(rows)
            if table and rows:
                with tqdm.external_write_mode():
                    table(rows)
            elif rows:
                for row in rows:
                    write_row(stream, row)
                if job.target is None:
                    stream.flush()
    if sys.stderr.isatty() or job.empty:
        summary = f"Documents: {job.documents} ({job.empty} without text). Interactions: {count}."
        print(summary, file=sys.stderr)
    return int(job.faults > 0)
