"""Write one row for each interaction in the files."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from ddie_spacy.batch.rows import COLUMNS, RowMaker, model_version
from ddie_spacy.batch.zones import in_zones
from ddie_spacy.cli.model import add_lookup_options, add_model_options, extend_lookup, load_model
from ddie_spacy.cli.run import Run, add_file_options
from ddie_spacy.errors import DdieError
from ddie_spacy.writers.bioc import BiocWriter
from ddie_spacy.writers.output import kind_of, open_rows, open_text
from ddie_spacy.writers.terminal import TerminalWriter

_SHOWN = {"doc_id": 3, "drug1": 3, "drug2": 3, "label": 0, "score": 0, "sentence": 8}


def configure(parser: ArgumentParser) -> None:
    suffixes = ".jsonl, .csv, .tsv, .xlsx, .parquet, .bioc.xml or .bioc.json"
    add_file_options(parser, f"a {suffixes} file (default: standard output)")
    add_model_options(parser)
    add_lookup_options(parser)


@contextmanager
def _output(job: Run, on_terminal: bool) -> Iterator[Callable[[Any, Any, list[Any]], None]]:
    """A function that takes a passage, its Doc and its rows."""
    kind = kind_of(job.target)
    if kind.startswith("bioc"):
        with (
            open_text(job.target) as stream,
            BiocWriter(stream, as_json=kind == "bioc-json").collection() as writer,
        ):
            yield writer
        return
    opened = (
        nullcontext(TerminalWriter(_SHOWN))
        if on_terminal
        else open_rows(job.target, COLUMNS, job.report)
    )
    with opened as write:
        yield lambda _passage, _doc, rows: write(rows)


def run(options: Namespace) -> int:
    job = Run(options)
    count = 0
    with _output(job, options.output is None and sys.stdout.isatty()) as write:
        nlp = load_model(options)
        extend_lookup(nlp, options, job.report)
        make_rows = RowMaker(model_version(nlp))
        # One passage at a time, so that rows stream and a refusal costs no other passage.
        for passage in in_zones(nlp, job.passages()):
            try:
                doc = nlp(passage.text)
            except DdieError as error:
                place = ", ".join(
                    filter(None, dict.fromkeys([passage.file, passage.doc_id, passage.section]))
                )
                end = passage.offset + len(passage.text)
                job.report(f"{place}, characters {passage.offset} to {end}: {error}")
                continue
            rows = make_rows(passage, doc)
            write(passage, doc, rows)
            count += len(rows)
    return job.finish(interactions=count)
